// `clfold run --profile`: the program runs here as it would on another device.
#pragma once

#include "clfold/Run/RunOptions.h"
#include "clfold/Target/Profile.h"

namespace clfold {

/// Lowers the pretended limits to the profile's, and has the folds made for it.
void pretendToBe(Profile profile, RunOptions &options);

} // namespace clfold
