#include "ExpressionNode.h"
#include "clfold/Settings/SettingsFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <charconv>
#include <cmath>

namespace clfold {
namespace {

using Op = ExpressionNode::Op;

/// That one evaluation may make or walk.
constexpr uint64_t mostListItems = 1'000'000;

Term truth(bool holds) { return {int64_t{holds}}; }

bool areEqual(const Term &left, const Term &right) {
  if (left.items() && right.items())
    return std::ranges::equal(*left.items(), *right.items(), areEqual);
  if (left.held.index() != right.held.index())
    return left.number() && left.number() == right.number();
  return left.held == right.held;
}

class ExpressionEvaluator {
public:
  ExpressionEvaluator(const Expression &expression, std::span<const uint32_t> choice,
                      int64_t counter)
      : expression(expression), choice(choice), counters{Term{counter}} {}

  Term evaluate(const ExpressionNode &node) {
    auto operand = [&](size_t index) { return evaluate(node.operands[index]); };
    switch (node.op) {
    case Op::Constant: return node.constant;
    case Op::Parameter: return (*node.constant.items())[choice[node.slot]];
    case Op::Counter: return counters[node.slot];
    case Op::Negate: return arithmetic(node, Op::Subtract, Term{}, operand(0));
    case Op::Not: return truth(!operand(0).isTrue());
    case Op::Invert: return {~wholeOf(node, operand(0))};
    case Op::Chain: return chain(node);
    case Op::And:
    case Op::Or: {
      Term left = operand(0);
      return left.isTrue() == (node.op == Op::Or) ? left : operand(1);
    }
    case Op::Choose: return operand(operand(0).isTrue() ? 1 : 2);
    case Op::List: return list(node);
    case Op::ForEach: return comprehension(node);
    case Op::Index: return item(node, operand(0), wholeOf(node, operand(1)));
    case Op::Min:
    case Op::Max: return extreme(node, node.operands.size() == 1 ? operand(0) : list(node));
    case Op::Range: return range(node);
    default: break;
    }
    Term left = operand(0);
    return node.operands.size() == 1 ? function(node, left)
                                     : arithmetic(node, node.op, left, operand(1));
  }

private:
  [[noreturn]] void fail(const ExpressionNode &node, const std::string &message) const {
    expression.fail(message, node.at);
  }

  double numberOf(const ExpressionNode &node, const Term &term) const {
    if (std::optional<double> number = term.number())
      return *number;
    fail(node, "'" + term.str() + "' is no number");
  }

  int64_t wholeOf(const ExpressionNode &node, const Term &term) const {
    if (std::optional<int64_t> whole = term.whole())
      return *whole;
    fail(node, "'" + term.str() + "' is no whole number of 64 bits");
  }

  void spend(const ExpressionNode &node, uint64_t items) {
    listItems += items;
    if (listItems > mostListItems)
      fail(node, "its lists have more than " + std::to_string(mostListItems) + " items");
  }

  const std::vector<Term> &itemsOf(const ExpressionNode &node, const Term &term) {
    if (!term.items())
      fail(node, "'" + term.str() + "' is no list");
    spend(node, term.items()->size());
    return *term.items();
  }

  Term list(const ExpressionNode &node) {
    std::vector<Term> items;
    for (const ExpressionNode &operand : node.operands) {
      items.push_back(evaluate(operand));
      // Or a comprehension could double a nest of lists at each level, for one item's cost.
      if (const std::vector<Term> *inner = items.back().items();
          inner && llvm::any_of(*inner, std::mem_fn(&Term::items)))
        fail(operand, "lists are nested too deeply");
    }
    return Term::listOf(std::move(items));
  }

  Term comprehension(const ExpressionNode &node) {
    Term source = evaluate(node.operands[0]);
    std::vector<Term> items;
    for (const Term &each : itemsOf(node, source)) {
      counters.resize(node.slot + 1);
      counters[node.slot] = each;
      if (evaluate(node.operands[1]).isTrue())
        llvm::append_range(items, *evaluate(node.operands[2]).items());
    }
    return Term::listOf(std::move(items));
  }

  Term range(const ExpressionNode &node) {
    int64_t bounds[] = {0, 0, 1};
    for (auto [index, operand] : llvm::enumerate(node.operands))
      bounds[node.operands.size() == 1 ? 1 : index] = wholeOf(operand, evaluate(operand));
    auto [value, end, step] = bounds;
    if (step == 0)
      fail(node, "a range cannot have a step of 0");
    std::vector<Term> items;
    for (bool overflows = false; !overflows && (step > 0 ? value < end : value > end);
         overflows = llvm::AddOverflow(value, step, value)) {
      spend(node, 1);
      items.push_back({value});
    }
    return Term::listOf(std::move(items));
  }

