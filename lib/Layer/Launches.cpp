// The short ways of a launch: to the driver as it is, or as the last one of its kernel went.
#include "Capture.h"
#include "Failures.h"
#include "LateFailures.h"
#include "Settings.h"
#include "StandIns.h"

#include <algorithm>

namespace clfold::layer {
namespace {

[[gnu::always_inline]] inline bool hasSize(const Launch &launch, const Size &size) {
  if (!launch.local)
    return false;
  for (unsigned d = 0; d < dimensionCount; ++d)
    if (size[d] != (d < launch.dimensions ? launch.local[d] : 1))
      return false;
  return true;
}

// The settings that every launch asks for.
bool isCapturing = false;
bool routesAll = false;

[[gnu::always_inline]] inline Outcome dispatch(const Launch &launch, KernelState &state,
                                               cl_device_id device) {
  if (StandIn *standIn = state.current.load(std::memory_order_acquire);
      standIn && !unfollowedSetter.load(std::memory_order_relaxed) && standIn->device == device &&
      hasSize(launch, standIn->plan.logical()))
    if (cl_int status = enqueuePlain(launch, state, *standIn); !mayBeTooLarge(status))
      return {.status = status, .items = standIn->plan.physical.items()};
  if (const Regrouping *last = state.regrouping.load(std::memory_order_acquire);
      last && last->demand.device == device && hasSize(launch, last->demand.logical) &&
      !state.mayLackLocalMemory && !launch.isRaggedAt(last->demand.logical)) {
    Size size = launch.dividingSize(last->limits);
    if (cl_int status = launch.enqueueAs(launch.kernel, launch.global, arrayOf(size).data());
        !mayBeTooLarge(status))
      return {.status = status, .items = size.items()};
  }
  if (routesAll || state.mayLackLocalMemory || state.mustFold ||
      state.hasRoutes.load(std::memory_order_relaxed))
    return route(launch, state);
  cl_int status = launch.enqueue();
  return mayBeTooLarge(status) ? route(launch, state, status) : Outcome{status};
}

[[gnu::always_inline]] inline cl_int conclude(const Launch &launch, KernelState &state,
                                              const Outcome &outcome) {
  if (outcome.status != CL_SUCCESS && !outcome.isExplained) [[unlikely]]
    tellError(launch, &state, outcome.status);
  return outcome.status;
}

[[gnu::always_inline]] inline std::atomic<Trial *> &lastTrialLike(const Launch &launch,
                                                                  KernelState &state) {
  uint64_t key = 0;
  for (unsigned d = 0; launch.local && d < launch.dimensions; ++d)
    key = key * 31 + launch.local[d];
  return state.trials[slotFor(key, KernelState::trialBits)];
}

/// For a launch whose like this kernel object has not been seen to run.
[[gnu::noinline]] cl_int enqueueOnTrial(const Launch &launch, KernelState &state) {

  KernelHistory &history = historyOf(launch, state);
  settleLaunches(&history);
  if (history.failsLate()) {
    state.hasRoutes = true;
    state.current = nullptr;
    state.regrouping = nullptr;
  }
  if (history.hasWinners())
    state.hasRoutes = true;
  Trial &trial = history.trialFor(launch);
  lastTrialLike(launch, state) = &trial;
  return enqueueWatched(std::array{&trial}, launch.queue, launch.event, [&](cl_event *event) {
    Launch watched = launch;
    watched.event = event;
    Outcome outcome = dispatch(watched, state, launch.device());
    trial.noteGroups(launch, outcome);
    return conclude(launch, state, outcome);
  });
}

cl_int CL_API_CALL enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint waitCount, const cl_event *waitList,
                                 cl_event *event) noexcept {
  Launch launch{queue, kernel, dimensions, offset, global, local, waitCount, waitList, event};
  KernelState *state = kernels().peek(kernel);
  if (!state || !launch.isWellFormed()) [[unlikely]]
    return launch.enqueueUnchanged(state);
  if (isCapturing) [[unlikely]]
    capture(launch, *state);
  cl_device_id device = launch.device();
  Trial *trial = lastTrialLike(launch, *state).load(std::memory_order_acquire);
  if (!trial || trial->verdict.load(std::memory_order_relaxed) != Trial::Verdict::Runs ||
      trial->device != device ||
      (trial->local ? !hasSize(launch, *trial->local) : local != nullptr)) [[unlikely]]
    return enqueueOnTrial(launch, *state);
  cl_int status = conclude(launch, *state, dispatch(launch, *state, device));
  if (status != CL_SUCCESS) [[unlikely]]
    return status;
  noteLast(*trial);
  if (event)
    noteLaunch(*event, *trial);
  return status;
}

cl_int CL_API_CALL enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                               const cl_event *waitList, cl_event *event) noexcept {
  const size_t one = 1;
  KernelState *state = kernels().peek(kernel);
  if (state && (state->mayLackLocalMemory || state->mustFold || state->requiredSize))
    return enqueueKernel(queue, kernel, 1, nullptr, &one, &one, waitCount, waitList, event);
  Launch launch{queue, kernel, 1, nullptr, &one, &one, waitCount, waitList, event};
  Trial *trial = state && queue ? &historyOf(launch, *state).trialFor(launch) : nullptr;
  if (trial)
    trial->items = 1;
  cl_int status = enqueueWatched({&trial, trial ? 1U : 0U}, queue, event, [&](cl_event *used) {
    return next.clEnqueueTask(queue, kernel, waitCount, waitList, used);
  });
  if (status != CL_SUCCESS)
    tellError(launch, state, status);
  return status;
}

} // namespace

cl_int Launch::enqueueUnchanged(KernelState *state) const {
  // The driver has a kernel that must not run, and no queue by which to find its fold.
  cl_int status = recording && !queue && state &&
                          (state->mustFold || state->isIncomplete || settings().isLockstep)
                      ? CL_INVALID_OPERATION
                      : enqueue();
  if (status != CL_SUCCESS)
    tellError(*this, state, status);
  return status;
}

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

uint64_t Launch::itemsAsLaunched() const {
  std::optional<Size> size = groupSize();
  return (size ? *size : dividingSize(limitsOf(kernel, device()))).items();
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
  interceptWaits(table);
  isCapturing = !settings().captureFolder.empty();
  routesAll = settings().groupLimit != UINT64_MAX || settings().extentLimit ||
              settings().maxGroups || settings().isLockstep;
  if (isCapturing && settings().ledgerFolder.empty())
    watchUserEvents(table);
}

} // namespace clfold::layer
