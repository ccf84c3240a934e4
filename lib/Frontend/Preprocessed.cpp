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

std::span<const Directive> Preprocessed::directivesInside(TokenRange range) const {
  if (range.empty())
    return {};
  auto [first, last] = directivesBefore({range.begin + 1, range.end});
  return std::span(directives).subspan(first, last - first);
}

std::span<const Directive> Preprocessed::directivesInGap(TokenIndex token) const {
  return std::ranges::equal_range(directives, token, {}, &Directive::before);
}

std::span<const MacroUse> Preprocessed::usesBefore(TokenRange range) const {
  return {std::ranges::lower_bound(uses, range.begin, {}, &MacroUse::before),
          std::ranges::lower_bound(uses, range.end, {}, &MacroUse::before)};
}

} // namespace clfold
