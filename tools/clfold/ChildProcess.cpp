#include "ChildProcess.h"

#include <csignal>
#include <cstring>

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clfold {

ChildEnd runChild(std::vector<std::string> command,
                  const std::map<std::string, std::string> &variables) {
  for (const auto &[name, value] : variables)
    setenv(name.c_str(), value.c_str(), 1);
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  // Blocked signals wait for us below, so none is lost while the child starts.
  sigset_t awaited;
  sigset_t previous;
  sigset_t restored;
  sigemptyset(&awaited);
  for (int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &previous);
  sigemptyset(&restored);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &previous);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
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
