// The names of the functions that clfold adds to a program.
#pragma once

#include <string_view>

namespace clfold {

/// Begins the name of each function that rewritten code calls to count bits.
inline constexpr std::string_view helperPrefix = "clfold_popcount_";

} // namespace clfold
