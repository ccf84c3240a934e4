// Runs pure integer code for many inputs at once: every statement runs under the condition that
// control reaches it. Whatever it does not model exactly ends the run.
#pragma once

#include "Bits.h"
#include "Prover.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

#include <functional>

namespace clfold {

struct Unsupported {};

template <class Bit> class Machine {
public:
  using Word = bits::Word<Bit>;

  struct Value {
    std::vector<Word> lanes; ///< One for a scalar; none for a variable that has no value yet.
    bool isSigned = false;
    /// A running total is not made symbolic. The low `exactBits` bits of the value are those of
    /// the lanes plus whatever `base` held at the start.
    const clang::VarDecl *base = nullptr;
    size_t exactBits = 0;
    /// Its width is the device's choice, so it must stay small enough for that not to matter.
    bool isAddressSized = false;
  };
  struct Input {
    const clang::Expr *source;
    Value value;
  };

  /// `makeInput` gives the bits of the first or second input. All lanes of a vector share them,
  /// which is sound because such lanes are never allowed to meet.
  Machine(const Setting &setting, std::function<Word(size_t slot, size_t width)> makeInput)
      : setting(setting), ast(setting.ast), makeInput(std::move(makeInput)) {}

  void execute(const clang::Stmt *statement);
  Value evaluate(const clang::Expr *expression);

  std::vector<Input> inputs;
  llvm::MapVector<const clang::VarDecl *, Value> written;
  /// Set in place of the commonest exceptions, which would take most of the search's time. All else
  /// is then meaningless. A proof always throws.
  bool gaveUp = false;
  Bit active = Bit::constant(true);
  Bit overran = Bit::constant(false);               ///< The inputs for which a loop was cut short.
  Value result;                                     ///< What `return` gave.
  std::vector<const clang::FunctionDecl *> callees; ///< That were run.

private:
  static constexpr size_t maxSteps = 50'000;
  static constexpr size_t maxCallDepth = 8;

  struct Exits {
    /// The `x` of `while (x)`, which is zero for every input that has left. It may hold anything
    /// for those until the loop ends, which makes its BDDs far smaller.
    const clang::VarDecl *drained = nullptr;
    Bit running = Bit::constant(false);
    Bit broke = Bit::constant(false);
    Bit continued = Bit::constant(false);
  };

  static void require(bool holds) {
    if (!holds)
      throw Unsupported();
  }

  IntegerType typeOf(clang::QualType type) const {
    std::optional<IntegerType> known = integerTypeOf(ast, type);
    require(known.has_value());
    setting.dependsOnLongLong |= known->width > 64;
    if (setting.hasShortLongLong)
      known->width = std::min<size_t>(known->width, 64);
    return *known;
  }

  Value splat(const Word &word, IntegerType type) const {
    return {std::vector<Word>(type.lanes, word), type.isSigned};
  }
  Value number(uint64_t value, clang::QualType type) const {
    return splat(bits::constant<Bit>(value, typeOf(type).width), typeOf(type));
  }

  Value plain(const clang::Expr *expression) {
    Value value = evaluate(expression);
    require(!value.base);
    return value;
  }

  Bit truth(const clang::Expr *condition) {
    Value value = plain(condition);
    require(value.lanes.size() == 1);
    return bits::any(value.lanes[0]);
  }

  Value convert(Value value, clang::QualType to) const {
    IntegerType type = typeOf(to);
    if (value.lanes.size() == 1)
      value.lanes.resize(type.lanes, Word(value.lanes[0]));
    require(value.lanes.size() == type.lanes && !(value.base && type.width == 1));
    for (Word &lane : value.lanes)
      lane = type.width == 1 ? Word{bits::any(lane)}
                             : bits::resize(std::move(lane), type.width, value.isSigned);
    value.isSigned = type.isSigned;
    value.exactBits = std::min<size_t>(value.exactBits, type.width);
    value.isAddressSized = type.isAddressSized;
    return checked(std::move(value));
  }

  void requireSmall(const Value &value) const {
    constexpr size_t safeBits = 31;
    for (const Word &lane : value.lanes)
      for (size_t i = std::min(safeBits, lane.size() - value.isSigned); i < lane.size(); ++i)
        require((active & lane[i]).isFalse());
  }

  Value checked(Value value) const {
    if (value.isAddressSized)
      requireSmall(value);
    return value;
  }

  static Value merge(const Bit &condition, Value yes, const Value &no) {
    if (condition.isTrue())
      return yes;
    require(yes.base == no.base && yes.lanes.size() == no.lanes.size());
    for (size_t lane = 0; lane < yes.lanes.size(); ++lane)
      yes.lanes[lane] = bits::choose(condition, std::move(yes.lanes[lane]), no.lanes[lane]);
    yes.exactBits = std::min(yes.exactBits, no.exactBits);
    yes.isAddressSized |= no.isAddressSized;
    return yes;
  }

  void executeLoop(const clang::Expr *condition, const clang::Stmt *body, const clang::Expr *step,
                   bool testsFirst);
  void declare(const clang::VarDecl &variable);

  Value read(const clang::Expr *place, bool isTotal);
  void write(const clang::Expr *place, Value value);
  Value input(const clang::Expr *source);
  Value load(const clang::Expr *place);
  Value loadEntry(const std::vector<uint64_t> &table, const clang::ArraySubscriptExpr &place);
  Value loadPart(const clang::Expr *whole, const clang::ArraySubscriptExpr &place);
  Value evaluateLanes(const clang::InitListExpr &list);
  Value evaluateComponent(const clang::ExtVectorElementExpr &component);
  Value evaluateBuiltin(llvm::StringRef name, const clang::CallExpr &call);
  Value evaluateCast(const clang::CastExpr &cast);
  Value evaluateUnary(const clang::UnaryOperator &unary);
  Value evaluateBinary(const clang::BinaryOperator &binary);
  Value evaluateChoice(const clang::Expr *condition, const clang::Expr *yes, const clang::Expr *no);
  Value evaluateCall(const clang::CallExpr &call);
  Value reinterpret(const Value &value, IntegerType type) const;
  Value apply(clang::BinaryOperatorKind operation, Value left, Value right, clang::QualType type);
  Word applyToLane(clang::BinaryOperatorKind operation, Word left, const Word &right, bool isSigned,
                   IntegerType type);
  bool hasVectorInput() const {
    return llvm::any_of(inputs, [](const Input &input) { return input.value.lanes.size() > 1; });
  }

  const Setting &setting;
  const clang::ASTContext &ast;
  std::function<Word(size_t, size_t)> makeInput;
  Exits *exits = nullptr;
  const clang::VarDecl *assigning = nullptr; ///< The `n` of `n = n + ...`.
  llvm::DenseSet<const clang::VarDecl *> declaredHere;
  size_t steps = 0;
  size_t callDepth = 0;
};

} // namespace clfold
