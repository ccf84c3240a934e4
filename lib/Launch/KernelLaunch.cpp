#include "clfold/Launch/KernelLaunch.h"

#include <limits>

namespace clfold {

std::string formatExtents(const Extents &extents) {
  std::string text;
  for (uint64_t extent : extents) {
    if (!text.empty())
      text += 'x';
    text += std::to_string(extent);
  }
  return text;
}

Geometry Geometry::withGroupSize(const Extents &required) const {
  Geometry result = *this;
  for (size_t dimension = 0; dimension < required.size(); ++dimension) {
    if (dimension >= localSize.size()) {
      if (required[dimension] != 1)
        throw LaunchError("the kernel requires groups of " + formatExtents(required) +
                          ", but the launch has no dimension " + std::to_string(dimension));
      continue;
    }
    uint64_t groups = globalSize[dimension] / localSize[dimension];
    if (required[dimension] > std::numeric_limits<uint64_t>::max() / groups)
      throw LaunchError("the global size overflows with groups of " + formatExtents(required));
    result.localSize[dimension] = required[dimension];
    result.globalSize[dimension] = groups * required[dimension];
  }
  return result;
}

} // namespace clfold
