// The work of `clfold folds`.
#pragma once

#include "clfold/LayerService/LayerService.h"

namespace clfold {

/// Adds the answers that the file has recorded as missing, with `flags` for the folds if there are
/// any, and lists what it holds. Returns false if a launch or a build is left without a repair.
/// Throws a LaunchError.
bool completeFolds(const std::string &path, const std::string &flags, const FlagReader &readFlags);

} // namespace clfold
