// The helpers that inlining and cloning have left without a caller.
#pragma once

#include "clfold/Rewrite/Output.h"

namespace clfold {

/// The definitions and prototypes that the output can do without, in any build that its pins allow.
/// A helper stays if another unit could call it, if any text that stays could come to name it, or
/// if only pasting a header could take it out.
std::vector<TokenRange> findDeadHelpers(Program &program, const Draft &draft,
                                        const std::vector<Replacement> &replacements,
                                        const Pins &pins);

} // namespace clfold
