#include "RunKernel.h"

#include "Arguments.h"
#include "Parameters.h"
#include "clfold/Geometry/LaunchPlan.h"

#include <algorithm>
#include <chrono>

namespace clfold {
namespace {

/// A kernel whose arguments are set.
struct ReadyKernel {
  cl_kernel handle;
  KernelInfo info;
  Geometry geometry; ///< Physical.
};

/// In nanoseconds.
struct RunTime {
  uint64_t profiled = 0;
  uint64_t wallClock = 0;
};

ReadyKernel prepare(const OpenDevice &device, cl_kernel kernel, const Geometry &logical) {
  // Described only now, so that its local memory includes the arguments.
  KernelInfo info = describeKernel(kernel, device.id);
  // PoCL aborts instead of reporting this.
  if (info.localMemoryBytes > device.info.localMemoryBytes)
    throw DriverError("the kernel '" + info.name + "' needs " +
                          std::to_string(info.localMemoryBytes) +
                          " bytes of local memory, but the device has " +
                          std::to_string(device.info.localMemoryBytes),
                      CL_OUT_OF_RESOURCES);
  return {kernel, info, info.requiredSize ? atRequiredSize(logical, *info.requiredSize) : logical};
}

/// The limits that most often explain a rejected launch.
std::string explainRejection(cl_int status, const DeviceInfo &device, const KernelInfo &kernel) {
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
    return "; the device allows this kernel " + std::to_string(kernel.maxWorkGroupSize) +
           " work-items per group, within " + formatExtents(device.maxWorkItemSizes);
  return "";
}

uint64_t profiledTime(cl_event event) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  if (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start, nullptr) !=
          CL_SUCCESS ||
      clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(end), &end, nullptr) !=
          CL_SUCCESS)
    return 0;
  return end > start ? end - start : 0;
}

RunTime runOnce(const OpenDevice &device, const DeviceArguments &arguments,
                const ReadyKernel &kernel) {
  const auto &[handle, info, geometry] = kernel;
  auto sizes = [](const Extents &extents) {
    std::vector<size_t> result(extents.begin(), extents.end());
    if (Extents(result.begin(), result.end()) != extents)
      throw LaunchError(formatExtents(extents) + " does not fit this machine's size_t");
    return result;
  };
  arguments.restore();
  bool hasLocalSize = !geometry.localSize.empty();
  cl_event event = nullptr;
  auto start = std::chrono::steady_clock::now();
  cl_int status = clEnqueueNDRangeKernel(
      device.queue.get(), handle, geometry.globalSize.size(), sizes(geometry.globalOffset).data(),
      sizes(geometry.globalSize).data(), hasLocalSize ? sizes(geometry.localSize).data() : nullptr,
      0, nullptr, &event);
  if (status != CL_SUCCESS)
    throw DriverError(
        status,
        "launching '" + info.name + "'" +
            (hasLocalSize ? " in groups of " + formatExtents(geometry.localSize) : ""),
        explainRejection(status, device.info, info));
  Owned<cl_event> owner(event);
  status = clWaitForEvents(1, &event);
  std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  check(status, "running '" + info.name + "'");
  return {profiledTime(event), static_cast<uint64_t>(elapsed.count())};
}

/// A driver without profiling reports zero, or a placeholder of a nanosecond or so.
bool lacksProfiling(const std::vector<RunTime> &times) {
  return std::ranges::any_of(times, [](RunTime time) { return time.profiled < 10; });
}

std::vector<uint64_t> readClock(const std::vector<RunTime> &times, bool isWallClock) {
  std::vector<uint64_t> nanoseconds;
  nanoseconds.reserve(times.size());
  for (RunTime time : times)
    nanoseconds.push_back(isWallClock ? time.wallClock : time.profiled);
  return nanoseconds;
}

} // namespace

LaunchResponse runKernel(const OpenDevice &device, const BuiltProgram &program,
                         const KernelLaunch &launch, uint64_t runs) {
  Owned<cl_kernel> kernel = program.createKernel(launch.kernel);
  checkParameters(device.info, kernel.get(), launch.arguments);
  DeviceArguments arguments(device, launch.arguments);
  arguments.passTo(kernel.get(), {});
  ReadyKernel ready = prepare(device, kernel.get(), launch.geometry);
  std::vector<RunTime> times(runs);
  for (RunTime &time : times)
    time = runOnce(device, arguments, ready);
  bool isWallClock = lacksProfiling(times);
  return {ready.geometry, readClock(times, isWallClock), arguments.readBack(), isWallClock};
}

TimeResponse timeKernels(const OpenDevice &device, const std::vector<Owned<cl_kernel>> &kernels,
                         const TimeRequest &request) {
  size_t count = kernels.size();
  DeviceArguments arguments(device, request.arguments);
  std::vector<ReadyKernel> ready;
  for (size_t index = 0; index < count; ++index) {
    cl_kernel kernel = kernels[index].get();
    checkParameters(device.info, kernel, request.arguments);
    arguments.passTo(kernel, request.contenders[index].localBytes);
    ready.push_back(prepare(device, kernel, request.contenders[index].geometry));
    runOnce(device, arguments, ready.back()); // Some drivers compile at the first launch.
  }
  std::vector<std::vector<RunTime>> times(count);
  for (uint64_t round = 0; round < request.rounds; ++round)
    for (size_t turn = 0; turn < count; ++turn) {
      size_t index = (round + turn) % count;
      times[index].push_back(runOnce(device, arguments, ready[index]));
    }
  TimeResponse response{{}, std::ranges::any_of(times, lacksProfiling)};
  for (const std::vector<RunTime> &row : times)
    response.nanoseconds.push_back(readClock(row, response.isWallClock));
  return response;
}

} // namespace clfold
