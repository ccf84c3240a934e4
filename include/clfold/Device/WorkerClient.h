// Talks to `clfold-device serve` in another process, whose crash or hang costs one request.
//
// This loads no driver and needs no LLVM.
#pragma once

#include "clfold/Device/Messages.h"
#include "clfold/Device/WorkerCommand.h"

#include <atomic>
#include <memory>

namespace clfold {

/// The same for all processes that share this machine's cores, in containers too, until it boots
/// again. Empty if that is not known.
std::string thisMachine();

/// Not for several threads at once. The worker ends with its client, even if we are killed.
class WorkerClient {
public:
  /// Starts nothing yet. While `*interrupted` is true, which a signal handler may bring about,
  /// `ask` stops the worker and answers Interrupted.
  explicit WorkerClient(WorkerCommand command, const std::atomic<bool> *interrupted = nullptr);
  WorkerClient(WorkerClient &&) noexcept;
  WorkerClient &operator=(WorkerClient &&) noexcept;
  ~WorkerClient();

  /// Returns the response of the request's kind, or an ErrorResponse: no fault of the worker
  /// throws. Starts a worker if none is running. Data that the last launch had are not sent again.
  Response ask(const Request &request, Seconds timeout);

  /// What the worker, its driver and its kernels printed during the last `ask`.
  /// Beyond a megabyte, the middle is left out.
  const std::string &printed() const { return lastPrinted; }

  /// The next request gets a new worker. Call this after a kernel wrote out of bounds, which on
  /// a CPU device damages the worker.
  void stop();

  /// Until it is lifted, no `ask` lasts beyond this, even if it has to start the worker.
  void setDeadline(std::optional<std::chrono::steady_clock::time_point> time) { deadline = time; }

  const WorkerCommand &command() const { return start; }

  /// Where the worker said it was when it last started; see `thisMachine`.
  const std::string &machine() const { return lastMachine; }

private:
  class Connection;

  Response startAndAsk(const Request &request, Seconds timeout);

  Seconds withinDeadline(Seconds timeout) const;
  Response greet();

  WorkerCommand start;
  const std::atomic<bool> *interrupted;
  std::unique_ptr<Connection> connection;
  std::string lastPrinted;
  std::string lastMachine;
  std::optional<std::string> deviceName; ///< That of the first worker.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

} // namespace clfold
