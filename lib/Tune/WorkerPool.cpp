#include "clfold/Tune/WorkerPool.h"

#include "clfold/Device/WorkerClient.h"
#include "clfold/Frontend/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

#include <sstream>

namespace clfold {
namespace {

/// Each holds the launch's buffers several times, and a context on the device.
constexpr uint64_t mostCopies = 8;
constexpr uint64_t mostBytesOfAll = uint64_t{1} << 30;

/// What would make a fold, or its time, differ between two devices. Empty if nothing.
std::string differenceOf(const DeviceInfo &a, const DeviceInfo &b) {
  auto versus = [](const std::string &what, const auto &first, const auto &second) {
    return (std::ostringstream() << what << first << " against " << second).str();
  };
  if (describe(a) != describe(b))
    return versus("", describe(a), describe(b));
  if (a.driverVersion != b.driverVersion)
    return versus("driver ", a.driverVersion, b.driverVersion);
  if (a.computeUnits != b.computeUnits)
    return versus("compute units: ", a.computeUnits, b.computeUnits);
  if (a.maxWorkGroupSize != b.maxWorkGroupSize)
    return versus("largest work-group: ", a.maxWorkGroupSize, b.maxWorkGroupSize);
  if (a.localMemoryBytes != b.localMemoryBytes)
    return versus("bytes of local memory: ", a.localMemoryBytes, b.localMemoryBytes);
  return "";
}

uint64_t jobsFor(const Subject &subject) {
  uint64_t bytes = 1;
  for (const Argument &argument : subject.launch.arguments)
    bytes += argument.data.size();
  return std::min<uint64_t>({llvm::hardware_concurrency().compute_thread_count(), mostCopies,
                             std::min(mostBytesOfAll, subject.device.info.maxBufferBytes) / bytes});
}

} // namespace

std::vector<TargetDevice> openMoreWorkers(const Subject &subject,
                                          const std::vector<std::string> &commands,
                                          Seconds patience) {
  std::vector<TargetDevice> opened;
  for (const std::string &text : commands) {
    WorkerCommand command;
    try {
      command = workerCommand(text, subject.device.client->command().device);
    } catch (const LaunchError &error) {
      throw UsageError(std::string("--worker: ") + error.what());
    }
    command.startTimeout = std::min(command.startTimeout, patience);
    try {
      opened.push_back(openTarget(std::move(command), subject.interrupted));
    } catch (const LaunchError &error) {
      llvm::StringRef reason = llvm::StringRef(error.what()).split('\n').first;
      report({{Diagnostic::Severity::Warning, "going on without a worker: " + reason.str()}});
      continue;
    }
    if (std::string difference = differenceOf(opened.back().info, subject.device.info);
        !difference.empty())
      throw UsageError(llvm::join_items("", "--worker '", text,
                                        "' has a different device than the first worker (",
                                        difference, "), so their times cannot be compared"));
  }
  return opened;
}

std::vector<PooledWorker> poolWorkers(const Subject &subject, const std::vector<TargetDevice> &more,
                                      unsigned mostJobs) {
  std::vector<PooledWorker> pool{{{}, subject.device}};
  const WorkerCommand &own = subject.device.client->command();
  if (more.empty()) {
    uint64_t jobs = own.needsTerminal ? 1 : mostJobs ? mostJobs : jobsFor(subject);
    while (pool.size() < jobs)
      pool.push_back({.target = {std::make_shared<WorkerClient>(own, subject.interrupted),
                                 subject.device.info},
                      .isCopy = true});
    return pool;
  }
  for (const TargetDevice &target : more)
    pool.push_back({{.device = pool.size()}, target});
  // An older worker does not say where it is, so it may be beside any other.
  bool knowsAll = llvm::all_of(
      pool, [](const PooledWorker &worker) { return !worker.target.client->machine().empty(); });
  std::map<std::string, size_t> numbers;
  for (PooledWorker &worker : pool)
    if (const std::string &machine = worker.target.client->machine(); knowsAll) {
      worker.machine = numbers.try_emplace(machine, numbers.size()).first->second;
      worker.isLocal = machine == thisMachine();
    }
  return pool;
}

} // namespace clfold