  Term item(const ExpressionNode &node, const Term &list, int64_t index) {
    const std::vector<Term> &items = itemsOf(node, list);
    if (index < -std::ssize(items) || index >= std::ssize(items))
      fail(node, list.str() + " has no item " + std::to_string(index));
    return items[index < 0 ? index + std::ssize(items) : index];
  }

  bool isLess(const ExpressionNode &node, const Term &left, const Term &right) const {
    const auto *one = std::get_if<int64_t>(&left.held);
    const auto *other = std::get_if<int64_t>(&right.held);
    return one && other ? *one < *other : numberOf(node, left) < numberOf(node, right);
  }

  Term extreme(const ExpressionNode &node, const Term &list) {
    const std::vector<Term> &items = itemsOf(node, list);
    if (items.empty())
      fail(node, "the list is empty");
    return *std::ranges::min_element(items, [&](const Term &left, const Term &right) {
      return node.op == Op::Min ? isLess(node, left, right) : isLess(node, right, left);
    });
  }

  bool holds(const ExpressionNode &node, const Term &one, const Term &other) {
    switch (node.op) {
    case Op::Less: return isLess(node, one, other);
    case Op::AtMost: return !isLess(node, other, one);
    case Op::Greater: return isLess(node, other, one);
    case Op::AtLeast: return !isLess(node, one, other);
    case Op::Equal: return areEqual(one, other);
    case Op::Unequal: return !areEqual(one, other);
    default:
      return llvm::any_of(itemsOf(node, other), [&](const Term &each) {
               return areEqual(one, each);
             }) == (node.op == Op::In);
    }
  }

  Term chain(const ExpressionNode &node) {
    Term left = evaluate(node.operands.front());
    for (const ExpressionNode &link : llvm::drop_begin(node.operands)) {
      Term right = evaluate(link.operands.front());
      if (!holds(link, left, right))
        return truth(false);
      left = std::move(right);
    }
    return truth(true);
  }

  Term real(const ExpressionNode &node, double value) const {
    if (!std::isfinite(value))
      fail(node, "the result is no finite number");
    return {value};
  }

  Term function(const ExpressionNode &node, const Term &value) {
    if (node.op == Op::AsList)
      return Term::listOf(itemsOf(node, value));
    if (node.op == Op::Length)
      return {std::ssize(itemsOf(node, value))};
    if (node.op == Op::Sum) {
      Term sum;
      for (const Term &each : itemsOf(node, value))
        sum = arithmetic(node, Op::Add, sum, each);
      return sum;
    }
    double number = numberOf(node, value);
    switch (node.op) {
    case Op::Abs: return number < 0 ? arithmetic(node, Op::Subtract, Term{}, value) : value;
    case Op::Real: return {number};
    case Op::Log2: return real(node, std::log2(number));
    case Op::Ceil: number = std::ceil(number); break;
    case Op::Floor: number = std::floor(number); break;
    default: number = std::trunc(number); break;
    }
    return {wholeOf(node, value.whole() ? value : Term{number})};
  }

  /// Returns whether it overflows.
  static bool raise(int64_t base, int64_t exponent, int64_t &result) {
    for (result = 1; exponent > 0; exponent /= 2)
      if ((exponent % 2 && llvm::MulOverflow(result, base, result)) ||
          (exponent > 1 && llvm::MulOverflow(base, base, base)))
        return true;
    return false;
  }

  int64_t wholeArithmetic(const ExpressionNode &node, Op op, int64_t left, int64_t right) const {
    if ((op == Op::ShiftLeft || op == Op::ShiftRight) && (right < 0 || right > 62))
      fail(node, "it shifts by " + std::to_string(right));
    int64_t result = 0;
    bool overflows = false;
    switch (op) {
    case Op::Add: overflows = llvm::AddOverflow(left, right, result); break;
    case Op::Subtract: overflows = llvm::SubOverflow(left, right, result); break;
    case Op::Multiply: overflows = llvm::MulOverflow(left, right, result); break;
    case Op::ShiftLeft: overflows = llvm::MulOverflow(left, int64_t{1} << right, result); break;
    case Op::ShiftRight: return left >> right;
    case Op::BitAnd: return left & right;
    case Op::BitOr: return left | right;
    case Op::BitXor: return left ^ right;
    case Op::FloorDivide:
    case Op::Remainder:
      if (right == -1)
        return op == Op::Remainder ? 0 : wholeArithmetic(node, Op::Subtract, 0, left);
      if (left % right != 0 && (left < 0) != (right < 0))
        return op == Op::Remainder ? left % right + right : left / right - 1;
      return op == Op::Remainder ? left % right : left / right;
    default: overflows = raise(left, right, result); break;
    }
    if (overflows)
      fail(node, "the result does not fit 64 bits");
    return result;
  }

