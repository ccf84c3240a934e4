#include "clfold/Device/Wire.h"
#include "clfold/Device/Worker.h"

#include <cstdio>
#include <iostream>

#include <fcntl.h>
#include <unistd.h>

namespace clfold {
namespace {

struct CloseFile {
  void operator()(std::FILE *file) const { std::fclose(file); }
};

/// Drivers and kernels print to standard output, so responses go through a private copy of it.
std::unique_ptr<std::FILE, CloseFile> takeStandardOutput() {
  std::fflush(stdout);
  int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  std::unique_ptr<std::FILE, CloseFile> file(copy < 0 ? nullptr : fdopen(copy, "wb"));
  if (!file || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    throw LaunchError("cannot serve without standard output and standard error");
  return file;
}

bool send(std::FILE *output, const Response &response) {
  std::fflush(stdout); // What a kernel printed arrives no later than its results.
  Bytes frame = encodeResponse(response);
  return std::fwrite(frame.data(), 1, frame.size(), output) == frame.size() &&
         std::fflush(output) == 0;
}

Response answerFrame(Worker &worker, const Frame &frame) {
  try {
    return worker.answer(decodeRequest(frame));
  } catch (const LaunchError &error) {
    return ErrorResponse{error.what(), ""};
  }
}

} // namespace

bool serve(Worker &worker) {
  auto output = takeStandardOutput();
  try {
    while (std::optional<Frame> frame = readFrame(std::cin))
      if (!send(output.get(), answerFrame(worker, *frame)))
        return false;
    return true;
  } catch (const LaunchError &error) {
    send(output.get(), ErrorResponse{error.what(), ""});
    return false;
  }
}

} // namespace clfold
