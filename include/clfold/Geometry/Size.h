// Work-group sizes and the limits that a device puts on them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clfold {

inline constexpr unsigned dimensionCount = 3;

/// The most work-items that clfold accepts in one group, logical or physical.
inline constexpr uint64_t maxGroupItems = uint64_t{1} << 24;

/// The extents of a work-group. Dimensions that a launch does not use are 1.
struct Size {
  std::array<uint64_t, dimensionCount> extents{1, 1, 1};

  uint64_t operator[](unsigned dimension) const { return extents[dimension]; }
  uint64_t &operator[](unsigned dimension) { return extents[dimension]; }
  auto operator<=>(const Size &) const = default;

  uint64_t items() const { return extents[0] * extents[1] * extents[2]; }

  /// How many extents there are without trailing ones; at least one.
  unsigned dimensions() const { return extents[2] > 1 ? 3 : extents[1] > 1 ? 2 : 1; }

  /// The extents without trailing ones, as in "500" or "32x8".
  std::string str(std::string_view separator = "x") const;
};

/// Reads a positive decimal number no greater than `most`.
std::optional<uint64_t> parseCount(std::string_view text, uint64_t most);

/// Reads "X[,Y[,Z]]". Each extent fits 32 bits; their product is not checked.
std::optional<Size> parseSize(std::string_view text);

/// Whether the group holds at most `maxGroupItems`.
bool isReasonable(const Size &size);

struct Limits {
  std::optional<uint64_t> groupItems; ///< CL_DEVICE_MAX_WORK_GROUP_SIZE
  std::optional<Size> extents;        ///< CL_DEVICE_MAX_WORK_ITEM_SIZES
  std::optional<uint64_t> localBytes; ///< CL_DEVICE_LOCAL_MEM_SIZE

  bool limitsSize() const { return groupItems || extents; }
  bool allows(const Size &size) const;
};

} // namespace clfold
