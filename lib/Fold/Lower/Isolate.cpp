// PoCL finds its parallel regions after LLVM has optimised the kernel. By then LLVM may have copied
// a uniform branch into both arms of a lane's own, such as the ragged guard, and PoCL miscompiles
// the result. Nothing is copied across a barrier, so one stands between the two kinds of branch.
#include "IR/Barriers.h"
#include "Lower/GroupFlow.h"
#include "Lower/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

void isolate(Stmts &list, bool isNested) {
  Stmts out;
  bool lanesDiffer = false;
  bool followsBranch = isNested;
  auto rejoin = [&] {
    if (std::exchange(lanesDiffer, false))
      out.emplace_back(makeBarrier()).isWorkaround = true;
  };
  for (Stmt &statement : list) {
    if (steersGroup(statement)) {
      rejoin();
      isolate(statement.body, true);
      isolate(statement.otherwise, true);
      followsBranch = true;
    } else {
      // Unrolled, its flags become single values, and PoCL 3.1 may get them wrong in the first
      // region behind the group's branch.
      if (statement.kind == Kind::ItemLoop && std::exchange(followsBranch, false))
        statement.staysRolled =
            llvm::any_of(statement.body, [](const Stmt &s) { return s.isGuard; });
      lanesDiffer = statement.kind != Kind::Barrier && (lanesDiffer || holdsItemLoop(statement));
    }
    out.push_back(std::move(statement));
  }
  if (isNested)
    rejoin();
  list = std::move(out);
}

} // namespace

bool steersGroup(const Stmt &root) {
  if (root.kind == Kind::ItemLoop || root.kind == Kind::Barrier)
    return false;
  if (root.kind == Kind::Jump || root.holdsBarrier())
    return true;
  return llvm::any_of(root.lists(),
                      [](const Stmts *list) { return llvm::any_of(*list, steersGroup); });
}

void isolateGroupBranches(Function &function) {
  summarise(function.body);
  if (function.body.holdsBarrier() && function.mapping.physical.items() > 1)
    isolate(function.body.body, false);
}

} // namespace clfold
