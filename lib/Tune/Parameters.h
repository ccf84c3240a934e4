// Tuning parameters: their values, the first of those, and whether the source heeds them.
#pragma once

#include "Formula.h"
#include "clfold/Tune/Problem.h"

namespace clfold {

/// Reads --param NAME=LIST. Throws a UsageError.
TuningParameter readParameter(const std::string &name, const std::string &list);

/// The values of a list such as `[2**i for i in range(5)]`, each once.
std::vector<std::string> valuesOf(const Formula &list);

/// Throws a UsageError unless each value can define a macro of that name.
void checkParameter(const TuningParameter &parameter, const std::string &origin);

void nameParameters(ExpressionNames &names, const std::vector<TuningParameter> &parameters);

/// A restriction that cannot be evaluated, as when it divides by zero, does not hold.
bool holds(const Expression &restriction, const MacroChoice &choice);

/// Moves the earliest values that the restrictions allow to the front. Returns false if none do.
bool startWithAllowedValues(std::vector<TuningParameter> &parameters,
                            const std::vector<Expression> &restrictions);

/// As in "TILE=16, WAY=2".
std::string describeChoice(const std::vector<TuningParameter> &parameters,
                           const MacroChoice &choice);

/// The names of those that `text` mentions.
std::vector<std::string> parametersIn(const std::string &text,
                                      const std::vector<TuningParameter> &parameters);

/// An error for each parameter that the subject's source defines itself, or that has no effect on
/// it or on the `launch`, which is all the text that describes that.
Diagnostics findIdleParameters(const Subject &subject,
                               const std::vector<TuningParameter> &parameters,
                               const std::string &launch);

} // namespace clfold
