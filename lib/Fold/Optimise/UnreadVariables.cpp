#include "Optimise/Passes.h"

#include "llvm/ADT/DenseSet.h"

namespace clfold {
namespace {

/// The removable variable that the statement declares or sets, if that is all that it does.
const Variable *soleEffectOf(const Stmt &statement) {
  if (statement.isCompound() ||
      statement.code.effects().has(Effect::WritesMemory | Effect::Ordered))
    return nullptr;
  const Variable *written = nullptr;
  unsigned writes = 0;
  forEachUse(statement, [&](const Variable &variable, Access access) {
    if (mayWrite(access) || access == Access::Declare) {
      written = &variable;
      ++writes;
    }
  });
  return writes == 1 && written->isRemovable ? written : nullptr;
}

} // namespace

void removeUnreadVariables(Function &function) {
  llvm::DenseSet<const Variable *> needed;
  forEachStmt(function.body, [&](const Stmt &statement) {
    const Variable *only = soleEffectOf(statement);
    forEachUse(statement, [&](const Variable &variable, Access) {
      if (variable.isRemovable && &variable != only)
        needed.insert(&variable);
    });
  });
  forEachStmt(function.body, [&](Stmt &parent) {
    for (Stmts *list : parent.lists()) {
      for (Stmt &statement : *list)
        if (const Variable *only = soleEffectOf(statement); only && !needed.contains(only))
          statement = commentsAlone(std::move(statement.leading));
      std::erase_if(*list, [](const Stmt &statement) {
        return statement.isCommentOnly() && statement.leading.empty();
      });
    }
  });
}

} // namespace clfold
