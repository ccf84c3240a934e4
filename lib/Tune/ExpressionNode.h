// The tree that ExpressionParser.cpp makes, and Expression.cpp evaluates.
#pragma once

#include "clfold/Tune/Expression.h"

namespace clfold {

struct ExpressionNode {
  // clang-format off
  enum class Op {
    Constant,
    Parameter, ///< Item `slot` of the choice is an index into `constant`.
    Counter,   ///< Of a comprehension; `slot` 0 is the caller's.
    Negate, Not, Invert,
    Add, Subtract, Multiply, Divide, FloorDivide, Remainder, Power,
    ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
    Chain,     ///< A value, and then comparisons, each with its right side.
    Less, AtMost, Greater, AtLeast, Equal, Unequal, In, NotIn,
    And, Or,   ///< They give one of their operands, as in Python.
    Choose,    ///< The condition comes first.
    List,
    ForEach,   ///< A list, a condition, and what gives the items to append for counter `slot`.
    Index,
    Min, Max, Abs, Ceil, Floor, Truncate, Real, Log2, Length, Sum, Range, AsList,
  };
  // clang-format on

  Op op = Op::Constant;
  size_t at = 0; ///< In the text.
  std::vector<ExpressionNode> operands;
  Term constant;
  size_t slot = 0;
};

} // namespace clfold
