#include "clfold/Launch/ElementType.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clfold {
namespace {

using Kind = ElementType::Kind;

struct ScalarName {
  std::string_view name;
  Kind kind;
  unsigned bytes;
};

constexpr ScalarName scalarNames[] = {
    {"char", Kind::Signed, 1},     {"uchar", Kind::Unsigned, 1}, {"short", Kind::Signed, 2},
    {"ushort", Kind::Unsigned, 2}, {"int", Kind::Signed, 4},     {"uint", Kind::Unsigned, 4},
    {"long", Kind::Signed, 8},     {"ulong", Kind::Unsigned, 8}, {"half", Kind::Float, 2},
    {"float", Kind::Float, 4},     {"double", Kind::Float, 8}};

uint64_t halfBits(double value) {
  constexpr uint64_t infinity = 0x7c00;
  uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  double magnitude = std::fabs(value);
  if (magnitude >= 65520)
    return sign | infinity;
  int exponent = magnitude == 0 ? -14 : std::max(std::ilogb(magnitude), -14);
  // The significand's leading one, and any carry from rounding, add into the exponent field.
  auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

/// SplitMix64. The standard library's distributions differ between implementations.
uint64_t nextRandom(uint64_t &state) {
  state += 0x9e3779b97f4a7c15;
  uint64_t bits = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

template <typename BitsAt> Bytes makeElements(ElementType type, uint64_t count, BitsAt bitsAt) {
  Bytes data;
  data.reserve(count * type.bytes());
  for (uint64_t index = 0; index < count * type.storedWidth(); ++index)
    appendScalar(data, bitsAt(index), type.scalarBytes);
  return data;
}

} // namespace

std::optional<ElementType> parseElementType(std::string_view name) {
  for (const ScalarName &scalar : scalarNames) {
    if (!name.starts_with(scalar.name))
      continue;
    for (unsigned width : {1, 2, 3, 4, 8, 16})
      if (name.substr(scalar.name.size()) == (width == 1 ? "" : std::to_string(width)))
        return ElementType{scalar.kind, scalar.bytes, width};
  }
  return std::nullopt;
}

std::string typeName(ElementType type) {
  for (const ScalarName &scalar : scalarNames)
    if (scalar.kind == type.kind && scalar.bytes == type.scalarBytes)
      return std::string(scalar.name) + (type.width == 1 ? "" : std::to_string(type.width));
  throw LaunchError("OpenCL C has no such scalar of " + std::to_string(type.scalarBytes) +
                    " bytes");
}

uint64_t floatBits(double value, unsigned scalarBytes) {
  if (scalarBytes == 2)
    return halfBits(value);
  if (scalarBytes == 4)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

void appendScalar(Bytes &data, uint64_t bits, unsigned scalarBytes) {
  for (unsigned byte = 0; byte < scalarBytes; ++byte)
    data.push_back(static_cast<char>(bits >> (8 * byte)));
}

Bytes iotaElements(ElementType type, uint64_t count) {
  return makeElements(type, count, [&](uint64_t index) {
    if (type.kind != Kind::Float)
      return index;
    return floatBits(static_cast<double>(index), type.scalarBytes);
  });
}

Bytes randomElements(ElementType type, uint64_t count, uint64_t seed) {
  return makeElements(type, count, [&](uint64_t) {
    uint64_t bits = nextRandom(seed);
    if (type.kind != Kind::Float)
      return bits;
    return floatBits(static_cast<double>(bits >> 11) * 0x1p-52 - 1, type.scalarBytes);
  });
}

} // namespace clfold
