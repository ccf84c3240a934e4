// Recognising the conditions and loops that allow faster item loops.
#include "Lift/Lifter.h"

namespace clfold {

using clang::BinaryOperator;
using clang::Expr;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

namespace {

const clang::VarDecl *variableOf(const Expr *expression) {
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  return reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
}

/// Looks through brackets, and through casts that keep every local id as it is.
const Expr *withoutWideCasts(const clang::ASTContext &ast, const Expr *expression) {
  for (;;) {
    expression = expression->IgnoreParens();
    const auto *cast = dyn_cast<clang::CastExpr>(expression);
    if (!cast || !cast->getType()->isIntegerType() || ast.getIntWidth(cast->getType()) < 32)
      return expression;
    expression = cast->getSubExpr();
  }
}

} // namespace

unsigned Lifter::localIdDimensionOf(const Expr &expression) {
  const auto *call = dyn_cast<clang::CallExpr>(withoutWideCasts(ast, &expression));
  if (!call || classifyBuiltin(builtinNameOf(*call)) != Builtin::LocalId)
    return noIndex;
  std::optional<uint64_t> dimension = literalValue(*call->getArg(0));
  return dimension && ids.changes(*dimension) ? *dimension : noIndex;
}

std::optional<UpperBound> Lifter::upperBoundOf(const Expr &condition) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (!test || !test->isRelationalOp() || needsHoisting(condition) ||
      program.variants.holdsConditional(rangeOf(condition)) ||
      tokens.isFromMacro(tokens.indexOf(test->getOperatorLoc())))
    return std::nullopt;
  bool idIsLeft = test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_LE;
  const Expr *id = idIsLeft ? test->getLHS() : test->getRHS();
  const Expr *limit = idIsLeft ? test->getRHS() : test->getLHS();
  // A macro around the limit could bring operators of its own on another device.
  if (tokens.isFromMacro(rangeOf(*id).begin) && localIdDimensionOf(*id) == noIndex)
    return std::nullopt;
  Variable *variable = nullptr;
  if (unsigned dimension = localIdDimensionOf(*id); dimension != noIndex)
    variable = function.localIds[dimension];
  else if (const auto *name = dyn_cast<clang::DeclRefExpr>(withoutWideCasts(ast, id)))
    variable = frame->bindings.lookup(name->getDecl()).asVariable();
  if (!variable || variable->localIdDimension == noIndex || program.variants.mayVary(rangeOf(*id)))
    return std::nullopt;
  return UpperBound{variable, code(*limit),
                    limit->IgnoreParenImpCasts()->getType()->isUnsignedIntegerType()};
}

/// Whether the loop makes few trips whatever its body does, so that it can run with no item left.
bool Lifter::endsSoon(const clang::ForStmt &loop) {
  constexpr int64_t mostTrips = 1024;
  const auto *test =
      loop.getCond() ? dyn_cast<BinaryOperator>(loop.getCond()->IgnoreParenImpCasts()) : nullptr;
  const auto *declarations = dyn_cast_or_null<clang::DeclStmt>(loop.getInit());
  if (!test || !loop.getInc() || !declarations || !declarations->isSingleDecl())
    return false;
  const clang::VarDecl *counter = variableOf(test->getLHS());
  if (counter != declarations->getSingleDecl() || !counter->hasInit() ||
      !counter->getType()->isIntegerType() || ast.getIntWidth(counter->getType()) < 32)
    return false;
  TokenRange body = rangeOf(*loop.getBody());
  for (TokenIndex at = body.begin; at < body.end; ++at)
    if (frame->index[at].variable == counter && mayWrite(frame->index[at].access))
      return false;

  auto constant = [&](const Expr *expression) -> std::optional<int64_t> {
    expression = withoutWideCasts(ast, expression);
    if (const auto *call = dyn_cast<clang::CallExpr>(expression))
      if (classifyBuiltin(builtinNameOf(*call)) == Builtin::LocalSize)
        return function.mapping.logical.items();
    std::optional<llvm::APSInt> number = expression->getIntegerConstantExpr(ast);
    return number && !number->isNegative()
               ? std::optional<int64_t>(number->getLimitedValue(INT32_MAX))
               : std::nullopt;
  };
  clang::BinaryOperatorKind step = clang::BO_AddAssign;
  std::optional<int64_t> amount = 1;
  if (const auto *change = dyn_cast<clang::CompoundAssignOperator>(loop.getInc());
      change && variableOf(change->getLHS()) == counter) {
    step = change->getOpcode();
    amount = constant(change->getRHS());
  } else if (const auto *increment = dyn_cast<clang::UnaryOperator>(loop.getInc());
             !increment || !increment->isIncrementOp() ||
             variableOf(increment->getSubExpr()) != counter) {
    return false;
  }
  std::optional<int64_t> limit = constant(test->getRHS());
  if (!limit || !amount || *amount < 1)
    return false;
  bool shifts = *amount < 8;
  if (test->getOpcode() == clang::BO_GT || (test->getOpcode() == clang::BO_GE && *limit > 0))
    return (step == clang::BO_ShrAssign && shifts &&
            !test->getLHS()->getType()->isUnsignedIntegerType() ==
                !counter->getType()->isUnsignedIntegerType()) ||
           (step == clang::BO_DivAssign && *amount > 1);
  std::optional<int64_t> start = constant(counter->getInit());
  if (!start || (test->getOpcode() != clang::BO_LT && test->getOpcode() != clang::BO_LE) ||
      *limit > int64_t{1} << 20)
    return false;
  if (step == clang::BO_AddAssign)
    return *amount <= int64_t{1} << 20 && *limit / *amount <= mostTrips;
  return *start > 0 && shifts &&
         (step == clang::BO_ShlAssign || (step == clang::BO_MulAssign && *amount > 1));
}

} // namespace clfold
