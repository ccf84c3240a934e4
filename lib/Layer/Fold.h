// A kernel as clfold has rewritten it and the driver has built it, and the launches that it serves.
#pragma once

#include "Contexts.h"
#include "KernelArgument.h"
#include "clfold/Geometry/LaunchPlan.h"

namespace clfold::layer {

class Scratch;

/// What sets a launch apart from others of its kernel.
struct Demand {
  cl_device_id device = nullptr;
  Size logical;
  bool isRagged = false;
  bool needsBatches = false;
  bool lacksLocalMemory = false;
  bool mustFold = false; ///< For its sub-groups, lockstep or collectives, even if it fits.

  auto operator<=>(const Demand &) const = default;
};

/// The least that the device must allow.
inline Size physicalSizeOf(const LaunchPlan &plan, const Size &logical) {
  using enum LaunchPlan::GroupSize;
  return plan.grouping == Folded ? plan.physical : plan.grouping == AsLaunched ? logical : Size();
}

struct Fold {
  std::string refusal;
  bool isTransient = false;  ///< The refusal may not hold next time.
  uint64_t unbuiltItems = 0; ///< If the driver has refused to build it: the size that it requires.

  Owned<cl_program> program; ///< Null if it was refused.
  std::unique_ptr<HiddenReference> reference;
  std::shared_ptr<Scratch> scratch;
  std::string name;
  std::string summary;
  LaunchPlan plan;
  uint64_t groupItems = 0; ///< What the driver allows it.
  uint64_t driversWidth =
      0; ///< If not 0, it serves only launches for which the driver has told that.

  std::vector<unsigned> keptArguments; ///< The local ones that are not spilled.
  uint64_t ownLocalBytes = 0;          ///< All that it takes beside those.
  uint64_t localLimit = UINT64_MAX;

  Size physicalSizeFor(const Size &logical) const { return physicalSizeOf(plan, logical); }

  uint64_t localBytesWith(const KernelArguments &arguments) const {
    uint64_t bytes = ownLocalBytes;
    for (unsigned index : keptArguments)
      bytes += sizeOfLocal(arguments, index);
    return bytes;
  }

  bool hasRoomFor(const KernelArguments &arguments) const {
    return localBytesWith(arguments) <= localLimit;
  }
};

} // namespace clfold::layer
