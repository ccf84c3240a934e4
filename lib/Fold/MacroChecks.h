// The lines that stop a build in which a macro has another value than the fold saw.
#pragma once

#include "clfold/Fold/Fold.h"
#include "clfold/Rewrite/Pins.h"

namespace clfold {

/// They must stand above the program, where only the build's options have defined macros.
std::string writeMacroChecks(const FoldOptions &options, const PinnedMacros &pinned);

/// Whether the macro came from the device, and so needs no option there.
bool isDevicesOwn(const MacroOption &macro, const FoldOptions &options);

} // namespace clfold
