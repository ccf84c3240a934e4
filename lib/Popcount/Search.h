// Chooses what to try in one function: runs of statements, the longest first, and then expressions.
#pragma once

#include "Marks.h"
#include "Rewrites.h"

namespace clfold {

/// Returns whether it found a count, or a near miss.
bool searchFunction(const ParsedUnit &unit, const clang::FunctionDecl &function,
                    const FunctionFacts &facts, const MarkedFunction &marks,
                    const CountSearch &options, const FunctionSet &settled, Rewrites &rewrites);

} // namespace clfold
