// Answers requests with an OpenCL device.
//
// This loads drivers into the process, so a program that links LLVM must never link it.
#pragma once

#include "clfold/Device/Messages.h"

#include <memory>

namespace clfold {

class Worker {
public:
  /// `selector` is as for `selectDevice`. No driver is loaded before the first request.
  explicit Worker(std::string selector);
  ~Worker();

  /// A failure is an ErrorResponse, after which the worker can take further requests.
  Response answer(const Request &request);

private:
  class Connection;

  std::string selector;
  std::unique_ptr<Connection> connection;
};

/// Answers the requests on standard input until it ends. Returns false if the stream broke.
/// From the call on, whatever else the process writes to standard output goes to standard error.
bool serve(Worker &worker);

} // namespace clfold
