#include "clfold/Device/WorkerClient.h"

#include "WorkerProcess.h"
#include "clfold/Device/Wire.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

namespace clfold {
namespace {

using Cause = ErrorResponse::Cause;
using Ending = WorkerProcess::Ending;

ErrorResponse failure(Cause cause, std::string message, int signal = 0) {
  return {std::move(message), "", cause, signal};
}

/// The first line, made safe for a terminal.
std::string excerpt(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
  std::string line(text.substr(0, std::min<size_t>(text.find_first_of("\r\n"), 80)));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + line + '"';
}

/// The end of what a worker printed, which tends to say why it died.
std::string lastWords(std::string_view printed) {
  constexpr size_t mostBytes = 1000;
  printed = printed.substr(0, printed.find_last_not_of(" \r\n") + 1);
  if (printed.size() > mostBytes)
    printed.remove_prefix(printed.size() - mostBytes);
  return printed.empty() ? "" : "; it printed:\n" + std::string(printed);
}

/// Callers index a response by their request, so they must be able to trust its shape.
bool answers(const Response &response, const Request &request) {
  if (std::holds_alternative<ErrorResponse>(response))
    return true;
  if (response.index() != request.index())
    return false;
  if (const auto *launch = std::get_if<LaunchRequest>(&request)) {
    const auto &result = std::get<LaunchResponse>(response);
    std::vector<size_t> sizes;
    for (const Argument &argument : launch->launch.arguments)
      if (argument.ownsMemory())
        sizes.push_back(argument.data.size());
    return std::ranges::equal(sizes, result.buffers,
                              [](size_t size, const Bytes &data) { return data.size() == size; }) &&
           result.nanoseconds.size() == launch->runs;
  }
  if (const auto *time = std::get_if<TimeRequest>(&request)) {
    const auto &times = std::get<TimeResponse>(response).nanoseconds;
    return times.size() == time->contenders.size() &&
           std::ranges::all_of(times, [&](const auto &row) { return row.size() == time->rounds; });
  }
  return true;
}

/// A kernel that faults on a GPU can leave its context unusable. A refused launch never ran.
bool spoilsWorker(const ErrorResponse &error) {
  if (error.cause == Cause::LaunchFailed)
    return !error.status.starts_with("CL_INVALID_WORK_");
  return error.cause != Cause::Rejected && error.cause != Cause::BuildFailed;
}

} // namespace

std::string thisMachine() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

/// One running worker, and the data that it holds.
class WorkerClient::Connection {
public:
  Connection(const WorkerCommand &command, const std::atomic<bool> *interrupted)
      : process(command, interrupted) {}

  /// Sets `printed` to what the worker has printed since that was last done. A greeting that
  /// succeeds leaves it to the request that follows, so that one bound holds for both.
  Response exchange(const Request &request, Seconds timeout, std::string &printed,
                    bool isGreeting = false) {
    try {
      process.send(encodeRequest(request, &kept), timeout);
    } catch (const LaunchError &error) {
      return failure(Cause::Rejected, error.what());
    }
    Response response = receive(request);
    if (isTooOld)
      return failure(Cause::NotStarted,
                     "this clfold-device is of an earlier release, and knows neither launch plans "
                     "nor ragged launches (protocol 3); install today's beside the device");
    if (process.ending() == Ending::Closed)
      response = describeExit();
    if (!isGreeting || std::holds_alternative<ErrorResponse>(response))
      printed = process.takePrinted();
    if (process.ending() == Ending::Closed)
      std::get<ErrorResponse>(response).message += lastWords(printed);
    if (process.ending() == Ending::Interrupted)
      return failure(Cause::Interrupted, "interrupted");
    if (process.ending() == Ending::TimedOut) {
      std::ostringstream message;
      message << "the worker did not answer in " << timeout.count() << " s";
      return failure(Cause::TimedOut, message.str());
    }
    return response;
  }

