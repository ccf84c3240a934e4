// Talks to `clfold-device serve` in another process, whose crash or hang costs one request.
//
// This loads no driver and needs no LLVM.
#pragma once

#include "clfold/Device/Messages.h"
#include "clfold/Device/WorkerCommand.h"

#include <atomic>
#include <memory>

namespace clfold {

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

private:
  class Connection;

  Response startAndAsk(const Request &request, Seconds timeout);

  WorkerCommand command;
  const std::atomic<bool> *interrupted;
  std::unique_ptr<Connection> connection;
  std::string lastPrinted;
};

} // namespace clfold
