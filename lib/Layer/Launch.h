// One call of clEnqueueNDRangeKernel.
#pragma once

#include "LauncherCalls.h"
#include "Registry.h"

#include <functional>

namespace clfold::layer {

/// Some drivers read a kernel's arguments only when the buffer runs, so each command has its own.
struct RecordedFold {
  std::shared_ptr<const Fold> fold;
  Owned<cl_kernel> kernel;
};

/// Takes a launch into a command buffer, in place of the queue.
struct Recording {
  std::function<cl_int(cl_kernel, const size_t *global, const size_t *local)> record;
  std::string obstacle; ///< Why no repair can be recorded, if none can.
  RecordedFold fold;    ///< What must live as long as the buffer.
};

struct Launch {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset;
  const size_t *global;
  const size_t *local;
  cl_uint waitCount;
  const cl_event *waitList;
  cl_event *event;
  Recording *recording = nullptr;

  /// Nothing else may be asked of one that is not.
  bool isWellFormed() const {
    return queue && global && dimensions >= 1 && dimensions <= dimensionCount;
  }
  /// For one that cannot be repaired, or whose kernel has no `state`. A failure is told.
  cl_int enqueueUnchanged(KernelState *state) const;

  cl_int enqueue() const { return enqueueAs(kernel, global, local); }
  cl_int enqueueAs(cl_kernel other, const size_t *otherGlobal, const size_t *otherLocal) const {
    if (recording) [[unlikely]]
      return recording->record(other, otherGlobal, otherLocal);
    return next.clEnqueueNDRangeKernel(queue, other, dimensions, offset, otherGlobal, otherLocal,
                                       waitCount, waitList, event);
  }
  cl_device_id device() const { return deviceOf(queue); }
  clfold_call asCall() const {
    return {queue, kernel, dimensions, offset, global, local, waitCount, waitList, event};
  }

  /// The size that was passed, or else the one that the kernel requires.
  std::optional<Size> groupSize() const;
  /// The largest group within the limits that divides the global size.
  Size dividingSize(const Limits &limits) const;
  /// The most that a group holds if the driver gets the launch as it is.
  uint64_t itemsAsLaunched() const;
  bool isRaggedAt(const Size &size) const;
  bool hasMoreGroups(const Size &size, uint64_t most) const;
};

std::array<size_t, dimensionCount> arrayOf(const Size &size);

/// Mali answers CL_OUT_OF_RESOURCES where a group's registers do not fit.
inline bool mayBeTooLarge(cl_int status) {
  return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
         status == CL_OUT_OF_RESOURCES;
}

struct Outcome {
  cl_int status = CL_SUCCESS;
  bool hasBegun = false;    ///< Some groups will run, even if it has failed.
  bool isExplained = false; ///< Its failure has been told.
  uint64_t items = 0; ///< Of the groups that the driver got, unless they are the program's own.

  /// Whether another way of launching may do better.
  bool allowsRetry() const { return mayBeTooLarge(status) && !hasBegun; }
};

/// Launches in whatever way it takes. `refused` is the driver's answer, if it has been asked.
Outcome route(const Launch &launch, KernelState &state, cl_int refused = CL_SUCCESS);

} // namespace clfold::layer
