// Sizes and values of --arg that are expressions. All throw a UsageError.
#pragma once

#include "Formula.h"
#include "clfold/Tune/Problem.h"

namespace clfold {

/// Splits `X[,Y[,Z]]`. An empty text has no extents.
Formulas extentFormulas(std::string_view text, const std::string &option);

Extents evaluateExtents(const Formulas &extents, const ExpressionNames &names,
                        const MacroChoice &choice, int64_t least = 1);

/// Takes the `KERNEL=` from the front of a local size, if there is one.
std::string takeKernelName(std::string &size);

/// The value of --arg for `parameter`, with a number in place of a scalar or a count that is an
/// expression.
std::string evaluateArgument(const Parameter &parameter, const std::string &value,
                             const ExpressionNames &names, const MacroChoice &choice);

} // namespace clfold
