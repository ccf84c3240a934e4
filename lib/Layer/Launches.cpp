// The short ways of a launch: to the driver as it is, or as the last one of its kernel went.
#include "Settings.h"
#include "StandIns.h"

#include <algorithm>

namespace clfold::layer {
namespace {

[[gnu::always_inline]] inline bool isLike(const Launch &launch, cl_device_id device,
                                          const Size &size) {
  if (!launch.local || device != launch.device())
    return false;
  for (unsigned d = 0; d < dimensionCount; ++d)
    if (size[d] != (d < launch.dimensions ? launch.local[d] : 1))
      return false;
  return true;
}

// The settings that every launch asks for.
bool isCapturing = false;
bool routesAll = false;

cl_int CL_API_CALL enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint waitCount, const cl_event *waitList,
                                 cl_event *event) noexcept {
  Launch launch{queue, kernel, dimensions, offset, global, local, waitCount, waitList, event};
  KernelState *state = kernels().peek(kernel);
  if (!state || !queue || !global || dimensions < 1 || dimensions > dimensionCount)
    return launch.enqueue();
  if (isCapturing) [[unlikely]]
    capture(launch, *state);
  if (StandIn *standIn = state->current.load(std::memory_order_acquire);
      standIn && !unfollowedSetter.load(std::memory_order_relaxed) &&
      isLike(launch, standIn->device, standIn->plan.logical()))
    if (cl_int status = enqueuePlain(launch, *state, *standIn); !mayBeTooLarge(status))
      return status;
  if (const auto *last = state->regrouping.load(std::memory_order_acquire);
      last && isLike(launch, last->first.device, last->first.logical) &&
      !state->mayLackLocalMemory && !launch.isRaggedAt(last->first.logical))
    if (cl_int status =
            launch.enqueueAs(kernel, global, arrayOf(launch.dividingSize(last->second)).data());
        !mayBeTooLarge(status))
      return status;
  if (routesAll || state->mayLackLocalMemory || state->mustFold ||
      state->hasRoutes.load(std::memory_order_relaxed))
    return route(launch, *state);
  cl_int status = launch.enqueue();
  return mayBeTooLarge(status) ? route(launch, *state, status) : status;
}

cl_int CL_API_CALL enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                               const cl_event *waitList, cl_event *event) noexcept {
  const size_t one = 1;
  KernelState *state = kernels().peek(kernel);
  return state && (state->mayLackLocalMemory || state->mustFold)
             ? enqueueKernel(queue, kernel, 1, nullptr, &one, &one, waitCount, waitList, event)
             : next.clEnqueueTask(queue, kernel, waitCount, waitList, event);
}

} // namespace

std::array<size_t, dimensionCount> arrayOf(const Size &size) {
  std::array<size_t, dimensionCount> extents{};
  std::ranges::copy(size.extents, extents.begin());
  return extents;
}

std::optional<Size> Launch::groupSize() const {
  if (!local)
    return requiredSizeOf(kernel, device());
  Size size;
  std::copy_n(local, dimensions, size.extents.begin());
  return size;
}

Size Launch::dividingSize(const Limits &limits) const {
  clfold_call call = asCall();
  std::array<size_t, dimensionCount> size{};
  clfold_divide(&call, *limits.groupItems, arrayOf(*limits.extents).data(), size.data());
  return {{size[0], size[1], size[2]}};
}

bool Launch::isRaggedAt(const Size &size) const {
  clfold_call call = asCall();
  return !clfold_divides(&call, arrayOf(size).data());
}

bool Launch::hasMoreGroups(const Size &size, uint64_t most) const {
  for (unsigned d = 0; d < dimensions; ++d) {
    if (!global[d])
      return false;
    most /= (global[d] - 1) / size[d] + 1;
  }
  return most == 0;
}

void interceptLaunches(cl_icd_dispatch &table) {
  table.clEnqueueNDRangeKernel = enqueueKernel;
  table.clEnqueueTask = enqueueTask;
  isCapturing = !settings().captureFolder.empty();
  routesAll = settings().groupLimit != UINT64_MAX || settings().extentLimit ||
              settings().maxGroups || settings().isLockstep;
  if (isCapturing)
    watchUserEvents(table);
}

} // namespace clfold::layer