  bool isRunning() const { return !process.awaitExit(Seconds(0)); }

private:
  /// The result means nothing if the process's stream has ended.
  Response receive(const Request &request) {
    std::istream stream(&process);
    if (stream.peek() != '{')
      return failure(Cause::Crashed, "the worker wrote " + excerpt(process.unread()) +
                                         " where a response should be; nothing else, such as a "
                                         "login script, may write to its standard output");
    try {
      std::optional<Frame> frame = readFrame(stream, nullptr, "response");
      if (!frame)
        throw LaunchError("there is no response");
      // A worker refuses a version that it does not know in version 1.
      isTooOld = frame->version == 1 && wireVersionFor(request) >= 3;
      Response response = decodeResponse(std::move(*frame));
      if (!answers(response, request))
        throw LaunchError("the response does not match the request");
      return response;
    } catch (const LaunchError &error) {
      return failure(Cause::Crashed, std::string("the worker broke the protocol: ") + error.what());
    }
  }

  ErrorResponse describeExit() const {
    // The pipes close before the exit status is ready, and on a busy machine long before.
    std::optional<WorkerProcess::Exit> exit = process.awaitExit(Seconds(10));
    if (!exit)
      return failure(Cause::Crashed, "the worker closed its output");
    // A shell in between reports its child's signal as 128 more.
    int signal =
        exit->status > 128 && exit->status < 128 + NSIG ? exit->status - 128 : exit->signal;
    if (signal == 0)
      return failure(Cause::Crashed,
                     "the worker exited with status " + std::to_string(exit->status));
    return failure(Cause::Crashed,
                   "the worker was killed by signal " + std::to_string(signal) + " (" +
                       strsignal(signal) + ")",
                   signal);
  }

  WorkerProcess process;
  KeptBlobs kept;
  bool isTooOld = false;
};

WorkerClient::WorkerClient(WorkerCommand command, const std::atomic<bool> *interrupted)
    : start(std::move(command)), interrupted(interrupted) {}
WorkerClient::WorkerClient(WorkerClient &&) noexcept = default;
WorkerClient &WorkerClient::operator=(WorkerClient &&) noexcept = default;
WorkerClient::~WorkerClient() = default;

void WorkerClient::stop() { connection.reset(); }

Response WorkerClient::ask(const Request &request, Seconds timeout) {
  lastPrinted.clear();
  auto isInterrupted = [&] { return interrupted && *interrupted; };
  Response response = isInterrupted() ? Response(ErrorResponse{}) : startAndAsk(request, timeout);
  if (auto *error = std::get_if<ErrorResponse>(&response)) {
    // On a shared terminal, Ctrl-C may have ended the worker before we noticed it.
    if (isInterrupted())
      *error = failure(Cause::Interrupted, "interrupted");
    if (spoilsWorker(*error))
      stop();
  }
  return response;
}

Seconds WorkerClient::withinDeadline(Seconds timeout) const {
  if (!deadline)
    return timeout;
  Seconds left = *deadline - std::chrono::steady_clock::now();
  return std::min(timeout, std::max(left, Seconds(0.001)));
}

Response WorkerClient::greet() try {
  connection = std::make_unique<Connection>(start, interrupted);
  Response greeting =
      connection->exchange(QueryRequest{start.device}, withinDeadline(start.startTimeout),
                           lastPrinted, /*isGreeting=*/true);
  if (const auto *found = std::get_if<QueryResponse>(&greeting)) {
    // A scheduler may give the next worker another node.
    const std::string &name = found->devices[found->selected].name;
    if (deviceName.value_or(name) != name)
      throw LaunchError("its device is now " + name + ", and no longer " + *deviceName);
    deviceName = name;
    lastMachine = found->machine;
  }
  return greeting;
} catch (const LaunchError &error) {
  return failure(Cause::NotStarted, error.what());
}

Response WorkerClient::startAndAsk(const Request &request, Seconds timeout) {
  // This request is not to blame for a worker that died while it was idle.
  if (!connection || !connection->isRunning()) {
    stop();
    Response greeting = greet();
    if (auto *error = std::get_if<ErrorResponse>(&greeting)) {
      std::string words;
      for (const std::string &word : start.words)
        words.append(words.empty() ? "" : " ").append(word);
      error->message = "cannot start '" + words + "': " + error->message;
      error->cause = Cause::NotStarted;
      return greeting;
    }
  }
  return connection->exchange(request, withinDeadline(timeout), lastPrinted);
}

} // namespace clfold
