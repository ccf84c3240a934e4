#include "clfold/Geometry/LaunchPlan.h"

#include "clfold/Support/Error.h"

namespace clfold {
namespace {

/// An operand that writes down what is done to it. It adds no brackets, which is right for a chain
/// of these two operators.
struct Text {
  std::string code;

  Text operator/(const Text &other) const { return {code + " / " + other.code}; }
  Text operator*(const Text &other) const { return {code + " * " + other.code}; }
};

} // namespace

Geometry LaunchPlan::place(const Geometry &asked) const {
  // This words the misfits that are the logical size's.
  Geometry placed = asked.withLocalSize(extentsOf(logical));
  unsigned dimensions = placed.globalSize.size();
  PhysicalLaunch<uint64_t> launch;
  Misfit misfit = place(dimensions, placed.globalSize.data(), launch);
  std::string groups = "groups of " + formatExtents(extentsOf(physical));
  if (misfit == Misfit::Overflow)
    throw LaunchError("the global size overflows with " + groups);
  if (misfit != Misfit::None)
    throw LaunchError("the kernel requires " + groups + ", but the launch has no dimension " +
                      std::to_string(physical[dimensions] != 1 ? dimensions : dimensions + 1));
  placed.globalSize.assign(launch.globalSize.begin(), launch.globalSize.begin() + dimensions);
  placed.localSize.assign(launch.localSize.begin(), launch.localSize.begin() + dimensions);
  return placed;
}

std::string LaunchPlan::scaleInC(std::string global, std::string logical, std::string physical) {
  return scale<Text>({std::move(global)}, {std::move(logical)}, {std::move(physical)}).code;
}

Geometry atRequiredSize(const Geometry &asked, const Extents &required) {
  const Extents &logical = asked.localSize.empty() ? required : asked.localSize;
  return LaunchPlan{sizeOf(logical), sizeOf(required)}.place(asked);
}

} // namespace clfold
