#include "clfold/Run/ChildProcess.h"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clfold {
namespace {

/// Returns an error number. posix_spawn could not make the child die when we are killed.
int startChild(const std::vector<char *> &words,
               const std::map<std::string, std::string> &variables, const sigset_t &mask,
               pid_t &child) {
  std::array<int, 2> report{};
  pid_t parent = getpid();
  if (pipe2(report.data(), O_CLOEXEC) != 0)
    return errno;
  child = fork();
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    for (const auto &[name, value] : variables)
      setenv(name.c_str(), value.c_str(), 1);
    if (getppid() == parent)
      execvp(words[0], words.data());
    error = errno;
    _exit(write(report[1], &error, sizeof error) < 0);
  }
  close(report[1]);
  if (child > 0 && read(report[0], &error, sizeof error) > 0)
    waitpid(child, nullptr, 0);
  close(report[0]);
  return error;
}

} // namespace

ChildEnd runChild(std::vector<std::string> command,
                  const std::map<std::string, std::string> &variables) {
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  // Blocked signals wait for us below, so none is lost while the child starts.
  sigset_t awaited;
  sigset_t previous;

  sigemptyset(&awaited);
  for (int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &previous);
  pid_t child = 0;
  int error = startChild(words, variables, previous, child);
  if (error)
    return {error == ENOENT ? 127 : 126, 0, std::strerror(error)};

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    // What the terminal sends reaches the child by itself.
    siginfo_t info{};
    if (int signal = sigwaitinfo(&awaited, &info);
        signal > 0 && signal != SIGCHLD && (info.si_code != SI_KERNEL || signal == SIGHUP) &&
        info.si_pid != child)
      kill(child, signal);
  }
  std::signal(SIGPIPE, SIG_IGN); // Our closing words must not change how we end.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

void endAs(const ChildEnd &end) {
  if (end.signal) {
    // Our own core would replace the child's.
    rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, end.signal);
    std::signal(end.signal, SIG_DFL);
    raise(end.signal);
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
  }
  std::exit(end.signal ? 128 + end.signal : end.status);
}

} // namespace clfold
