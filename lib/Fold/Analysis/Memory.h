// Which memory and which variables a piece of code reads and writes.
#pragma once

#include "IR/Tree.h"

#include "llvm/ADT/DenseSet.h"

namespace clfold {

/// One load or store, of anything but a private variable.
struct MemoryAccess {
  Expr place; ///< Empty if it could be anywhere.
  bool reads = false;
  bool writes = false;
};

/// The access that this very node makes, if it is a load or an assignment.
std::optional<MemoryAccess> accessOf(const Expr &node);

/// All that the statement's own code may do, on any device. A place's address space is that of
/// this parse, and its pointer may lead into any object of that space.
std::vector<MemoryAccess> accessesOf(const Stmt &statement);

/// The variable or name through which `place` is reached, or none.
Expr rootOf(const Expr &place);

/// What a run of statements touches, to tell whether another may move past it.
class Touched {
public:
  void add(const Stmt &root);
  /// Takes time in proportion to this one's size alone.
  bool conflictsWith(const Touched &large) const;

private:
  llvm::DenseSet<const Variable *> used;
  llvm::DenseSet<const Variable *> written;
  bool readsMemory = false;
  bool writesMemory = false;
};

} // namespace clfold
