#include "Compiler.h"

#include "Cache.h"
#include "Settings.h"
#include "clfold/Support/Checksum.h"

#include <array>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clfold::layer {
namespace {

uint64_t nanosecondsOf(const timespec &time) {
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

/// Returns an error number.
int spawnClfold(int channel, pid_t &child) {
  // What is preloaded is meant for the program, and for its own C++ library.
  std::vector<char *> variables;
  for (char **entry = environ; entry && *entry; ++entry)
    if (!std::string_view(*entry).starts_with("LD_PRELOAD="))
      variables.push_back(*entry);
  variables.push_back(nullptr);
  std::string program = settings().program;
  std::string command = "answer-layer";
  std::array<char *, 3> arguments{program.data(), command.data()};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
  int error =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
std::string sendAndReceive(int channel, std::string_view request) {
  while (!request.empty()) {
    ssize_t sent = send(channel, request.data(), request.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return "";
    request.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  shutdown(channel, SHUT_WR);
  std::string answer;
  std::array<char, 1 << 14> buffer;
  for (ssize_t got = 0;
       (got = read(channel, buffer.data(), buffer.size())) > 0 || (got < 0 && errno == EINTR);)
    answer.append(buffer.data(), std::max<ssize_t>(got, 0));
  return answer;
}

/// The program may reap our child itself, so the answer's checksum tells success, not its status.
Record runClfold(const std::string &request) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot talk to clfold");
  pid_t child = 0;
  int error = spawnClfold(ends[1], child);
  close(ends[1]);
  std::string answer = error ? "" : sendAndReceive(ends[0], request);
  close(ends[0]);
  if (error)
    throw std::system_error(error, std::generic_category(),
                            "cannot start '" + settings().program + "'");
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  std::optional<Record> decoded = Record::decode(answer);
  if (!decoded)
    throw std::runtime_error("'" + settings().program + "' ended without an answer");
  return *decoded;
}

/// Another build of one version may fold differently too.
std::string identityOfClfold() {
  struct stat status{};
  stat(settings().program.c_str(), &status);
  return CLFOLD_VERSION " " + std::to_string(status.st_size) + " " +
         std::to_string(nanosecondsOf(status.st_mtim)) + "\n";
}

/// A path that does not exist counts too: a header that appears there would be found first.
std::string fingerprintOf(const Record &answer) {
  std::string prints;
  for (const std::string &path : answer.all("dependency")) {
    std::optional<std::string> bytes = readFile(path);
    prints += bytes ? checksumOf(*bytes) : access(path.c_str(), F_OK) == 0 ? "+" : "-";
  }
  return prints;
}

} // namespace

bool hasClfold() { return access(settings().program.c_str(), X_OK) == 0; }

bool hasChanged(const std::string &file, uint64_t since) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  bool isNewer = nanosecondsOf(status.st_ctim) > since;
  for (std::filesystem::path path = file; path.has_relative_path(); path = path.parent_path())
    isNewer |= lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode) &&
               nanosecondsOf(status.st_ctim) > since;
  return isNewer;
}

uint64_t now() {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  return nanosecondsOf(time);
}

Record askClfold(const Record &request, uint64_t builtAt) {
  std::string encoded = request.encode();
  std::string key = identityOfClfold() + encoded;
  std::optional<Record> answer = readCache(key);
  bool isNew = !answer || answer->text("fingerprint") != fingerprintOf(*answer);
  if (isNew) {
    try {
      answer = runClfold(encoded);
    } catch (const std::runtime_error &error) {
      return Record().add("refusal", error.what()).add("is transient", "yes");
    }
    answer->add("fingerprint", fingerprintOf(*answer));
  }
  for (const std::string &path : answer->all("dependency"))
    if (hasChanged(path, builtAt))
      return Record()
          .add("refusal", "'" + path + "' has changed since the program was built")
          .add("is outdated", "yes");
  if (isNew && answer->text("is transient").empty())
    writeCache(key, *answer);
  return *answer;
}

} // namespace clfold::layer
