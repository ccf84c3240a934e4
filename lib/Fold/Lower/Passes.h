// The passes over the statement tree, in the order in which they run.
#pragma once

#include "IR/Tree.h"

namespace clfold {

/// Removes the statements of removable variables that nothing reads.
void removeUnreadVariables(Function &function);

/// Afterwards labels stand only in sealed blocks, and at the top of blocks that hold a barrier and
/// jump only forward to them. Every other jump leaves a statement that encloses it.
void resolveGotos(Function &function);

/// Gives each loop its own counter where several loops reuse one variable.
void localiseCounters(Function &function);

/// Decides which variables are uniform, which statements run for each item, and which conditions
/// and jumps differ between items. Changes nothing else. With `jam`, uniform loops over local
/// memory stay outside the item loops.
void classifyStatements(Function &function, bool jam);

/// Wraps the per-item statements in item loops. Afterwards all control flow outside those is
/// uniform: divergence has become flags and votes. Returns the keyword of each loop that does
/// without a vote only because its header bounds it.
std::vector<TokenIndex> splitAtBarriers(Function &function);

/// Gives every variable its storage, and moves declarations to match.
void placeVariables(Function &function);

/// Turns each Initialise into plain assignments.
void lowerInitialisers(Function &function);

/// Puts a barrier between an item loop and any branch around barriers that follows it.
void isolateGroupBranches(Function &function);

/// Adds what PoCL, and no other driver, needs beside those barriers to compile the group's
/// branches.
void addSeams(Function &function, const std::function<bool(std::string_view)> &isMacro);

/// Turns item loops into plain loops, of which those with at most `unroll` trips are unrolled.
void shapeItemLoops(Function &function, std::optional<uint64_t> unroll);

struct NameRules {
  std::function<bool(std::string_view)> isMacro;
  std::function<bool(std::string_view)> isFileScopeName;
  std::function<bool(std::string_view)> isWordElsewhere; ///< In a branch that was not taken.
};

/// Renames variables until every name means what it should. Returns a parameter that hides a
/// name which the body needs, since parameters keep their names, or null.
const Variable *resolveNames(Function &function, const NameRules &rules);

/// The function's body as tokens and lines.
Code print(const Function &function, const NameRules &rules);

} // namespace clfold
