// The work-item functions of the logical group, written in terms of the physical one.
#pragma once

#include "IR/Tree.h"
#include "clfold/Analysis/Builtins.h"

namespace clfold {

class WorkItems {
public:
  /// Makes the local ids of `function`: in a clone they are parameters.
  WorkItems(Function &function, bool isClone);

  /// Whether the built-ins give wrong answers for this dimension.
  bool changes(uint64_t dimension) const;

  /// The answer to a query that takes a dimension, which is below three.
  Expr answer(Builtin asked, unsigned dimension);

  /// The answer to a query without arguments.
  Expr answer(Builtin asked);

  /// Makes an answer that the compiler could work out rest on the physical group, as the original
  /// did. A product of constants is rounded at once, where the original fused it with a sum.
  Expr withoutConstant(Builtin asked, unsigned dimension, const Expr &answer) const;

  /// The declarations of the ids that were asked for, to stand at the top of the kernel.
  Stmts declarations() const;

private:
  Expr globalId(unsigned dimension) const;

  Function &function;
  const Mapping &mapping;
  bool isClone;
};

} // namespace clfold
