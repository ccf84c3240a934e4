// Launches a fold in place of the program's kernel.
#pragma once

#include "Launch.h"

namespace clfold::layer {

/// Null if the driver creates no kernel of the fold.
StandIn *standInFor(KernelState &state, const std::shared_ptr<const Fold> &fold,
                    cl_device_id device);

/// Answers CL_OUT_OF_RESOURCES if the arguments that stay local have outgrown the fold.
cl_int passArguments(const KernelState &state, const Fold &fold, FoldInstance &instance);

/// For a plain plan. Its launches differ in no argument, so all threads use one instance.
[[gnu::always_inline]] inline cl_int enqueuePlain(const Launch &launch, KernelState &state,
                                                  StandIn &standIn) {
  PhysicalLaunch<size_t> placed;
  if (standIn.plan.place(launch.dimensions, launch.global, placed) != LaunchPlan::Misfit::None)
    return CL_INVALID_WORK_GROUP_SIZE;
  if (standIn.shared.stamp.load(std::memory_order_acquire) != state.clock) [[unlikely]]
    if (std::scoped_lock lock(state.guard);
        cl_int status = passArguments(state, *standIn.fold, standIn.shared))
      return status;
  return launch.enqueueAs(standIn.shared.kernel.get(), placed.globalSize.data(),
                          placed.localSize.data());
}

/// For any plan. One that is free to choose its groups keeps them to `mostItems`.
Outcome enqueueStandIn(const Launch &launch, KernelState &state, StandIn &standIn,
                       uint64_t mostItems);

} // namespace clfold::layer
