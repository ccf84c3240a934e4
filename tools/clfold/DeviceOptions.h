// The options that name a device to fold for: a live one, or a profile.
#pragma once

#include "Options.h"
#include "clfold/Profile/Profile.h"
#include "clfold/Verify/FoldSetup.h"

namespace clfold {

/// The part of `--help` that lists these options.
extern const char *const deviceHelp;

void addDeviceOptions(Options &options, FoldSetup &setup);

} // namespace clfold
