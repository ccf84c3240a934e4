#include "clfold/Frontend/Preprocessed.h"

#include <algorithm>

namespace clfold {

MacroIndex Preprocessed::macroAt(std::string_view name, TokenIndex token) const {
  auto found = history.find(name);
  if (found == history.end())
    return noIndex;
  auto later = std::ranges::partition_point(
      found->second, [&](const auto &change) { return change.first <= token; });
  return later == found->second.begin() ? noIndex : std::prev(later)->second;
}

std::pair<uint32_t, uint32_t> Preprocessed::directivesBefore(TokenRange range) const {
  auto firstFrom = [&](TokenIndex token) -> uint32_t {
    return std::ranges::lower_bound(directives, token, {}, &Directive::before) - directives.begin();
  };
  return {firstFrom(range.begin), firstFrom(range.end)};
}

} // namespace clfold
