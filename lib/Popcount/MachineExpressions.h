// Operators and conversions in the machine.
#pragma once

#include "Machine.h"

namespace clfold {

template <class Bit> auto Machine<Bit>::evaluate(const clang::Expr *expression) -> Value {
  using namespace clang;
  if (gaveUp)
    return number(0, expression->getType());
  require(++steps <= maxSteps);
  expression = expression->IgnoreParens();
  if (setting.cuts.contains(expression))
    return input(expression);
  // Clang hands as_type its operand without loading it.
  if (const auto *view = dyn_cast<AsTypeExpr>(expression)) {
    const Expr *operand = view->getSrcExpr();
    Value value = operand->isLValue() ? load(operand) : evaluate(operand);
    require(!value.base);
    return reinterpret(value, typeOf(view->getType()));
  }
  if (const auto *conversion = dyn_cast<CastExpr>(expression))
    return evaluateCast(*conversion);
  if (const auto *binary = dyn_cast<BinaryOperator>(expression))
    return evaluateBinary(*binary);
  llvm::SaveAndRestore<const VarDecl *> notAdded(assigning, nullptr);
  if (const auto *unary = dyn_cast<UnaryOperator>(expression))
    return evaluateUnary(*unary);
  if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
    return evaluateChoice(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  if (const auto *call = dyn_cast<CallExpr>(expression))
    return evaluateCall(*call);

  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expression))
    return evaluate(literal->getInitializer());
  if (const auto *list = dyn_cast<InitListExpr>(expression))
    return evaluateLanes(*list);
  if (const auto *component = dyn_cast<ExtVectorElementExpr>(expression))
    return evaluateComponent(*component);
  const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression);
  require(size
              ? !typeOf(size->getTypeOfArgument()).isAddressSized &&
                    (size->isArgumentType() || !mayBeAddressSized(ast, *size->getArgumentExpr()))
              : isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, DeclRefExpr>(expression));
  Expr::EvalResult known;
  require(expression->EvaluateAsInt(known, ast) && known.Val.getInt().getActiveBits() <= 64 &&
          !(size && ast.getTypeSize(size->getTypeOfArgument()->getAs<VectorType>()
                                        ? ast.IntTy
                                        : size->getTypeOfArgument()) > 64));
  Value value = number(known.Val.getInt().extOrTrunc(64).getZExtValue(), expression->getType());
  value.isAddressSized = size;
  if (size && !size->isArgumentType())
    mentions(size, [&](const VarDecl &measured) {
      return setting.fixedVariables.push_back(&measured), false;
    });
  return value;
}

template <class Bit> auto Machine<Bit>::evaluateLanes(const clang::InitListExpr &list) -> Value {
  IntegerType type = typeOf(list.getType());
  Value all{{}, type.isSigned};
  for (const clang::Expr *element : list.inits()) {
    Value part = plain(element);
    require(!hasVectorInput() || llvm::all_of(part.lanes, bits::isConstant<Bit>));
    llvm::append_range(all.lanes, part.lanes);
  }
  require(all.lanes.size() == type.lanes);
  return convert(std::move(all), list.getType());
}

template <class Bit>
auto Machine<Bit>::evaluateComponent(const clang::ExtVectorElementExpr &component) -> Value {
  const clang::Expr *base = component.getBase();
  Value vector = base->isLValue() ? load(base) : plain(base);
  require(!hasVectorInput() && !vector.base);
  llvm::SmallVector<uint32_t> chosen;
  component.getEncodedElementAccess(chosen);
  Value part{{}, vector.isSigned};
  for (uint32_t lane : chosen) {
    require(lane < vector.lanes.size());
    part.lanes.push_back(vector.lanes[lane]);
  }
  return part;
}

