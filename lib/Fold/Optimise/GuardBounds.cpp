// Ids rise from trip to trip. Once an item fails `id < limit`, so do all that follow it in its row:
//
//   for each item                       for each item
//     if (id < s) work;           =>      if (id < s) work; else break;
#include "Analysis/Uniformity.h"
#include "Analysis/Values.h"
#include "IR/Build.h"
#include "Optimise/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

/// `factor * id + offset < limit`, or `<=`, without wrapping.
struct UpperBound {
  int64_t factor;
  int64_t offset;
  Expr limit;
};

std::optional<UpperBound> upperBoundOf(const Expr &condition, const Variable *id, Values &values) {
  Expr test = condition.bare();
  if (test->op < Op::Less || test->op > Op::AtLeast)
    return std::nullopt;
  bool idIsLeft = test.is(Op::Less) || test.is(Op::AtMost);
  Expr rising = test.operand(idIsLeft ? 0 : 1);
  Expr limit = test.operand(idIsLeft ? 1 : 0);
  Value value = values.of(rising);
  if (!value.isExact() || value.form->terms.size() != 1 || value.form->constant < 0 ||
      value.form->terms[0].symbol.variable != id || value.form->terms[0].factor < 1)
    return std::nullopt;
  // The limit may be another on another device, but the comparison may not.
  bool isFixed = llvm::all_of(test->parts, [&](const Expr &part) {
    return !isText(part->op) || values.canRelyOn(part->source);
  });
  if (!isFixed || limit.effects().any() || !isUniform(limit) ||
      anyLeaf(limit, [](const Node &leaf) { return leaf.variable && mayWrite(leaf.access); }))
    return std::nullopt;
  return UpperBound{value.form->terms[0].factor, value.form->constant, limit};
}

/// Holds on the trips on which even the lowest id of any lane is past the limit.
Expr isPastLimit(const Function &function, unsigned dimension, const UpperBound &bound) {
  const Mapping &mapping = function.mapping;
  bool isUnsigned = bound.limit.bare()->type.kind == Type::Kind::Unsigned;
  uint64_t stride =
      bound.factor * (mapping.layout == Layout::Strided ? mapping.physical[dimension] : 1);
  Expr lowest = function.items[dimension];
  if (stride > 1 || isUnsigned)
    lowest = lowest * integer(stride, isUnsigned ? uintType : intType);
  return binary(Op::Greater, bound.offset ? lowest + bound.offset : lowest, bound.limit);
}

bool isWork(const Stmt &statement) {
  return !statement.isGuard && !statement.isCommentOnly() &&
         !(statement.kind == Kind::Declare && statement.variable->storage == Storage::Recomputed);
}

} // namespace

void boundItemLoops(Program &program, Function &function) {
  auto *innermost = llvm::find_if(function.localIds, [](const Variable *id) { return id; });
  if (innermost == function.localIds.end())
    return;
  const Variable *id = *innermost;
  Values values(program, function, Reliance::IfFixed);
  forEachStmt(function.body, [&](Stmt &loop) {
    if (loop.kind != Kind::ItemLoop || llvm::count_if(loop.body, isWork) != 1)
      return;
    Stmt &test = *llvm::find_if(loop.body, isWork);
    if (test.kind != Kind::If || !test.otherwise.empty() || test.first == noIndex)
      return;
    if (std::optional<UpperBound> bound = upperBoundOf(test.code, id, values)) {
      test.otherwise.push_back(makeJump(loop.target));
      test.elseStyle = test.style;
      loop.code = isPastLimit(function, id->dimension, *bound);
    }
  });
}

} // namespace clfold
