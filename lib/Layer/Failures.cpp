#include "Failures.h"

namespace clfold::layer {

std::string explainError(cl_int status) {
#define CLFOLD_CURE(name, cure)                                                                    \
  case name: return #name "; " cure
  switch (status) {
    CLFOLD_CURE(CL_INVALID_KERNEL_ARGS, "set every argument first");
    CLFOLD_CURE(CL_INVALID_KERNEL, "pass a kernel that has not been released");
    CLFOLD_CURE(CL_INVALID_COMMAND_QUEUE, "pass a queue that has not been released");
    CLFOLD_CURE(CL_INVALID_CONTEXT, "take the queue, the kernel and the events from one context");
    CLFOLD_CURE(CL_INVALID_PROGRAM_EXECUTABLE, "build the program for the queue's device");
    CLFOLD_CURE(CL_INVALID_WORK_DIMENSION, "launch in one to three dimensions");
    CLFOLD_CURE(CL_INVALID_GLOBAL_WORK_SIZE, "pass a global size that the device can count");
    CLFOLD_CURE(CL_INVALID_GLOBAL_OFFSET, "keep the offset plus the global size within size_t");
    CLFOLD_CURE(CL_INVALID_WORK_GROUP_SIZE, "pass a local size that divides the global size");
    CLFOLD_CURE(CL_INVALID_WORK_ITEM_SIZE, "pass a smaller local size");
    CLFOLD_CURE(CL_INVALID_EVENT_WAIT_LIST, "pass as many live events as the count says");
    CLFOLD_CURE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "mend the command that it waits for");
    CLFOLD_CURE(CL_MEM_OBJECT_ALLOCATION_FAILURE, "use smaller or fewer buffers");
    CLFOLD_CURE(CL_OUT_OF_HOST_MEMORY, "free some of the host's memory");
    CLFOLD_CURE(CL_OUT_OF_RESOURCES, "look for an access out of bounds, or try --max-groups if a "
                                     "watchdog ends it, or --max-local-memory");
  default: return "error " + std::to_string(status);
  }
#undef CLFOLD_CURE
}

void tellFailure(Event event, const KernelHistory &history, const std::optional<Size> &size,
                 const std::string &reason) {
  Topic topic = history.topic;
  topic.size = size ? size->str() : "";
  tell(event,
       "'" + topic.kernel + "' cannot run" + (size ? " in groups of " + topic.size : "") + ": " +
           reason,
       topic);
}

void tellError(const Launch &launch, KernelState *state, cl_int status) {
  std::string reason = "the launch returns " + explainError(status);
  if (!state)
    return tell(Event::Failed, "a kernel that the layer does not know cannot run: " + reason);
  const KernelHistory &history = historyOf(launch, *state);
  std::optional<Size> size;
  if (launch.local && launch.dimensions >= 1 && launch.dimensions <= dimensionCount)
    size = launch.groupSize();
  if (std::optional<Size> required = requiredSizeOf(launch.kernel, history.device);
      required && size != required && mayBeTooLarge(status) && status != CL_OUT_OF_RESOURCES)
    reason = "it requires groups of " + required->str() + "; pass that as the local size";
  tellFailure(Event::Failed, history, size, reason);
}

} // namespace clfold::layer