template <class Bit> auto Machine<Bit>::evaluateCast(const clang::CastExpr &cast) -> Value {
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue: return load(cast.getSubExpr());
  case clang::CK_NoOp:
  case clang::CK_IntegralCast:
  case clang::CK_IntegralToBoolean: {
    Value value = evaluate(cast.getSubExpr());
    // With 32-bit addresses, an implicit conversion might have gone the other way.
    bool staysSized = value.isAddressSized && llvm::isa<clang::ImplicitCastExpr>(cast) &&
                      typeOf(cast.getType()).width == 64;
    value = convert(std::move(value), cast.getType());
    value.isAddressSized |= staysSized;
    return value;
  }
  case clang::CK_VectorSplat:
    require(!cast.getSubExpr()->getType()->isBooleanType());
    return convert(plain(cast.getSubExpr()), cast.getType());
  case clang::CK_ToVoid: return evaluate(cast.getSubExpr());
  default: throw Unsupported();
  }
}

template <class Bit> auto Machine<Bit>::evaluateUnary(const clang::UnaryOperator &unary) -> Value {
  const clang::Expr *operand = unary.getSubExpr();
  if (unary.isIncrementDecrementOp()) {
    require(!operand->getType()->isBooleanType());
    Value before = read(operand, unary.isIncrementOp());
    Value after = apply(unary.isIncrementOp() ? clang::BO_Add : clang::BO_Sub, before,
                        number(1, operand->getType()), operand->getType());
    write(operand, after);
    return unary.isPrefix() ? after : before;
  }
  require(operand->isPRValue());
  Value value = plain(operand);
  Value zero = number(0, operand->getType());
  switch (unary.getOpcode()) {
  case clang::UO_Plus: return value;
  case clang::UO_Minus: return apply(clang::BO_Sub, zero, value, unary.getType());
  case clang::UO_Not:
    for (Word &lane : value.lanes)
      lane = bits::invert(std::move(lane));
    return checked(std::move(value));
  case clang::UO_LNot: return apply(clang::BO_EQ, value, zero, unary.getType());
  default: throw Unsupported();
  }
}

template <class Bit>
auto Machine<Bit>::evaluateChoice(const clang::Expr *condition, const clang::Expr *yes,
                                  const clang::Expr *no) -> Value {
  Bit holds = truth(condition);
  llvm::SaveAndRestore outer(active);
  active = outer.get() & holds;
  Value first = evaluate(yes);
  active = outer.get() & ~holds;
  Value second = evaluate(no);
  active = outer.get();
  return checked(merge(holds, std::move(first), second));
}

template <class Bit>
auto Machine<Bit>::evaluateBinary(const clang::BinaryOperator &binary) -> Value {
  using namespace clang;
  const Expr *left = binary.getLHS();
  const Expr *right = binary.getRHS();
  BinaryOperatorKind operation = binary.getOpcode();
  const auto *sum = dyn_cast<BinaryOperator>(right->IgnoreParenCasts());
  bool addsUp = operation == BO_Assign && sum && sum->getOpcode() == BO_Add;
  llvm::SaveAndRestore total(assigning, addsUp                ? variableAt(left)
                                        : operation == BO_Add ? assigning
                                                              : nullptr);
  if (binary.isLogicalOp()) {
    Bit first = truth(left);
    llvm::SaveAndRestore outer(active, active & (operation == BO_LAnd ? first : ~first));
    Bit second = truth(right);
    return convert({{{operation == BO_LAnd ? first & second : first | second}}}, binary.getType());
  }
  if (!binary.isAssignmentOp()) {
    Value first = evaluate(left);
    Value second = evaluate(right);
    return operation == BO_Comma
               ? second
               : apply(operation, std::move(first), std::move(second), binary.getType());
  }
  Value value = evaluate(right);
  if (const auto *update = dyn_cast<CompoundAssignOperator>(&binary)) {
    Value old = convert(read(left, operation == BO_AddAssign), update->getComputationLHSType());
    old.isAddressSized = typeOf(left->getType()).isAddressSized;
    value = convert(apply(BinaryOperator::getOpForCompoundAssignment(operation), std::move(old),
                          std::move(value), update->getComputationResultType()),
                    left->getType());
  }
  write(left, value);
  return value;
}

