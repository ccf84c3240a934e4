// Checks what the passes promise, so that a fault shows in the pass that made it.
#pragma once

#include "IR/Tree.h"

namespace clfold {

/// How far a tree has come. Each stage keeps the promises of those before it.
enum class Stage : uint8_t {
  /// Each node has the operands of its kind, and generated ones have the brackets that they need.
  /// Variables are used in their scopes. A jump leaves a statement around it, or goes to a label.
  Lifted,
  /// Labels stand only in sealed blocks and switches, and at the top of blocks with a barrier.
  Structured,
  /// What runs for each item holds no barrier. What runs once stores nothing and does not vary.
  Classified,
  /// Per-item statements stand in item loops, which no jump leaves and no barrier cuts.
  Split,
  /// Each variable that the group's statements declare has its storage.
  Placed,
  /// No Initialise is left.
  Assigned,
  /// No item loop is left. Each id is declared, and each use of a per-item array is a slot.
  Shaped,
  /// No two variables of one list share a name.
  Named,
};

/// Throws an InternalError that names `pass` and the broken promise.
void verify(const Function &function, Stage stage, std::string_view pass);

} // namespace clfold
