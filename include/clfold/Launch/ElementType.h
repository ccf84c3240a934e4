// OpenCL C's scalar and vector types, and the contents of buffers made of them.
#pragma once

#include "clfold/Support/Bytes.h"
#include "clfold/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace clfold {

/// The most bytes in one argument: above any real one, and far from overflowing.
inline constexpr uint64_t maxArgumentBytes = uint64_t{1} << 36;

struct ElementType {
  enum class Kind { Signed, Unsigned, Float };

  Kind kind = Kind::Unsigned;
  unsigned scalarBytes = 1;
  unsigned width = 1;

  bool operator==(const ElementType &) const = default;

  /// A vector of three takes the room of four.
  unsigned storedWidth() const { return width == 3 ? 4 : width; }
  uint64_t bytes() const { return uint64_t{scalarBytes} * storedWidth(); }
};

/// Reads a name such as "uint" or "float4".
std::optional<ElementType> parseElementType(std::string_view name);

/// The inverse of `parseElementType`.
std::string typeName(ElementType type);

/// The bits of the half, float or double that is nearest to `value`.
uint64_t floatBits(double value, unsigned scalarBytes);

/// Appends the low `scalarBytes` bytes of `bits`.
void appendScalar(Bytes &data, uint64_t bits, unsigned scalarBytes);

/// `count` elements whose scalars are 0, 1, 2, ... in memory order. Integers wrap.
Bytes iotaElements(ElementType type, uint64_t count);

/// `count` elements that are the same on every machine for one seed.
/// Integers cover their whole range, and floats lie between -1 and 1.
Bytes randomElements(ElementType type, uint64_t count, uint64_t seed);

} // namespace clfold
