// In `int i; for (i = 0; ...) barrier(); for (i = id; ...)`, the second loop would make the first
// one's counter look different for each item.
#include "Lower/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

/// The variable `i` of a loop that starts with `i = value` alone.
Variable *counterOf(const Stmt &loop) {
  if (loop.kind != Kind::Loop || loop.init.size() != 1 || loop.init[0].kind != Kind::Simple)
    return nullptr;
  const Expr &start = loop.init[0].code;
  if (!start.is(Op::Assign) || start.operand(0)->access != Access::Write)
    return nullptr;
  Variable *counter = start.operand(0)->variable;
  return anyLeaf(start.operand(1), [&](const Node &leaf) { return leaf.variable == counter; })
             ? nullptr
             : counter;
}

/// Finds the variables that are used outside the loops which set them first.
void findOtherUses(const Stmt &statement, std::vector<const Variable *> &counters,
                   llvm::DenseSet<const Variable *> &usedElsewhere) {
  const Variable *counter = counterOf(statement);
  bool isEnteredByJump = false;
  if (counter)
    forEachStmt(statement, [&](const Stmt &inner) {
      isEnteredByJump |= inner.kind == Kind::Label || inner.kind == Kind::Case;
    });
  if (counter && (isEnteredByJump || llvm::is_contained(counters, counter)))
    usedElsewhere.insert(counter);
  counters.push_back(counter);
  forEachUse(statement, [&](const Variable &variable, Access access) {
    if (access != Access::Declare && !llvm::is_contained(counters, &variable))
      usedElsewhere.insert(&variable);
  });
  for (const Stmts *list : statement.lists())
    for (const Stmt &child : *list)
      findOtherUses(child, counters, usedElsewhere);
  counters.pop_back();
}

} // namespace

void localiseCounters(Function &function) {
  std::vector<const Variable *> counters;
  llvm::DenseSet<const Variable *> usedElsewhere;
  findOtherUses(function.body, counters, usedElsewhere);
  forEachStmt(function.body, [&](Stmt &loop) {
    Variable *shared = counterOf(loop);
    if (!shared || usedElsewhere.contains(shared) || shared->isAddressTaken || shared->isAggregate)
      return;
    shared->isRemovable = true;
    Variable *own = &function.variables.emplace_back(*shared);
    own->isRemovable = false;
    own->nameToken = noIndex;
    Stmt &start = loop.init[0];
    start = makeDeclare(own, start.code.operand(1));
    forEachStmt(loop, [&](Stmt &statement) {
      changeEachCode(statement, [&](const Expr &code) { return redirected(code, shared, own); });
    });
  });
}

} // namespace clfold
