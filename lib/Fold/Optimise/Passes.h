// The passes that make a tree faster or easier to read. Each may be left out, and none changes the
// tree's stage or pins anything.
#pragma once

#include "IR/Tree.h"
#include "clfold/Target/Traits.h"

namespace clfold {

struct Program;

/// Expects any tree. Leaves no statement of a removable variable that nothing reads.
void removeUnreadVariables(Function &function);

/// Expects a structured tree. Leaves no temporary that only hands its value to another variable.
void mergeCopies(Program &program, Function &function);

/// Expects a structured tree. Leaves a size that became a constant cast to size_t only where its
/// type can matter, and in brackets only beside an operator.
void dropSizeCasts(Program &program, Function &function);

/// Expects bounded loops to be marked, and no classification. Leaves a loop around barriers that
/// counts from each item's id running on one counter for the group, where none can wrap round.
void shareStridedLoops(Program &program, Function &function, const Traits &traits);

/// Expects placed variables. Leaves no barrier next to one that orders as much.
void dropAdjacentBarriers(Program &program, Function &function);

/// Expects a structured tree. Leaves no local variable that nothing reads, and a private variable
/// for each small one of which every item uses only its own part. For a lone lane on PoCL, other
/// arrays are only declared as private.
void shrinkLocalMemory(Program &program, Function &function, const Traits &traits);

/// Expects a structured tree. Leaves out the barriers across which no item can meet what another
/// touches, and near which nothing is atomic, volatile or a fence.
void fuseRegions(Program &program, Function &function);

/// Expects a structured tree. Leaves a volatile load from local memory as a plain one, if no item
/// can have stored anything since the last barrier.
void settleLoads(Function &function);

/// Expects a structured tree. Leaves a variable that is set once declared with its value, and a new
/// variable where one that varied takes a uniform value from memory, or a loop without barriers
/// goes on with the counter of one around them.
void separateDefinitions(Program &program, Function &function, const Traits &traits);

/// Expects a structured tree. Leaves a new variable where one that follows from the ids, and lives
/// across a barrier, is changed for the only time.
void renewMovedIds(Program &program, Function &function, const Traits &traits);

/// Expects a structured tree. For one lane, leaves a uniform loop in front of each grid-stride
/// loop, which makes the trips that no item leaves out.
void peelWholeTrips(Program &program, Function &function, const Traits &traits);

/// Expects a structured tree. For one lane, leaves a cut in each loop and each uniform branch that
/// is better around an item loop than in it.
void interchangeLoops(Program &program, Function &function, const Traits &traits);

/// Expects a structured tree. Leaves cuts around each branch that only a few ids take.
void distributeItemLoops(Program &program, Function &function, const Traits &traits);

/// Expects placed variables. Leaves `bounds` on an item loop whose only work stands under tests
/// like `2 * id < limit`.
void boundItemLoops(Program &program, Function &function);

/// Expects placed variables. Leaves an item loop that tests a global id against a uniform bound as
/// two, of which the one for a group that lies wholly inside has no such test.
void addPlainPaths(Program &program, Function &function, const Traits &traits);

/// Expects placed variables. For one lane, leaves an item loop that is repeated under an unchanging
/// flag as two, of which the one for a group with every item present tests none.
void addFullGroupPaths(Function &function, const Traits &traits);

/// Expects assigned variables. Leaves the short loops in item loops marked to unroll, and jammed
/// loops to unroll in part.
void unrollInnerLoops(Program &program, Function &function, const Traits &traits);

/// Expects assigned variables. For one lane, leaves each item's array marked to have the item as
/// its last subscript.
void transposeArrays(Program &program, Function &function, const Traits &traits);

/// Expects shaped loops. Leaves the user's own variable for an id in place of ours, and what the
/// global ids of a group share worked out once.
void shortenIds(Program &program, Function &function);

} // namespace clfold
