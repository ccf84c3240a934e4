#include "clfold/Geometry/Size.h"

#include <charconv>

namespace clfold {

std::string Size::str(std::string_view separator) const {
  std::string text = std::to_string(extents[0]);
  for (unsigned d = 1; d < dimensions(); ++d)
    text.append(separator).append(std::to_string(extents[d]));
  return text;
}

std::optional<uint64_t> parseCount(std::string_view text, uint64_t most) {
  uint64_t value = 0;
  auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end() || value == 0 || value > most)
    return std::nullopt;
  return value;
}

std::optional<Size> parseSize(std::string_view text) {
  Size size;
  for (unsigned d = 0; d < dimensionCount; ++d) {
    size_t comma = text.find(',');
    std::optional<uint64_t> extent = parseCount(text.substr(0, comma), UINT32_MAX);
    if (!extent)
      return std::nullopt;
    size[d] = *extent;
    if (comma == std::string_view::npos)
      return size;
    text.remove_prefix(comma + 1);
  }
  return std::nullopt;
}

bool isReasonable(const Size &size) {
  uint64_t items = 1;
  for (uint64_t extent : size.extents) {
    if (extent == 0 || extent > maxGroupItems / items)
      return false;
    items *= extent;
  }
  return true;
}

bool Limits::allows(const Size &size) const {
  if (groupItems && size.items() > *groupItems)
    return false;
  for (unsigned d = 0; extents && d < dimensionCount; ++d)
    if (size[d] > (*extents)[d])
      return false;
  return true;
}

} // namespace clfold
