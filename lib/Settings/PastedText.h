// Options as they come from a web page or a word processor, or from quotes that hold too much.
#pragma once

#include <span>
#include <string>

namespace clfold {

/// Outside quotes, Unicode's other spaces become plain ones, and those without width go.
std::string withPlainSpaces(std::string_view text);

/// Throws a UsageError if the build option `words` holds another, which would have no effect.
void checkIsOneOption(std::span<const std::string> words);

} // namespace clfold
