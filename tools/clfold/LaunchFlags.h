// The options that say what to launch and where, which `verify` and `tune` share.
#pragma once

#include "Settings.h"
#include "clfold/Verify/LaunchOptions.h"

namespace clfold {

/// The part of `--help` that lists these options, with the fold's and the build's.
extern const char *const launchHelp;

void addLaunchOptions(Options &options, LaunchOptions &to, Settings &settings);

} // namespace clfold
