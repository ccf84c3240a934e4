// What surveys, substitutes and folds all need to know of a program's kernels.
#pragma once

#include "clfold/Analysis/Kernels.h"
#include "clfold/Analysis/Signature.h"

namespace clfold {

/// As the layer prints them.
std::string oneLine(const Diagnostic &diagnostic);
std::string firstError(const Diagnostics &diagnostics);

/// How the layer is told a parameter's kind.
char letterFor(const Parameter &parameter);
std::string lettersFor(const Signature &signature);

/// The folded kernel lives in a program of its own, which has its own copy of program-scope
/// variables. Returns the refusal for that, or nothing.
std::string stateOf(ProgramFacts &facts, const Kernel &kernel);

uint64_t declaredLocalBytes(const ParsedUnit &unit, ProgramFacts &facts, const Kernel &kernel);

/// Whether --sub-group-size could change what the driver builds.
bool concernsSubGroups(const ParsedUnit &unit, ProgramFacts &facts);

/// A kernel that clfold folded before is launched at its physical size, which is now the logical
/// one.
void forgetEarlierFolds(std::string &text);

} // namespace clfold
