// From the launch that the user asks for to the one that the driver gets.
//
// Whatever launches a folded kernel, or says how to, asks the plan: the generated header, the
// manifest, the layer, `report`, and the worker, through which `verify` and `tune` launch.
#pragma once

#include "clfold/Geometry/IndexSpace.h"
#include "clfold/Geometry/PhysicalSize.h"

#include <limits>

namespace clfold {

/// What one call of clEnqueueNDRangeKernel gets in place of the user's sizes. The offset, the
/// arguments and the number of dimensions stay. `Number` is size_t, or else uint64_t.
template <class Number> struct PhysicalLaunch {
  std::array<Number, dimensionCount> globalSize{};
  std::array<Number, dimensionCount> localSize{};
};

/// Runs as many groups as the user asked for, at the physical size.
struct LaunchPlan {
  Size logical;
  Size physical;

  static LaunchPlan of(const Mapping &mapping) { return {mapping.logical, mapping.physical}; }

  /// Why a launch cannot run.
  enum class Misfit : uint8_t {
    None,
    TooFewDimensions, ///< Either size has more than the launch.
    PartialGroup,     ///< The global size is not a multiple of the logical size.
    Overflow,
  };

  /// Fills `launch` for the user's `globalSize`, which has 1 to 3 `dimensions`. The layer calls
  /// this for every launch, so it allocates nothing.
  template <class Number>
  Misfit place(unsigned dimensions, const Number *globalSize,
               PhysicalLaunch<Number> &launch) const {
    if (dimensions < logical.dimensions() || dimensions < physical.dimensions())
      return Misfit::TooFewDimensions;
    for (unsigned d = 0; d < dimensions; ++d) {
      if (globalSize[d] % logical[d])
        return Misfit::PartialGroup;
      if (physical[d] > logical[d] &&
          globalSize[d] / logical[d] > std::numeric_limits<Number>::max() / physical[d])
        return Misfit::Overflow;
      launch.globalSize[d] = scale<uint64_t>(globalSize[d], logical[d], physical[d]);
      launch.localSize[d] = physical[d];
    }
    return Misfit::None;
  }

  /// The same for an index space, whose own local size is ignored. Throws a LaunchError for a
  /// misfit.
  Geometry place(const Geometry &asked) const;

  /// The physical global size of one dimension as an expression of C, for generated hosts. Each
  /// operand is a name or an array's element.
  static std::string scaleInC(std::string global, std::string logical, std::string physical);

private:
  template <class Operand>
  static Operand scale(const Operand &global, const Operand &logical, const Operand &physical) {
    return global / logical * physical;
  }
};

/// What runs if a kernel with this `reqd_work_group_size` is launched as `asked`. Without a local
/// size in `asked`, the kernel is taken to be unfolded. Throws a LaunchError for a misfit.
Geometry atRequiredSize(const Geometry &asked, const Extents &required);

} // namespace clfold
