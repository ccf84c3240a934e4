#include "Guards.h"

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

namespace clfold {

using namespace clang;

namespace {

struct Guard {
  const Expr *condition; ///< May be null.
  bool mustHold;
};

bool endsInJump(const Stmt *statement) {
  if (const auto *block = dyn_cast<CompoundStmt>(statement))
    return !block->body_empty() && endsInJump(block->body_back());
  return isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(statement);
}

/// What must be so for control to get from `parent` to `child`.
std::vector<Guard> guardsBetween(const Stmt *parent, const Stmt *child) {
  std::vector<Guard> guards;
  if (const auto *block = dyn_cast<CompoundStmt>(parent)) {
    for (const Stmt *earlier :
         llvm::make_range(block->body_begin(), llvm::find(block->body(), child)))
      if (const auto *test = dyn_cast<IfStmt>(earlier); test && endsInJump(test->getThen()))
        guards.push_back({test->getCond(), false});
  } else if (const auto *test = dyn_cast<IfStmt>(parent); test && child != test->getCond()) {
    guards.push_back({test->getCond(), child == test->getThen()});
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(parent);
             choice && child != choice->getCond()) {
    guards.push_back({choice->getCond(), child == choice->getTrueExpr()});
  } else if (const auto *loop = dyn_cast<WhileStmt>(parent); loop && child == loop->getBody()) {
    guards.push_back({loop->getCond(), true});
  } else if (const auto *loop = dyn_cast<ForStmt>(parent); loop && child == loop->getBody()) {
    guards.push_back({loop->getCond(), true});
  }
  return guards;
}

bool turnsAway(const Setting &setting, Guard guard, const Candidate &candidate,
               const Counterexample &miss) {
  if (!guard.condition)
    return false;
  // Each half of `i < n && x != 0` is a guard by itself.
  if (const auto *both = dyn_cast<BinaryOperator>(guard.condition->IgnoreParenImpCasts());
      both && both->getOpcode() == (guard.mustHold ? BO_LAnd : BO_LOr))
    return turnsAway(setting, {both->getLHS(), guard.mustHold}, candidate, miss) ||
           turnsAway(setting, {both->getRHS(), guard.mustHold}, candidate, miss);
  return holdsFor(setting, *guard.condition, candidate.inputs, miss.inputs) == !guard.mustHold;
}

} // namespace

bool isGuardedAgainst(const Setting &setting, const FunctionDecl &function,
                      const Candidate &candidate, const Counterexample &miss) {
  ParentMap parents(function.getBody());
  const Stmt *child = candidate.statements.empty() ? candidate.tail : candidate.statements.front();
  for (; const Stmt *parent = parents.getParent(child); child = parent)
    for (Guard guard : guardsBetween(parent, child))
      if (turnsAway(setting, guard, candidate, miss))
        return true;
  return false;
}

} // namespace clfold
