// One call of clEnqueueNDRangeKernel.
#pragma once

#include "Registry.h"

namespace clfold::layer {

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

  cl_int enqueue() const { return enqueueAs(kernel, global, local); }
  cl_int enqueueAs(cl_kernel other, const size_t *otherGlobal, const size_t *otherLocal) const {
    return next.clEnqueueNDRangeKernel(queue, other, dimensions, offset, otherGlobal, otherLocal,
                                       waitCount, waitList, event);
  }
  cl_device_id device() const { return deviceOf(queue); }

  /// The size that was passed, or else the one that the kernel requires.
  std::optional<Size> groupSize() const;
  /// The largest group of at most `items` that divides the global size.
  Size dividingSize(uint64_t items) const;
};

/// Saves the launch as a launch file, unless one like it has been saved.
void capture(const Launch &launch, KernelState &state);

/// Capturing waits for the queue, which it must not do while a user event holds that up.
void watchUserEvents(cl_icd_dispatch &table);

} // namespace clfold::layer
