#include "clfold/Worker/Worker.h"

#include "Query.h"
#include "RunKernel.h"
#include "clfold/Device/WorkerClient.h"
#include "clfold/Target/Selection.h"

#include <algorithm>
#include <list>

namespace clfold {

/// The selected device, and the programs that were last built for it.
class Worker::Connection {
public:
  explicit Connection(const std::string &selector) {
    std::vector<cl_device_id> ids = findDevices();
    for (cl_device_id id : ids)
      found.devices.push_back(describeDevice(id));
    found.selected = selectDevice(found.devices, selector);
    found.machine = thisMachine();
    device.id = ids[found.selected];
    device.info = found.devices[found.selected];
  }

  Response answer(const QueryRequest &) const { return found; }

  Response answer(const BuildRequest &request) {
    const BuiltProgram &program = build(request.program);
    BuildResponse response{program.log(), {}};
    for (const std::string &name : program.kernelNames())
      response.kernels.push_back(describeKernel(program.createKernel(name).get(), device.id));
    return response;
  }

  Response answer(const LaunchRequest &request) {
    return runKernel(device, build(request.program), request);
  }

  Response answer(const TimeRequest &request) {
    // A kernel keeps its program alive, however many there are.
    std::vector<Owned<cl_kernel>> kernels;
    kernels.reserve(request.contenders.size());
    for (const Contender &contender : request.contenders)
      kernels.push_back(build(contender.program).createKernel(request.kernel));
    if (kernels.empty())
      return TimeResponse{};
    return timeKernels(device, kernels, request);
  }

private:
  /// Enough to time several variants in turn without building any twice.
  static constexpr size_t keptPrograms = 64;

  /// Waits for the first build, so that a query works even if the device is busy or broken.
  void open() {
    device.context = createOwned("creating a context", clCreateContext, nullptr, 1, &device.id,
                                 nullptr, nullptr);
    device.queue = createOwned("creating a queue", clCreateCommandQueue, device.context.get(),
                               device.id, CL_QUEUE_PROFILING_ENABLE);
  }

  const BuiltProgram &build(const ProgramSource &source) {
    if (!device.queue)
      open();
    auto kept = std::find_if(programs.begin(), programs.end(), [&](const BuiltProgram &program) {
      return program.source() == source;
    });
    if (kept != programs.end())
      programs.splice(programs.begin(), programs, kept);
    else
      programs.emplace_front(device, source);
    if (programs.size() > keptPrograms)
      programs.pop_back();
    return programs.front();
  }

  QueryResponse found;
  OpenDevice device;
  std::list<BuiltProgram> programs; ///< The last one used comes first.
};

Worker::Worker(std::string selector) : selector(std::move(selector)) {}

Worker::~Worker() = default;

Response Worker::answer(const Request &request) {
  using Cause = ErrorResponse::Cause;
  try {
    if (const auto *query = std::get_if<QueryRequest>(&request);
        query && !query->device.empty() && query->device != selector) {
      connection = std::make_unique<Connection>(query->device);
      selector = query->device;
    }
    if (!connection)
      connection = std::make_unique<Connection>(selector);
    return std::visit([&](const auto &kind) { return connection->answer(kind); }, request);
  } catch (const BuildError &error) {
    return ErrorResponse{error.what(), statusName(error.status), Cause::BuildFailed};
  } catch (const DriverError &error) {
    bool isMismatch = error.status == CL_INVALID_KERNEL_NAME || error.status == CL_INVALID_ARG_SIZE;
    return ErrorResponse{error.what(), statusName(error.status),
                         isMismatch ? Cause::Rejected : Cause::LaunchFailed};
  } catch (const LaunchError &error) {
    return ErrorResponse{error.what(), ""};
  }
}

} // namespace clfold
