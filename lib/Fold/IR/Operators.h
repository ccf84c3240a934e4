// The kinds of node in an expression, and how C spells and binds them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace clfold {

enum class Op : uint8_t {
  // Text. It is printed, and is no operand of its parent.
  Token,    ///< One token of the source.
  Word,     ///< Generated, with its own spacing.
  Pragma,   ///< `directive` says where it stood, unless it is generated.
  Inactive, ///< What this parse did not see: a conditional's lines and other branches.

  Opaque,     ///< Not understood. It may do all that its effects say, to any of its operands.
  Branches,   ///< An `if` with an `else` inside a leaf: the condition and the two statements.
  Repetition, ///< A loop inside a leaf.
  Assembly,

  Variable, ///< One of the tree's. Its name is decided later.
  Slot,     ///< One item's copy of a variable: the variable, then an index for each dimension.
  Name,     ///< Declared at file scope, by the driver, or inside the leaf.
  Integer,  ///< A literal, an enumerator, or a constant at file scope.
  Query,    ///< A work-item function as the device answers it, and its dimension.
  Call,

  Brackets,
  Convert, ///< A conversion that is not written.
  Cast,
  Load, ///< The value of a place. A private variable needs none.
  Element,
  Member,
  Dereference,
  AddressOf,
  Negate,
  Complement,
  Not,

  Multiply,
  Divide,
  Remainder,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Less,
  Greater,
  AtMost,
  AtLeast,
  Equal,
  Unequal,
  BitAnd,
  BitXor,
  BitOr,
  And,
  Or,
  Assign,
  Comma,

  Update, ///< `a += b` and its kin, by `combination`. `a++` and `a--` have one operand.
  Choice,
};

/// From the loosest to the tightest.
enum class Precedence : uint8_t {
  Comma,
  Assignment,
  Choice,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relation,
  Shift,
  Sum,
  Product,
  Prefix,
  Postfix,
};

enum class Query : uint8_t { LocalId, LocalSize, GlobalId, GlobalOffset, GroupId, GroupCount };

constexpr bool isText(Op op) { return op <= Op::Inactive; }
constexpr bool isInfix(Op op) { return op >= Op::Multiply && op <= Op::Comma; }
constexpr bool isComparison(Op op) { return op >= Op::Less && op <= Op::Unequal; }

/// The operator as C spells it, or a word for a node that has none.
std::string_view nameOf(Op op);
Precedence precedenceOf(Op op);
/// How many operands such a node has, if that is fixed.
std::optional<unsigned> arityOf(Op op);
std::optional<Op> findInfix(std::string_view spelling);

std::string_view nameOf(Query query);
std::optional<Query> findQuery(std::string_view name);

} // namespace clfold
