// get_local_size(0) is lifted as (size_t)128, since its type decides how its neighbours compute:
// for an int i of -1, `i < (size_t)128` is false. Most uses would not notice a plain 128.
#include "Analysis/Values.h"
#include "IR/Build.h"
#include "Optimise/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

/// In an argument of a macro it stays, or the argument's uses would differ.
bool isSize(const Expr &node) {
  return node.is(Op::Cast) && node->isGenerated() && !node->touchesMacro &&
         node->type == sizeType && node.operand(0).is(Op::Integer);
}

bool holdsSize(const Expr &node) { return isSize(node) || llvm::any_of(node->parts, holdsSize); }

bool isNumber(Type type) { return type.isInteger() || type.is(Type::Kind::Float); }

bool isArithmetic(const Expr &node) {
  return node.is(Op::Brackets) || node.is(Op::Convert) ||
         (isInfix(node->op) && node->op <= Op::BitOr && !isComparison(node->op));
}

Expr unconverted(const Expr &node) {
  return node.is(Op::Convert) ? unconverted(node.operand(0)) : node;
}

/// An answer such as `(get_num_groups(0) * 128)` needs no brackets where it stands alone.
Expr standingAlone(const Expr &node) {
  if (node.is(Op::Convert))
    return withEachPart(node, standingAlone);
  bool isOurs = node.is(Op::Brackets) && node->isReplacement && !node->touchesMacro &&
                node.operand(0)->source.begin == noIndex &&
                precedenceOf(node.operand(0)) > Precedence::Comma;
  return isOurs ? node.operand(0).standingFor(node->source) : node;
}

Expr withoutOwnBrackets(const Expr &node) {
  if (node->touchesMacro || !(node.is(Op::Assign) || node.is(Op::Call) || node.is(Op::Brackets)))
    return node;
  return withEachPart(node, standingAlone);
}

class CastDropper {
public:
  explicit CastDropper(Values &values) : values(values) {}

  /// Unless `typeMatters`, the result may have another integer type, with the same value.
  Expr visit(const Expr &node, bool typeMatters) {
    if (!holdsSize(node))
      return node;
    if (!typeMatters && computesInInt(node))
      return withoutCasts(node);
    bool isSure = values.canRelyOn(node->source);
    if (isSure && node.is(Op::Cast) && !node->touchesMacro && isSize(node.operand(0).bare()) &&
        (node->type == intType || node->type == uintType))
      if (std::optional<int64_t> size = values.constantOf(node))
        return inPlaceOf(node, integer(*size, node->type));
    unsigned position = 0;
    return withEachPart(node, [&](const Expr &part) {
      return isText(part->op) ? part
                              : visit(part, !isSure || matters(node, position++, typeMatters));
    });
  }

private:
  /// Whether every step of the arithmetic gives a value that an int holds, and none is negative.
  bool computesInInt(const Expr &node) {
    std::optional<Range> range = values.of(node).range;
    return range && range->isWithin({0, INT32_MAX}) &&
           (!isArithmetic(node) ||
            llvm::all_of(node.operands(), [&](const Expr &part) { return computesInInt(part); }));
  }

  Expr withoutCasts(const Expr &node) {
    if (isSize(node))
      return inPlaceOf(node, converted(sizeType, node.operand(0)));
    if (!isArithmetic(node))
      return visit(node, true);
    return withEachPart(node, [&](const Expr &part) { return withoutCasts(part); });
  }

  /// The type that the operand has on every device, or an unknown one.
  Type sureTypeOf(const Expr &operand) {
    bool isSure = values.canRelyOn(operand);
    forEachNode(operand, [&](const Expr &node) {
      isSure = isSure && !node->callee &&
               (!node->variable || values.canRelyOn(node->variable->typeTokens));
      // The declarations of a struct's members, and of names inside a leaf, are not at hand.
      isSure &= !node.is(Op::Name) && (isText(node->op) || node->type.kind != Type::Kind::Other);
    });
    return isSure ? unconverted(operand)->type : Type();
  }

  /// Whether an operator with this operand converts a size and an int to the same thing.
  bool dominates(const Expr &operand) {
    Type type = sureTypeOf(operand);
    return type.levels || type.is(Type::Kind::Float) ||
           (type.is(Type::Kind::Unsigned) && type.bits == 64);
  }

  bool isUnsigned(const Expr &operand) {
    Type type = sureTypeOf(operand);
    return type.is(Type::Kind::Unsigned) && type.bits >= 32;
  }

  bool matters(const Expr &parent, unsigned position, bool parentMatters) {
    switch (parent->op) {
    case Op::Brackets:
    case Op::Convert: return parentMatters;
    case Op::Cast:
    case Op::Assign: return !isNumber(parent->type);
    case Op::Element: return false;
    case Op::ShiftLeft:
    case Op::ShiftRight: return position == 0;
    case Op::Update: return !dominates(parent.operand(0)) && !isUnsigned(parent.operand(0));
    default: break;
    }
    if (!isInfix(parent->op) || parent->op > Op::BitOr)
      return true;
    Expr other = parent.operand(1 - position);
    // One of two sizes keeps its cast.
    if (position == 0 && holdsSize(other))
      return true;
    return !dominates(other) &&
           !(isComparison(parent->op) && (isUnsigned(other) || computesInInt(other)) &&
             values.constantOf(parent.operand(position)));
  }

  Values &values;
};

} // namespace

void dropSizeCasts(Program &program, Function &function) {
  Values values(program, function, Reliance::IfFixed);
  forEachStmt(function.body, [&](Stmt &statement) {
    if (statement.code.empty() ||
        anyLeaf(statement.code, [](const Node &leaf) { return leaf.op == Op::Inactive; }))
      return;
    bool isConverted = statement.variable && isNumber(statement.variable->type);
    statement.code = CastDropper(values).visit(statement.code, !isConverted);
    statement.code = standingAlone(rewritten(statement.code, withoutOwnBrackets));
  });
}

} // namespace clfold
