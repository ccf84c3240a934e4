// A worker's process, as a stream that keeps to a deadline.
#pragma once

#include "clfold/Device/WorkerCommand.h"
#include "clfold/Support/Bytes.h"
#include "clfold/Support/Error.h"

#include <array>
#include <atomic>
#include <optional>
#include <streambuf>
#include <utility>

#include <sys/types.h>

namespace clfold {

/// Owns a file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int number) : number(number) {}
  Descriptor(Descriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor();

  int get() const { return number; }

private:
  int number = -1;
};

/// Reading gives the process's standard output. While it waits for that, it also sends the input
/// and collects standard error, so that no full pipe can block both ends.
class WorkerProcess : public std::streambuf {
public:
  /// Why reading met the end of the stream.
  enum class Ending { None, Closed, TimedOut, Interrupted };
  struct Exit {
    int status = 0;
    int signal = 0;
  };

  /// Throws LaunchError if the program cannot be run.
  WorkerProcess(const WorkerCommand &command, const std::atomic<bool> *interrupted);
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;
  ~WorkerProcess() override;

  /// Queues input, and gives the reads that follow this long in all.
  void send(Bytes data, Seconds timeout);
  Ending ending() const { return endedBy; }
  /// Output that has arrived and was not read yet.
  std::string_view unread() const { return {gptr(), egptr()}; }
  /// Nothing if the process still runs after `patience`.
  std::optional<Exit> awaitExit(Seconds patience) const;
  /// What has arrived on standard error since the last call.
  std::string takePrinted();

private:
  using Clock = std::chrono::steady_clock;

  int_type underflow() override;
  void sendSome();
  bool collectSome();

  const std::atomic<bool> *interrupted;
  pid_t id = 0;
  pid_t killTarget = 0; ///< The process or, if negative, its group.
  pid_t guard = 0;
  Descriptor input, output, errors, lifeline;

  Bytes pending;
  size_t sentBytes = 0;
  Clock::time_point sentAt;
  Seconds timeLimit{};
  Ending endedBy = Ending::None;
  std::array<char, 1 << 16> received;
  std::string printed;
  uint64_t droppedBytes = 0;
};

} // namespace clfold
