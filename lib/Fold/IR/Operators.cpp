#include "IR/Operators.h"

#include <algorithm>
#include <array>

namespace clfold {
namespace {

struct Row {
  Op op;
  std::string_view name;
  Precedence precedence;
  std::optional<unsigned> arity;
};

using enum Precedence;

constexpr auto rows = std::to_array<Row>({
    {Op::Token, "token", Postfix, 0},
    {Op::Word, "word", Postfix, 0},
    {Op::Pragma, "pragma", Postfix, 0},
    {Op::Inactive, "inactive", Postfix, 0},
    {Op::Opaque, "opaque", Assignment},
    {Op::Branches, "branches", Assignment, 3},
    {Op::Repetition, "repetition", Assignment},
    {Op::Assembly, "assembly", Assignment},
    {Op::Variable, "variable", Postfix, 0},
    {Op::Slot, "slot", Postfix},
    {Op::Name, "name", Postfix},
    {Op::Integer, "integer", Postfix},
    {Op::Query, "query", Postfix, 1},
    {Op::Call, "call", Postfix},
    {Op::Brackets, "brackets", Postfix, 1},
    {Op::Convert, "convert", Postfix, 1},
    {Op::Cast, "cast", Prefix, 1},
    {Op::Load, "load", Postfix, 1},
    {Op::Element, "element", Postfix, 2},
    {Op::Member, "member", Postfix, 1},
    {Op::Dereference, "*", Prefix, 1},
    {Op::AddressOf, "&", Prefix, 1},
    {Op::Negate, "-", Prefix, 1},
    {Op::Complement, "~", Prefix, 1},
    {Op::Not, "!", Prefix, 1},
    {Op::Multiply, "*", Product, 2},
    {Op::Divide, "/", Product, 2},
    {Op::Remainder, "%", Product, 2},
    {Op::Add, "+", Sum, 2},
    {Op::Subtract, "-", Sum, 2},
    {Op::ShiftLeft, "<<", Shift, 2},
    {Op::ShiftRight, ">>", Shift, 2},
    {Op::Less, "<", Relation, 2},
    {Op::Greater, ">", Relation, 2},
    {Op::AtMost, "<=", Relation, 2},
    {Op::AtLeast, ">=", Relation, 2},
    {Op::Equal, "==", Equality, 2},
    {Op::Unequal, "!=", Equality, 2},
    {Op::BitAnd, "&", BitAnd, 2},
    {Op::BitXor, "^", BitXor, 2},
    {Op::BitOr, "|", BitOr, 2},
    {Op::And, "&&", And, 2},
    {Op::Or, "||", Or, 2},
    {Op::Assign, "=", Assignment, 2},
    {Op::Comma, ",", Comma, 2},
    {Op::Update, "update", Assignment},
    {Op::Choice, "?:", Choice, 3},
});
static_assert(std::ranges::is_sorted(rows, {}, &Row::op) &&
              rows.size() == static_cast<size_t>(Op::Choice) + 1);

constexpr auto queryNames =
    std::to_array<std::string_view>({"get_local_id", "get_local_size", "get_global_id",
                                     "get_global_offset", "get_group_id", "get_num_groups"});

} // namespace

std::string_view nameOf(Op op) { return rows[static_cast<size_t>(op)].name; }
Precedence precedenceOf(Op op) { return rows[static_cast<size_t>(op)].precedence; }
std::optional<unsigned> arityOf(Op op) { return rows[static_cast<size_t>(op)].arity; }

std::optional<Op> findInfix(std::string_view spelling) {
  for (const Row &row : rows)
    if (isInfix(row.op) && row.name == spelling)
      return row.op;
  return std::nullopt;
}

std::string_view nameOf(Query query) { return queryNames[static_cast<size_t>(query)]; }

std::optional<Query> findQuery(std::string_view name) {
  const auto *found = std::ranges::find(queryNames, name);
  if (found == queryNames.end())
    return std::nullopt;
  return static_cast<Query>(found - queryNames.begin());
}

} // namespace clfold