template <class Bit>
auto Machine<Bit>::apply(clang::BinaryOperatorKind operation, Value left, Value right,
                         clang::QualType resultType) -> Value {
  if (operation == clang::BO_Add && right.base)
    std::swap(left, right);
  require(!right.base && (!left.base || operation == clang::BO_Add || operation == clang::BO_Sub));
  IntegerType type = typeOf(resultType.getCanonicalType());
  bool isShift = operation == clang::BO_Shl || operation == clang::BO_Shr;
  if (isShift && right.lanes.size() == 1)
    right.lanes.resize(left.lanes.size(), Word(right.lanes[0]));
  require(left.lanes.size() == type.lanes && right.lanes.size() == type.lanes &&
          (isShift ? right.lanes[0].size() >= 8 : left.lanes[0].size() == right.lanes[0].size()));
  bool isAddressSized = left.isAddressSized || (right.isAddressSized && !isShift);
  if (isAddressSized) {
    requireSmall(left);
    requireSmall(right);
    constexpr size_t bitOf32 = 5;
    require(!isShift || (active & right.lanes[0][bitOf32]).isFalse());
  }
  for (size_t lane = 0; lane < type.lanes; ++lane)
    left.lanes[lane] =
        applyToLane(operation, std::move(left.lanes[lane]), right.lanes[lane], left.isSigned, type);
  left.isSigned = type.isSigned;
  left.isAddressSized = isAddressSized && type.width == 64;
  return checked(std::move(left));
}

template <class Bit>
auto Machine<Bit>::applyToLane(clang::BinaryOperatorKind operation, Word left, const Word &right,
                               bool isSigned, IntegerType type) -> Word {
  // A true comparison is 1 for scalars, and all ones for vectors.
  auto answer = [&](const Bit &holds) {
    return bits::resize(Word{holds}, type.width, type.lanes > 1);
  };
  switch (operation) {
  case clang::BO_Add: return bits::add(std::move(left), right);
  case clang::BO_Sub: return bits::subtract(std::move(left), right);
  case clang::BO_Mul: return bits::multiply(std::move(left), right);
  case clang::BO_And: return bits::zip(std::move(left), right, std::bit_and<>());
  case clang::BO_Or: return bits::zip(std::move(left), right, std::bit_or<>());
  case clang::BO_Xor: return bits::zip(std::move(left), right, std::bit_xor<>());
  case clang::BO_Shl: return bits::shift(std::move(left), right, true, isSigned);
  case clang::BO_Shr: return bits::shift(std::move(left), right, false, isSigned);
  case clang::BO_EQ: return answer(~bits::differ(left, right));
  case clang::BO_NE: return answer(bits::differ(left, right));
  case clang::BO_LT: return answer(bits::less(left, right, isSigned));
  case clang::BO_GT: return answer(bits::less(right, left, isSigned));
  case clang::BO_LE: return answer(~bits::less(right, left, isSigned));
  case clang::BO_GE: return answer(~bits::less(left, right, isSigned));
  case clang::BO_Div:
  case clang::BO_Rem: {
    uint64_t divisor = bits::valueAt(right, Bit::constant(true));
    require(right.size() <= 64 || bits::any(Word(right.begin() + 64, right.end())).isFalse());
    require(bits::isConstant(right) && divisor && !(divisor >> 62) &&
            !(isSigned && right.back().isTrue()));
    Bit negative = isSigned ? left.back() : Bit::constant(false);
    auto signedAgain = [&](const Word &word) {
      return negative.isFalse() ? word : bits::choose(negative, bits::negate(word), word);
    };
    auto [quotient, remainder] = bits::divide(signedAgain(left), divisor);
    return signedAgain(operation == clang::BO_Div ? quotient : remainder);
  }
  default: throw Unsupported();
  }
}

} // namespace clfold
