#include "WorkerProcess.h"

#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" char **environ; // NOLINT(readability-redundant-declaration): POSIX has no header for it.

namespace clfold {
namespace {

constexpr size_t printedHeadBytes = 3 << 18;
constexpr size_t printedTailBytes = 1 << 18;

struct Channel {
  Descriptor ours, theirs;
};

/// Both ends avoid the standard descriptors, and no other child inherits them. Writing needs a
/// socket, which can refuse to raise SIGPIPE.
Channel openChannel(bool weWrite) {
  std::array<int, 2> ends{-1, -1};
  int status = weWrite ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                       : pipe2(ends.data(), O_CLOEXEC);
  Descriptor first(ends[0]);
  Descriptor second(ends[1]);
  auto secure = [](int end) { return Descriptor(fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); };
  Channel channel = status == 0 ? Channel{secure(ends[0]), secure(ends[1])} : Channel{};
  if (channel.ours.get() < 0 || channel.theirs.get() < 0)
    throw LaunchError(std::string("cannot open a pipe: ") + std::strerror(errno));
  fcntl(channel.ours.get(), F_SETFL, O_NONBLOCK);
  return channel;
}

std::vector<char *> pointersTo(std::vector<std::string> &words) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string &word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string> &extra) {
  std::vector<std::string> entries;
  for (char **entry = environ; *entry; ++entry)
    if (!extra.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  for (const auto &[name, value] : extra)
    entries.emplace_back(name).append("=").append(value);
  return entries;
}

/// `streams` become standard input, output and error. Returns an errno value, or 0.
int spawn(pid_t &id, std::vector<std::string> words, std::vector<std::string> environment,
          const std::array<int, 3> &streams, bool hasOwnGroup) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | (hasOwnGroup ? POSIX_SPAWN_SETPGROUP : 0));
  int error = posix_spawnp(&id, words.front().c_str(), &actions, &attributes,
                           pointersTo(words).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

bool hasTerminal() {
  return Descriptor(open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC)).get() >= 0;
}

void reap(pid_t id) {
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool mayRetry() { return errno == EAGAIN || errno == EINTR; }

} // namespace

Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

WorkerProcess::WorkerProcess(const WorkerCommand &command, const std::atomic<bool> *interrupted)
    : interrupted(interrupted) {
  if (command.words.empty())
    throw LaunchError("its command is empty");
  Channel in = openChannel(true);
  Channel out = openChannel(false);
  Channel err = openChannel(false);
  Channel line = openChannel(true);
  std::vector<std::string> words = command.words;
  words.emplace_back("serve");
  bool hasOwnGroup = !command.needsTerminal || !hasTerminal();
  if (int error = spawn(id, words, environmentWith(command.environment),
                        {in.theirs.get(), out.theirs.get(), err.theirs.get()}, hasOwnGroup))
    throw LaunchError(std::strerror(error));
  killTarget = hasOwnGroup ? -id : id;
  input = std::move(in.ours);
  output = std::move(out.ours);
  errors = std::move(err.ours);

  // If we are killed, the lifeline closes and the guard kills the worker. Linux's parent-death
  // signal would miss a wrapper's children, and would come when this thread ends.
  int end = line.theirs.get();
  if (spawn(guard,
            {"/bin/sh", "-c", "read -r _; kill -s KILL -- \"$1\"", "clfold-guard",
             std::to_string(killTarget)},
            {}, {end, end, end}, true) != 0)
    guard = 0; // The worker still ends when its output is closed.
  lifeline = std::move(line.ours);
}

WorkerProcess::~WorkerProcess() {
  // Asked first, so that ssh can restore the terminal.
  kill(killTarget, SIGTERM);
  awaitExit(Seconds(0.2));
  kill(killTarget, SIGKILL);
  if (guard != 0) {
    kill(guard, SIGKILL);
    reap(guard);
  }
  reap(id); // Last, since its number may be reused from here on.
}

void WorkerProcess::send(Bytes data, Seconds timeout) {
  pending = std::move(data);
  sentBytes = 0;
  sentAt = Clock::now();
  timeLimit = timeout;
}

std::optional<WorkerProcess::Exit> WorkerProcess::awaitExit(Seconds patience) const {
  for (Clock::time_point start = Clock::now();; poll(nullptr, 0, 1)) {
    siginfo_t info{};
    if (waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) < 0 && errno != EINTR)
      return Exit{}; // SIGCHLD is ignored, so the status is lost.
    if (info.si_pid != 0)
      return info.si_code == CLD_EXITED ? Exit{info.si_status, 0} : Exit{0, info.si_status};
    if (Clock::now() - start >= patience)
      return std::nullopt;
  }
}

void WorkerProcess::sendSome() {
  ssize_t count =
      ::send(input.get(), pending.data() + sentBytes, pending.size() - sentBytes, MSG_NOSIGNAL);
  if (count >= 0)
    sentBytes += count;
  else if (!mayRetry())
    sentBytes = pending.size(); // Nobody listens. The output will say why.
}

bool WorkerProcess::collectSome() {
  std::array<char, 1 << 16> block;
  ssize_t count = errors.get() < 0 ? 0 : read(errors.get(), block.data(), block.size());
  if (count == 0 || (count < 0 && !mayRetry()))
    errors = Descriptor();
  if (count <= 0)
    return false;
  printed.append(block.data(), count);
  if (printed.size() > printedHeadBytes + printedTailBytes) {
    size_t excess = printed.size() - printedHeadBytes - printedTailBytes;
    printed.erase(printedHeadBytes, excess);
    droppedBytes += excess;
  }
  return true;
}

std::string WorkerProcess::takePrinted() {
  // More than any pipe holds, but not for ever: the worker may still be printing.
  for (int blocks = 0; blocks < 32 && collectSome(); ++blocks) {
  }
  if (uint64_t dropped = std::exchange(droppedBytes, 0))
    printed.insert(printedHeadBytes, "\n[" + std::to_string(dropped) + " bytes left out]\n");
  return std::exchange(printed, "");
}

WorkerProcess::int_type WorkerProcess::underflow() {
  // A signal can come just before poll, or on another thread.
  constexpr int sliceMilliseconds = 20;
  while (endedBy == Ending::None) {
    // Checked before reading, so that nothing is missed. A child may keep the pipe open.
    bool hasExited = awaitExit(Seconds(0)).has_value();
    ssize_t count = read(output.get(), received.data(), received.size());
    bool isClosed = count == 0 || (count < 0 && (!mayRetry() || hasExited));
    if (interrupted && *interrupted) {
      endedBy = Ending::Interrupted;
    } else if (isClosed) {
      endedBy = Ending::Closed;
    } else if (Clock::now() - sentAt > timeLimit) {
      endedBy = Ending::TimedOut;
    } else if (count > 0) {
      setg(received.data(), received.data(), received.data() + count);
      return traits_type::to_int_type(received.front());
    } else {
      std::array<pollfd, 3> watched{{{sentBytes < pending.size() ? input.get() : -1, POLLOUT, 0},
                                     {errors.get(), POLLIN, 0},
                                     {output.get(), POLLIN, 0}}};
      poll(watched.data(), watched.size(), sliceMilliseconds);
      if (watched[0].revents != 0)
        sendSome();
      if (watched[1].revents != 0)
        collectSome();
    }
  }
  return traits_type::eof();
}

} // namespace clfold
