#include "HiddenLimits.h"

#include "Builds.h"
#include "Callbacks.h"

#include <bit>

namespace clfold::layer {
namespace {

/// The next lower of 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on, or 0.
uint64_t usualSizeBelow(uint64_t items) {
  uint64_t power = std::bit_floor(items - 1);
  return power + power / 2 < items ? power + power / 2 : power;
}

} // namespace

uint64_t HiddenLimit::seek(const Launch &launch, uint64_t failed) {
  if (failed <= soughtUpTo || items != UINT64_MAX || isInCallback())
    return items;
  cl_device_id device = launch.device();
  auto *context = valueOf<cl_context>(next.clGetKernelInfo, launch.kernel, CL_KERNEL_CONTEXT);
  std::string log;
  Owned<cl_program> program = loadOrBuildProgram(context, {memberOf(context, device)},
                                                 "__kernel void clfold_empty(void) {}\n", "", log);
  Owned<cl_kernel> kernel(program ? next.clCreateKernel(program.get(), "clfold_empty", nullptr)
                                  : nullptr);
  // The program's own queue may be waiting for something that it does after this call.
  Owned<cl_command_queue> queue(kernel ? next.clCreateCommandQueue(context, device, 0, nullptr)
                                       : nullptr);
  const uint64_t first = queue ? std::min(failed, (*limitsOf(kernel.get(), device).extents)[0]) : 0;
  bool hasFailedLate = false;
  // If even one item fails, something else is wrong, and nothing is learnt.
  for (size_t size = first; size; size = usualSizeBelow(size)) {
    cl_event event = nullptr;
    if (next.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &size, &size, 0, nullptr,
                                    &event) != CL_SUCCESS)
      continue;
    next.clWaitForEvents(1, &event);
    bool hasRun =
        valueOf<cl_int>(next.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) >= 0;
    next.clReleaseEvent(event);
    if (hasRun && size < first) {
      items = size;
      isLate = hasFailedLate;
    }
    if (hasRun)
      break;
    hasFailedLate = true;
    // A failed command may leave its queue unusable.
    queue.reset(next.clCreateCommandQueue(context, device, 0, nullptr));
  }
  soughtUpTo = failed;
  return items;
}

HiddenLimit &hiddenLimitOf(cl_device_id device) {
  static auto &guard = *new std::mutex;
  static auto &byDevice = *new std::map<cl_device_id, HiddenLimit>;
  std::scoped_lock lock(guard);
  return byDevice[device];
}

uint64_t stepDown(uint64_t failed, unsigned stepsTaken) {
  // A kernel that is short of registers mostly fits at half or a quarter.
  constexpr std::array divisors{2, 2, 4, 4};
  return stepsTaken < divisors.size() ? std::max<uint64_t>(failed / divisors[stepsTaken], 1) : 1;
}

} // namespace clfold::layer
