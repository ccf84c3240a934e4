// A launch goes to the driver as it is. Only one that the driver refuses for its size is folded.
#include "Folds.h"
#include "Launch.h"
#include "Settings.h"

#include <algorithm>
#include <array>

namespace clfold::layer {
namespace {

/// Mali answers CL_OUT_OF_RESOURCES where a group's registers do not fit.
bool mayBeTooLarge(cl_int status) {
  return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
         status == CL_OUT_OF_RESOURCES;
}

bool dividesGlobalSize(const Launch &launch, const Size &size) {
  for (unsigned d = 0; d < dimensionCount; ++d)
    if (!size[d] || (d < launch.dimensions ? launch.global[d] % size[d] : size[d] != 1))
      return false;
  return true;
}

cl_int passArguments(const KernelState &state, StandIn &standIn) {
  if (standIn.stamp == state.clock)
    return CL_SUCCESS;
  cl_kernel kernel = standIn.kernel.get();
  for (cl_uint index = 0; index < state.arguments.size(); ++index) {
    const KernelArgument &argument = state.arguments[index];
    if (argument.stamp <= standIn.stamp)
      continue;
    if (cl_int status =
            argument.setPointer
                ? argument.setPointer(kernel, index, argument.pointer)
                : next.clSetKernelArg(kernel, index, argument.size,
                                      argument.isNull ? nullptr : argument.bytes.data()))
      return status;
  }
  for (const auto &[name, info] : state.executionInfo)
    if (cl_int status = info.stamp <= standIn.stamp
                            ? CL_SUCCESS
                            : next.clSetKernelExecInfo(kernel, name, info.size,
                                                       info.isNull ? nullptr : info.bytes.data()))
      return status;
  standIn.stamp = state.clock;
  return CL_SUCCESS;
}

/// The same number of groups, at the physical size. The caller holds the kernel's guard.
cl_int enqueueStandIn(Launch launch, const KernelState &state, StandIn &standIn) {
  if (cl_int status = passArguments(state, standIn))
    return status;
  std::array<size_t, dimensionCount> global{};
  std::array<size_t, dimensionCount> local{};
  for (unsigned d = 0; d < launch.dimensions; ++d) {
    local[d] = standIn.fold->physical[d];
    global[d] = launch.global[d] / standIn.logical[d] * local[d];
  }
  launch.kernel = standIn.kernel.get();
  launch.global = global.data();
  launch.local = local.data();
  return launch.enqueue();
}

/// Nothing if no stand-in has run such a launch before, or if it no longer fits.
std::optional<cl_int> repeatRepair(const Launch &launch, KernelState &state) {
  std::optional<Size> logical = launch.groupSize();
  if (!logical || !dividesGlobalSize(launch, *logical))
    return std::nullopt;
  cl_device_id device = launch.device();
  std::scoped_lock lock(state.guard);
  StandIn *standIn = state.current.load(std::memory_order_relaxed);
  if (standIn->device != device || standIn->logical != *logical) {
    auto found = state.standIns.find({device, *logical});
    if (found == state.standIns.end())
      return std::nullopt;
    state.current = standIn = &found->second;
  }
  cl_int status = enqueueStandIn(launch, state, *standIn);
  return mayBeTooLarge(status) ? std::nullopt : std::optional(status);
}

/// Why no fold can mend this launch, if that is so.
std::string findObstacle(const Launch &launch, const Size &logical, cl_device_id device) {
  auto needed = valueOf<cl_ulong>(next.clGetKernelWorkGroupInfo, launch.kernel, device,
                                  CL_KERNEL_LOCAL_MEM_SIZE);
  auto offered = valueOf<cl_ulong>(next.clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  if (needed > offered)
    return "it needs " + std::to_string(needed) + " bytes of local memory, and the device has " +
           std::to_string(offered);
  if (!dividesGlobalSize(launch, logical))
    return "its global size is not a multiple of that";
  return "";
}

/// Returns `refused`, the driver's answer, if folding does not help.
cl_int repair(const Launch &launch, KernelState &state, cl_int refused) {
  cl_device_id device = launch.device();
  std::optional<Size> logical = device ? launch.groupSize() : std::nullopt;
  if (!logical ||
      std::ranges::any_of(logical->extents,
                          [](uint64_t extent) { return !extent || extent > maxGroupItems; }) ||
      !isReasonable(*logical) || logical->items() == 1)
    return refused;
  Limits limits = limitsOf(launch.kernel, device);
  bool seemsToFit = limits.allows(*logical);
  // These are mistakes of the program's, which fail on every device.
  if (requiredSizeOf(launch.kernel, device).value_or(*logical) != *logical ||
      (seemsToFit && (!launch.local || !dividesGlobalSize(launch, *logical))))
    return refused;

  std::string name = textOf(next.clGetKernelInfo, launch.kernel, CL_KERNEL_FUNCTION_NAME);
  std::string reason = findObstacle(launch, *logical, device);
  // A driver that refuses what it says it allows gets a few halvings, since the size may not be the
  // cause.
  constexpr unsigned attempts = 4;
  uint64_t failedItems = seemsToFit ? logical->items() : 0;
  for (unsigned attempt = 0; attempt < attempts && reason.empty() && failedItems != 1; ++attempt) {
    if (failedItems)
      limits.groupItems = failedItems / 2;
    std::shared_ptr<const Fold> fold =
        Original(launch.kernel, *state.program, device).fold(*logical, limits);
    reason = fold->refusal;
    if (!fold->program)
      break;
    StandIn standIn{
        fold, Owned<cl_kernel>(next.clCreateKernel(fold->program.get(), name.c_str(), nullptr)),
        device, *logical};
    std::scoped_lock lock(state.guard);
    cl_int status = standIn.kernel ? enqueueStandIn(launch, state, standIn) : CL_OUT_OF_HOST_MEMORY;
    if (mayBeTooLarge(status)) {
      failedItems = fold->physical.items();
      continue;
    }
    if (status == CL_SUCCESS) {
      tell(Event::Folded, name + " from " + logical->str() + " to " + fold->physical.str());
      state.current = &(state.standIns[{device, *logical}] = std::move(standIn));
    }
    return status;
  }
  tell(Event::Refused,
       "'" + name + "' cannot run in groups of " + logical->str() + ": " +
           (reason.empty() ? "the driver refuses smaller groups too, so their size is not the cause"
                           : reason));
  return refused;
}

/// Answers as a device with the pretended limit would.
cl_int enqueueWithinLimit(Launch launch) {
  uint64_t limit = settings().groupLimit;
  if (limit == UINT64_MAX)
    return launch.enqueue();
  if (std::optional<Size> size = launch.groupSize())
    return size->items() > limit ? CL_INVALID_WORK_GROUP_SIZE : launch.enqueue();
  Size chosen =
      launch.dividingSize(std::min(limit, *limitsOf(launch.kernel, launch.device()).groupItems));
  std::array<size_t, dimensionCount> local{};
  std::ranges::copy(chosen.extents, local.begin());
  launch.local = local.data();
  return launch.enqueue();
}

cl_int CL_API_CALL enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint waitCount, const cl_event *waitList,
                                 cl_event *event) noexcept {
  Launch launch{queue, kernel, dimensions, offset, global, local, waitCount, waitList, event};
  KernelState *state = kernels().peek(kernel);
  if (!state || !queue || !global || dimensions < 1 || dimensions > dimensionCount)
    return launch.enqueue();
  if (!settings().captureFolder.empty())
    capture(launch, *state);
  if (std::optional<cl_int> status = state->current.load(std::memory_order_acquire)
                                         ? repeatRepair(launch, *state)
                                         : std::nullopt)
    return *status;
  if (cl_int status = passDeferredArguments(kernel, *state))
    return status;
  cl_int status = enqueueWithinLimit(launch);
  return mayBeTooLarge(status) ? repair(launch, *state, status) : status;
}

cl_int CL_API_CALL enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                               const cl_event *waitList, cl_event *event) noexcept {
  KernelState *state = kernels().peek(kernel);
  cl_int status = state ? passDeferredArguments(kernel, *state) : CL_SUCCESS;
  return status == CL_SUCCESS ? next.clEnqueueTask(queue, kernel, waitCount, waitList, event)
                              : status;
}

} // namespace

std::optional<Size> Launch::groupSize() const {
  if (!local)
    return requiredSizeOf(kernel, device());
  Size size;
  std::copy_n(local, dimensions, size.extents.begin());
  return size;
}

Size Launch::dividingSize(uint64_t items) const {
  Size size;
  Size most = *limitsOf(kernel, device()).extents;
  for (unsigned d = 0; d < dimensions; ++d) {
    uint64_t extent =
        std::max<uint64_t>(1, std::min<uint64_t>({items / size.items(), most[d], global[d]}));
    while (global[d] % extent)
      --extent;
    size[d] = extent;
  }
  return size;
}

void interceptLaunches(cl_icd_dispatch &table) {
  table.clEnqueueNDRangeKernel = enqueueKernel;
  table.clEnqueueTask = enqueueTask;
  if (!settings().captureFolder.empty())
    watchUserEvents(table);
}

} // namespace clfold::layer
