// cl_khr_command_buffer: recording a launch goes the way of any other, and records its repair.
//
// The extension is provisional, and its types have been renamed between revisions. The functions
// that are wrapped here have kept their parameters' layout in all of them.
#include "Failures.h"
#include "LateFailures.h"
#include "Wrappers.h"

namespace clfold::layer {
namespace {

using CreateCommands = void *(CL_API_CALL *)(cl_uint, const cl_command_queue *, const void *,
                                             cl_int *);
using CountCommands = cl_int(CL_API_CALL *)(void *);
using RecordLaunch = cl_int(CL_API_CALL *)(void *, cl_command_queue, const cl_ulong *, cl_kernel,
                                           cl_uint, const size_t *, const size_t *, const size_t *,
                                           cl_uint, const cl_uint *, cl_uint *, void **);
using EnqueueCommands = cl_int(CL_API_CALL *)(cl_uint, cl_command_queue *, void *, cl_uint,
                                              const cl_event *, cl_event *);
using GetCommandInfo = cl_int(CL_API_CALL *)(void *, cl_uint, size_t, void *, size_t *);

/// From cl_khr_command_buffer_mutable_dispatch, which older headers lack.
namespace mutable_dispatch {
constexpr cl_uint capabilities = 0x12B0;
constexpr cl_ulong updatableFields = 0x12B1;
constexpr cl_ulong sizeFields = 1 << 1 | 1 << 2;
constexpr cl_uint kernel = 0x12A3;
constexpr cl_uint globalSize = 0x12A6;
constexpr cl_uint localSize = 0x12A7;
} // namespace mutable_dispatch

/// What the program believes of a mutable command that holds a repair.
struct AskedCommand {
  Owned<cl_kernel> kernel;
  std::vector<size_t> global;
  std::vector<size_t> local;
};

auto &askedCommands = *new Table<void *, AskedCommand>;

struct CommandBuffer {
  cl_command_queue queue = nullptr;
  std::mutex guard;
  std::vector<RecordedFold> folds;
  std::vector<void *> repairedCommands;
  std::vector<Trial *> trials;
};

auto &commandBuffers = *new Table<void *, CommandBuffer>;

void *createCommands(CreateCommands create, cl_uint count, const cl_command_queue *queues,
                     const void *properties, cl_int *status) {
  void *handle = create(count, queues, properties, status);
  if (handle)
    commandBuffers.add(handle, std::make_shared<CommandBuffer>(queues[0]));
  return handle;
}

cl_int retainCommands(CountCommands retain, void *handle) {
  commandBuffers.retain(handle);
  return retain(handle);
}

cl_int releaseCommands(CountCommands release, void *handle) {
  // The folds outlive the buffer that holds their kernels.
  std::shared_ptr<CommandBuffer> last = commandBuffers.release(handle);
  if (last)
    for (void *command : last->repairedCommands)
      askedCommands.release(command);
  return release(handle);
}

bool maySizesChange(const cl_ulong *properties, cl_device_id device) {
  for (; properties && *properties; properties += 2)
    if (*properties == mutable_dispatch::updatableFields)
      return properties[1] & mutable_dispatch::sizeFields;
  // Without the property, whatever the device can change may change.
  cl_ulong fields = mutable_dispatch::sizeFields;
  next.clGetDeviceInfo(device, mutable_dispatch::capabilities, sizeof fields, &fields, nullptr);
  return fields & mutable_dispatch::sizeFields;
}

void noteAsked(const Launch &launch, void *command, CommandBuffer &buffer) {
  auto asked = std::make_shared<AskedCommand>();
  if (next.clRetainKernel(launch.kernel) == CL_SUCCESS)
    asked->kernel.reset(launch.kernel);
  asked->global.assign(launch.global, launch.global + launch.dimensions);
  asked->local.resize(launch.dimensions);
  if (launch.local)
    std::copy_n(launch.local, launch.dimensions, asked->local.begin());
  askedCommands.add(command, std::move(asked));
  std::scoped_lock lock(buffer.guard);
  buffer.repairedCommands.push_back(command);
}

cl_int recordLaunch(RecordLaunch record, void *handle, cl_command_queue queue,
                    const cl_ulong *properties, cl_kernel kernel, cl_uint dimensions,
                    const size_t *offset, const size_t *global, const size_t *local,
                    cl_uint waitCount, const cl_uint *waitList, cl_uint *point, void **command) {
  bool isRepaired = false;
  Recording recording{[&](cl_kernel other, const size_t *otherGlobal, const size_t *otherLocal) {
    isRepaired = other != kernel || otherLocal != local;
    return record(handle, queue, properties, other, dimensions, offset, otherGlobal, otherLocal,
                  waitCount, waitList, point, command);
  }};
  std::shared_ptr<CommandBuffer> buffer = commandBuffers.find(handle);
  KernelState *state = kernels().peek(kernel);
  Launch launch{
      queue || !buffer ? queue : buffer->queue, kernel, dimensions, offset, global, local};
  launch.recording = &recording;
  if (!state || !launch.isWellFormed())
    return launch.enqueueUnchanged(state);
  if (!buffer)
    recording.obstacle = "the layer has not seen its command buffer being created";
  else if (command && maySizesChange(properties, launch.device()))
    recording.obstacle = "its command's sizes may be updated, which a repair could not follow; "
                         "leave them out of CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR";
  Outcome outcome = route(launch, *state);
  if (outcome.status != CL_SUCCESS && !outcome.isExplained)
    tellError(launch, state, outcome.status);
  if (outcome.status != CL_SUCCESS || !buffer)
    return outcome.status;
  if (command && isRepaired)
    noteAsked(launch, *command, *buffer);
  Trial &trial = historyOf(launch, *state).trialFor(launch);
  trial.noteGroups(launch, outcome);
  std::scoped_lock lock(buffer->guard);
  if (!std::ranges::count(buffer->trials, &trial))
    buffer->trials.push_back(&trial);
  if (recording.fold.kernel)
    buffer->folds.push_back(std::move(recording.fold));
  return CL_SUCCESS;
}

cl_int enqueueCommands(EnqueueCommands enqueue, cl_uint count, cl_command_queue *queues,
                       void *handle, cl_uint waitCount, const cl_event *waitList, cl_event *event) {
  std::shared_ptr<CommandBuffer> buffer = commandBuffers.find(handle);
  if (!buffer)
    return enqueue(count, queues, handle, waitCount, waitList, event);
  std::vector<Trial *> trials = (std::scoped_lock(buffer->guard), buffer->trials);
  cl_int status =
      enqueueWatched(trials, count && queues ? *queues : buffer->queue, event, [&](cl_event *used) {
        return enqueue(count, queues, handle, waitCount, waitList, used);
      });
  if (status != CL_SUCCESS)
    for (const Trial *trial : trials)
      tellFailure(Event::Failed, trial->history, trial->local,
                  "enqueueing its command buffer returns " + explainError(status));
  return status;
}

cl_int getCommandInfo(GetCommandInfo get, void *command, cl_uint name, size_t size, void *value,
                      size_t *sizeOut) {
  std::shared_ptr<AskedCommand> asked = askedCommands.find(command);
  if (asked && name == mutable_dispatch::kernel) {
    cl_kernel kernel = asked->kernel.get();
    return answerQuery(static_cast<void *>(&kernel), sizeof(cl_kernel), size, value, sizeOut);
  }
  if (!asked || (name != mutable_dispatch::globalSize && name != mutable_dispatch::localSize))
    return get(command, name, size, value, sizeOut);
  const auto &extents = name == mutable_dispatch::globalSize ? asked->global : asked->local;
  return answerQuery(extents.data(), extents.size() * sizeof(size_t), size, value, sizeOut);
}

} // namespace

void *wrapCommandBufferCall(void *address, std::string_view name) {
  using Entry = std::pair<std::string_view, void *(*)(void *)>;
  for (auto [known, wrap] :
       {Entry("clCreateCommandBufferKHR", Wrappers<CreateCommands, createCommands>::wrap),
        Entry("clRetainCommandBufferKHR", Wrappers<CountCommands, retainCommands>::wrap),
        Entry("clReleaseCommandBufferKHR", Wrappers<CountCommands, releaseCommands>::wrap),
        Entry("clCommandNDRangeKernelKHR", Wrappers<RecordLaunch, recordLaunch>::wrap),
        Entry("clEnqueueCommandBufferKHR", Wrappers<EnqueueCommands, enqueueCommands>::wrap),
        Entry("clGetMutableCommandInfoKHR", Wrappers<GetCommandInfo, getCommandInfo>::wrap)})
    if (name == known)
      return wrap(address);
  return nullptr;
}

} // namespace clfold::layer
