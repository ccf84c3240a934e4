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
  const std::vector<Piece> &start = loop.init[0].code.pieces;
  if (start.size() < 3 || start[0].access != Access::Write || start[1].text != "=")
    return nullptr;
  Variable *counter = start[0].variable;
  for (size_t at = 2; at < start.size(); ++at)
    if (start[at].variable == counter || start[at].text == ",")
      return nullptr;
  return counter;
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
    start.code.pieces.erase(start.code.pieces.begin(), start.code.pieces.begin() + 2);
    start = makeDeclare(own, std::move(start.code));
    forEachStmt(loop, [&](Stmt &statement) {
      auto redirect = [&](Code &code) {
        for (Piece &piece : code.pieces)
          if (piece.variable == shared)
            piece.variable = own;
      };
      redirect(statement.code);
      if (statement.bound)
        redirect(statement.bound->limit);
      if (statement.variable)
        for (Declarator *type : {&statement.variable->written, &statement.variable->assignable})
          for (Code *part : {&type->specifiers, &type->prefix, &type->suffix})
            redirect(*part);
    });
  });
}

} // namespace clfold
