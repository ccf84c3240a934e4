// What is the same for every item of a group, and may therefore run once for each lane.
#pragma once

#include "IR/Tree.h"
#include "clfold/Target/Traits.h"

namespace clfold {

struct Program;

/// Whether every item that runs the expression gets the same value from it, and no item needs it
/// for an effect on memory. Variables count as `classifyStatements` has marked them.
bool isUniform(const Expr &expression);

/// Expects a structured tree. Leaves variables marked as uniform or not, statements as running for
/// each item or once, and conditions and jumps as divergent or not. Changes nothing else. With
/// `jam`, uniform loops over local memory stay outside the item loops.
void classifyStatements(Function &function, bool jam, const Traits &traits);

/// Expects loops with their own counters. Leaves `isBounded` set on those that seem to end soon.
void markBoundedLoops(Program &program, Function &function);

} // namespace clfold
