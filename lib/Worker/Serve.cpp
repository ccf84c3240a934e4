#include "clfold/Device/Wire.h"
#include "clfold/Worker/Worker.h"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <thread>

#include <fcntl.h>
#include <poll.h>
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

/// A client on another machine cannot kill us, and a kernel that hangs would run for ever.
void exitWhenNobodyReads(std::FILE *output) {
  pollfd watched{fcntl(fileno(output), F_DUPFD_CLOEXEC, STDERR_FILENO + 1), 0, 0};
  std::thread([watched]() mutable {
    while (poll(&watched, 1, -1) < 0 && errno == EINTR) {
    }
    if (watched.revents & (POLLERR | POLLHUP))
      _exit(1);
  }).detach();
}

bool send(std::FILE *output, const Response &response, uint64_t version) {
  std::fflush(stdout); // What a kernel printed arrives no later than its results.
  Bytes frame = encodeResponse(response, version);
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
  exitWhenNobodyReads(output.get());
  KeptBlobs kept;
  try {
    while (std::optional<Frame> frame = readFrame(std::cin, &kept)) {
      if (!send(output.get(), answerFrame(worker, *frame), frame->version))
        return false;
      if (frame->isKept)
        kept = std::move(frame->blobs);
    }
    return true;
  } catch (const LaunchError &error) {
    // Every client reads version 1.
    send(output.get(), ErrorResponse{error.what(), ""}, 1);
    return false;
  }
}

} // namespace clfold
