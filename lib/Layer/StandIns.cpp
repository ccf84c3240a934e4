#include "StandIns.h"

#include "Events.h"
#include "Scratch.h"

#include <algorithm>

namespace clfold::layer {
namespace {

Owned<cl_kernel> kernelOf(const Fold &fold) {
  return Owned<cl_kernel>(next.clCreateKernel(fold.program.get(), fold.name.c_str(), nullptr));
}

/// Null if the driver creates no more.
std::unique_ptr<FoldInstance> takeInstance(KernelState &state, StandIn &standIn) {
  if (std::scoped_lock lock(state.guard); !standIn.idle.empty()) {
    std::unique_ptr<FoldInstance> instance = std::move(standIn.idle.back());
    standIn.idle.pop_back();
    return instance;
  }
  Owned<cl_kernel> kernel = kernelOf(*standIn.fold);
  return kernel ? std::make_unique<FoldInstance>(std::move(kernel)) : nullptr;
}

bool isProfiled(cl_command_queue queue) {
  return valueOf<cl_command_queue_properties>(next.clGetCommandQueueInfo, queue,
                                              CL_QUEUE_PROPERTIES) &
         CL_QUEUE_PROFILING_ENABLE;
}

Outcome followPlan(const Launch &launch, const KernelState &state, const Fold &fold,
                   cl_kernel kernel, uint64_t mostItems) {
  std::vector<size_t> spilledBytes;
  spilledBytes.reserve(fold.plan.spilledArguments.size());
  for (unsigned index : fold.plan.spilledArguments)
    spilledBytes.push_back(sizeOfLocal(state.arguments, index));
  // The fold may require another size than the original does.
  std::array<size_t, dimensionCount> local = arrayOf(launch.groupSize().value_or(Size()));
  cl_event first = nullptr;
  int hasBegun = 0;
  clfold_call call = launch.asCall();
  call.kernel = kernel;
  call.local = local.data();
  call.first_event = launch.event && isProfiled(launch.queue) ? &first : nullptr;
  call.spilled_bytes = spilledBytes.data();
  call.group_limit = mostItems;
  call.has_begun = &hasBegun;
  PlanForLauncher plan(fold.plan);
  clfold_scratch *none = nullptr;
  cl_int status = fold.scratch ? fold.scratch->launch(*plan.get(), call)
                               : clfold_launch(plan.get(), &call, &none);
  if (first)
    joinEvents(first, *launch.event);
  return {status, hasBegun != 0};
}

/// For a plan without batches.
cl_int recordFold(const Launch &launch, const KernelState &state,
                  const std::shared_ptr<const Fold> &fold, uint64_t mostItems) {
  FoldInstance instance{kernelOf(*fold)};
  if (!instance.kernel)
    return CL_OUT_OF_HOST_MEMORY;
  std::array<size_t, dimensionCount> local = arrayOf(launch.groupSize().value_or(Size()));
  clfold_call call = launch.asCall();
  call.kernel = instance.kernel.get();
  call.local = local.data();
  call.group_limit = mostItems;
  clfold_grid grid{};
  cl_int status = passArguments(state, *fold, instance);
  if (status == CL_SUCCESS)
    status = clfold_lay_out(PlanForLauncher(fold->plan).get(), &call, &grid);
  for (const HiddenArgument &hidden : fold->plan.hiddenArguments())
    if (status == CL_SUCCESS)
      status = clfold_set_extents(call.kernel, hidden.index,
                                  hidden.role == HiddenArgument::Role::LocalSize ? grid.logical
                                                                                 : grid.edge);
  std::array<size_t, dimensionCount> global{};
  std::ranges::transform(grid.groups, grid.physical, global.begin(), std::multiplies());
  if (status == CL_SUCCESS)
    status = launch.enqueueAs(call.kernel, global.data(), grid.physical);
  if (status == CL_SUCCESS)
    launch.recording->fold = {fold, std::move(instance.kernel)};
  return status;
}

} // namespace

StandIn *standInFor(KernelState &state, const std::shared_ptr<const Fold> &fold,
                    cl_device_id device) {
  std::pair key(fold.get(), device);
  if (std::scoped_lock lock(state.guard); state.standIns.contains(key))
    return state.standIns[key].get();
  auto made = std::make_unique<StandIn>(fold, device, fold->plan);
  if (fold->plan.isPlain()) {
    made->shared.kernel = kernelOf(*fold);
    if (!made->shared.kernel)
      return nullptr;
  }
  std::scoped_lock lock(state.guard);
  return state.standIns.try_emplace(key, std::move(made)).first->second.get();
}

cl_int passArguments(const KernelState &state, const Fold &fold, FoldInstance &instance) {
  if (!fold.hasRoomFor(state.arguments))
    return CL_OUT_OF_RESOURCES;
  uint64_t stamp = instance.stamp;
  cl_kernel kernel = instance.kernel.get();
  for (cl_uint index = 0; index < state.arguments.size(); ++index) {
    const KernelArgument &argument = state.arguments[index];
    if (argument.stamp <= stamp ||
        (argument.isNull && std::ranges::count(fold.plan.spilledArguments, index)))
      continue;
    if (cl_int status =
            argument.setPointer
                ? argument.setPointer(kernel, index, argument.pointer)
                : next.clSetKernelArg(kernel, index, argument.size,
                                      argument.isNull ? nullptr : argument.bytes.data()))
      return status;
  }
  for (const auto &[name, info] : state.executionInfo)
    if (cl_int status = info.stamp <= stamp ? CL_SUCCESS
                                            : info.set(kernel, name, info.size,
                                                       info.isNull ? nullptr : info.bytes.data()))
      return status;
  instance.stamp.store(state.clock, std::memory_order_release);
  return CL_SUCCESS;
}

Outcome enqueueStandIn(const Launch &launch, KernelState &state, StandIn &standIn,
                       uint64_t mostItems) {
  mostItems = std::min(mostItems, standIn.fold->groupItems);
  if (launch.recording)
    return {recordFold(launch, state, standIn.fold, mostItems)};
  if (standIn.plan.isPlain())
    return {enqueuePlain(launch, state, standIn)};
  std::unique_ptr<FoldInstance> instance = takeInstance(state, standIn);
  if (!instance)
    return {CL_OUT_OF_HOST_MEMORY};
  Outcome outcome{passArguments(state, *standIn.fold, *instance)};
  if (outcome.status == CL_SUCCESS)
    outcome = followPlan(launch, state, *standIn.fold, instance->kernel.get(), mostItems);
  std::scoped_lock lock(state.guard);
  standIn.idle.push_back(std::move(instance));
  return outcome;
}

} // namespace clfold::layer
