// What a fold rests on: the assumptions that its passes noted, and the functions that it reached.
#pragma once

#include "clfold/Rewrite/Pins.h"

namespace clfold {

/// `folded` have new bodies; `resized` have only been given a size. The edits must have been
/// spelled, since that decides which macros stay by name.
void pinFold(Pinner &pinner, Program &program, const std::vector<const Kernel *> &folded,
             const std::vector<const Kernel *> &resized);

} // namespace clfold
