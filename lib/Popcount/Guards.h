// Finds the conditions that keep an input from reaching a near miss.
#pragma once

#include "Prover.h"

namespace clfold {

/// Whether a test around the candidate, or an early exit before it, turns the failing input away.
/// It does not look for assignments in between, so it can decide on a warning but not on a rewrite.
bool isGuardedAgainst(const Setting &setting, const clang::FunctionDecl &function,
                      const Candidate &candidate, const Counterexample &miss);

} // namespace clfold