  Term arithmetic(const ExpressionNode &node, Op op, const Term &left, const Term &right) {
    if (op == Op::Add && left.items()) {
      std::vector<Term> joined = itemsOf(node, left);
      llvm::append_range(joined, itemsOf(node, right));
      return Term::listOf(std::move(joined));
    }
    double one = numberOf(node, left);
    double other = numberOf(node, right);
    if (other == 0 && (op == Op::Divide || op == Op::FloorDivide || op == Op::Remainder))
      fail(node, "it divides by zero");
    bool staysWhole = std::holds_alternative<int64_t>(left.held) &&
                      std::holds_alternative<int64_t>(right.held) && op != Op::Divide &&
                      (op != Op::Power || other >= 0);
    if (!staysWhole)
      switch (op) {
      case Op::Add: return real(node, one + other);
      case Op::Subtract: return real(node, one - other);
      case Op::Multiply: return real(node, one * other);
      case Op::Divide: return real(node, one / other);
      case Op::FloorDivide: return real(node, std::floor(one / other));
      case Op::Remainder: return real(node, one - other * std::floor(one / other));
      case Op::Power: return real(node, std::pow(one, other));
      default: break;
      }
    return {wholeArithmetic(node, op, wholeOf(node, left), wholeOf(node, right))};
  }

  const Expression &expression;
  std::span<const uint32_t> choice;
  llvm::SmallVector<Term, 2> counters;
  uint64_t listItems = 0;
};

} // namespace

Term Term::listOf(std::vector<Term> items) {
  return {std::make_shared<const std::vector<Term>>(std::move(items))};
}

const std::vector<Term> *Term::items() const {
  const List *list = std::get_if<List>(&held);
  return list ? list->get() : nullptr;
}

std::optional<double> Term::number() const {
  if (const auto *integer = std::get_if<int64_t>(&held))
    return static_cast<double>(*integer);
  const auto *real = std::get_if<double>(&held);
  return real ? std::optional(*real) : std::nullopt;
}

std::optional<int64_t> Term::whole() const {
  if (const auto *integer = std::get_if<int64_t>(&held))
    return *integer;
  std::optional<double> real = number();
  if (!real || *real != std::trunc(*real) || std::fabs(*real) >= 0x1p63)
    return std::nullopt;
  return static_cast<int64_t>(*real);
}

bool Term::isTrue() const {
  if (const auto *text = std::get_if<std::string>(&held))
    return !text->empty();
  return items() ? !items()->empty() : number() != 0;
}

std::string Term::str() const {
  if (const auto *text = std::get_if<std::string>(&held))
    return *text;
  if (const auto *integer = std::get_if<int64_t>(&held))
    return std::to_string(*integer);
  if (items())
    return "[" + llvm::join(llvm::map_range(*items(), std::mem_fn(&Term::str)), ", ") + "]";
  char digits[32];
  std::string text(digits, std::to_chars(digits, std::end(digits), std::get<double>(held)).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Term Expression::evaluate(std::span<const uint32_t> choice, int64_t counter) const {
  return ExpressionEvaluator(*this, choice, counter).evaluate(*root);
}

uint64_t Expression::count(std::span<const uint32_t> choice, int64_t least) const {
  Term value = evaluate(choice);
  std::optional<int64_t> whole = value.whole();
  if (!whole || *whole < least)
    fail("'" + written + "' is " + value.str() + ", which is no " + (least > 0 ? "positive " : "") +
         "whole number" + (least == 0 ? " from 0 up" : "") +
         (!whole && value.number() ? "; // rounds down, and ceil() up" : ""));
  return *whole;
}

void Expression::fail(const std::string &message, size_t at) const {
  throw LocatedUsageError({.message = origin + ": " + message,
                           .column = static_cast<unsigned>(at + 1),
                           .sourceLine = written});
}

} // namespace clfold
