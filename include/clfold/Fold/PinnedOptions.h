// Outputs that carry some of their -D themselves.
#pragma once

#include "clfold/Frontend/BuildOptions.h"

namespace clfold {

/// Makes a fold's `output` define each macro in `names` as `build` does, and stop a build that has
/// another value. Throws a UsageError if `build` does not define one.
std::string pinOptions(std::string output, const BuildOptions &build,
                       std::span<const std::string> names);

} // namespace clfold
