#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// There is always one more part than there are separators.
inline std::vector<std::string> splitAt(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

} // namespace clfold
