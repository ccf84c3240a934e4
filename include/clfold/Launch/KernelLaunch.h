// One launch of one kernel, with all of its data in memory.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace clfold {

/// A launch that cannot be read or run. The message is for the user, and names the cause.
class LaunchError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Binary data as the device sees it. Numbers are little-endian.
using Bytes = std::string;

/// The most bytes in one argument: above any real one, and far from overflowing.
inline constexpr uint64_t maxArgumentBytes = uint64_t{1} << 36;

/// One number for each dimension of a launch.
using Extents = std::vector<uint64_t>;

/// Writes extents as in "500" or "32x8".
std::string formatExtents(const Extents &extents);

/// The index space of a launch. All three have `work_dim` elements.
struct Geometry {
  Extents globalSize; ///< A multiple of `localSize`.
  Extents localSize;
  Extents globalOffset;

  bool operator==(const Geometry &) const = default;

  /// The same number of groups at a kernel's `reqd_work_group_size`, which has three extents.
  /// Throws if that size needs more dimensions than the launch has.
  Geometry withGroupSize(const Extents &required) const;
};

struct Argument {
  enum class Kind { Value, Buffer, Local };

  Kind kind = Kind::Value;
  std::string name;        ///< Optional. If given, it must be the kernel parameter's name.
  Bytes data;              ///< A value, or what a buffer holds before the launch.
  uint64_t localBytes = 0; ///< The size of a `__local` argument.
};

struct KernelLaunch {
  std::string kernel;
  Geometry geometry; ///< Logical: what the original kernel is launched with.
  std::vector<Argument> arguments;
};

} // namespace clfold
