// With one lane, the driver's compiler vectorises an item loop if that is innermost and does not
// branch much. So the kernel's own loops and uniform branches go around it:
//
//   for each item                           for (k = 0; k < n; k++)
//     for (k = 0; k < n; k++)        =>       for each item
//       sum += a[k * n + id];                   sum[item] += a[k * n + id];
//
// Items that do not race may run in any order, so this is always legal, and a cut is all it takes:
// Split treats one as a barrier, with flags and votes where the items part.
#include "Analysis/Guards.h"
#include "Analysis/Trips.h"
#include "Analysis/Uniformity.h"
#include "Optimise/Cuts.h"
#include "Optimise/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

uint64_t tokensOf(const Stmt &root) {
  uint64_t tokens = 0;
  forEachStmt(root, [&](const Stmt &statement) { tokens += statement.code.size(); });
  return tokens;
}

bool holdsItemWork(const Stmt &root) {
  bool found = false;
  forEachStmt(root, [&](const Stmt &statement) { found |= statement.isPerItem; });
  return found;
}

/// Whether every item that enters the loop makes the same trips.
bool keepsItemsTogether(const Stmt &loop) {
  llvm::DenseSet<const Target *> inner;
  bool someLeave = loop.isDivergent && !isUniform(loop.code);
  forEachStmt(loop, [&](const Stmt &statement) {
    if (statement.isCompound())
      inner.insert(statement.next);
    if (statement.isCompound() && &statement != &loop)
      inner.insert(statement.target);
    someLeave |=
        statement.kind == Kind::Jump && statement.isPerItem && !inner.contains(statement.target);
  });
  return !someLeave;
}

/// Whether it changes an item's variable that outlives a trip.
bool carriesValues(const Stmt &loop) {
  llvm::DenseSet<const Variable *> own;
  bool carries = false;
  forEachStmt(loop, [&](const Stmt &statement) {
    if (statement.kind == Kind::Declare)
      own.insert(statement.variable);
    forEachUse(statement, [&](const Variable &variable, Access access) {
      carries |= mayWrite(access) && !variable.isUniform && !own.contains(&variable);
    });
  });
  return carries;
}

class Interchanger {
public:
  Interchanger(Program &program, Function &function, const Traits &traits)
      : function(function), costs(traits), guards(program, function, Reliance::Estimate),
        estimates(program, function, Reliance::Estimate),
        fixed(program, function, Reliance::IfFixed) {}

  /// Returns whether the list now holds a cut that it did not.
  bool visit(Stmts &list) {
    bool cuts = false;
    for (Stmt &statement : list)
      cuts |= visit(statement);
    return cuts;
  }

private:
  bool visit(Stmt &statement) {
    if (statement.isSealed || statement.kind == Kind::Switch || !statement.isCompound())
      return false;
    bool isFree = !statement.holdsBarrier();
    if (isFree && statement.kind == Kind::If && statement.isDivergent && !letsMostPass(statement))
      return false;
    if (isFree && statement.kind == Kind::Loop && !keepsItemsTogether(statement)) {
      if (llvm::none_of(function.remarks, [&](const Remark &said) {
            return said.pass == "whole trips" && said.at == statement.first;
          }))
        remark(
            Remark::Outcome::Missed, statement,
            "the work-items run this loop one after another, since they may leave it on different "
            "trips");
      return false;
    }
    bool cuts = visit(statement.body);
    cuts |= visit(statement.otherwise);
    if (!isFree)
      return cuts;
    if (!cuts && goesOutside(statement)) {
      statement.body.insert(statement.body.begin(), makeCut());
      cuts = true;
    }
    if (cuts)
      explain(statement);
    return cuts;
  }

  void explain(Stmt &statement) {
    // Split would pin the header of a loop that may run with no item in it.
    forEachStmt(statement, [&](Stmt &loop) { loop.isBounded &= fixed.endsSoon(loop); });
    if (statement.kind == Kind::Loop) {
      statement.leading.push_back({"// The work-items make each trip together."});
      statement.hints = {};
      remark(Remark::Outcome::Done, statement,
             "the loop over the work-items goes inside this loop, where it can be vectorised");
    } else if (statement.kind == Kind::If && !statement.isDivergent) {
      remark(Remark::Outcome::Done, statement, "this test is made once for the group");
    }
  }

  bool letsMostPass(const Stmt &choice) {
    return llvm::all_of(guards.demandsOf(choice.code, true), [&](const Demand &demand) {
      std::optional<IdTest> test = guards.idTestOf(demand);
      return isUniform(demand.condition) ||
             (test && test->op != Op::Equal && guards.shareOf(*test).value_or(1) > 0.5);
    });
  }

  bool goesOutside(const Stmt &statement) {
    if (!holdsItemWork(statement))
      return false;
    if (statement.kind == Kind::If)
      return !statement.isDivergent && costs.unswitches(tokensOf(statement));
    return statement.kind == Kind::Loop &&
           (!staysUnrolled(statement, function.mapping, estimates, costs) ||
            (costs.fillsVectors(function.mapping) && !carriesValues(statement) &&
             estimateTrips(statement, estimates) > 1));
  }

  void remark(Remark::Outcome outcome, const Stmt &statement, const char *text) {
    function.remarks.push_back({outcome, "interchange", firstTokenOf(statement), text});
  }

  Function &function;
  CostModel costs;
  Guards guards;
  Values estimates;
  Values fixed;
};

} // namespace

void interchangeLoops(Program &program, Function &function, const Traits &traits) {
  if (!CostModel(traits).vectorisesItemLoops(function.mapping))
    return;
  ValueClasses classes(function, traits);
  if (mayCut(program, function) &&
      Interchanger(program, function, traits).visit(function.body.body))
    keepHeadersFree(program, function);
}

} // namespace clfold
