#include "ExpressionNode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace clfold {
namespace {

using llvm::StringRef;
using Op = ExpressionNode::Op;
using Operators = std::vector<std::pair<StringRef, Op>>;

/// They bound the depth of recursion, here and in an evaluation.
constexpr size_t mostNesting = 100;
constexpr size_t mostOperators = 500;

struct KnownFunction {
  StringRef name;
  Op op;
  size_t least = 1; ///< Arguments.
  size_t most = 1;
};

constexpr KnownFunction knownFunctions[] = {{"min", Op::Min, 1, SIZE_MAX},
                                            {"max", Op::Max, 1, SIZE_MAX},
                                            {"abs", Op::Abs},
                                            {"ceil", Op::Ceil},
                                            {"floor", Op::Floor},
                                            {"int", Op::Truncate},
                                            {"float", Op::Real},
                                            {"log2", Op::Log2},
                                            {"pow", Op::Power, 2, 2},
                                            {"len", Op::Length},
                                            {"sum", Op::Sum},
                                            {"range", Op::Range, 1, 3},
                                            {"list", Op::AsList}};

/// The loosest first, in Python's order.
const std::vector<Operators> &binaryOperators() {
  static const std::vector<Operators> levels{
      {{"|", Op::BitOr}},
      {{"^", Op::BitXor}},
      {{"&", Op::BitAnd}},
      {{"<<", Op::ShiftLeft}, {">>", Op::ShiftRight}},
      {{"+", Op::Add}, {"-", Op::Subtract}},
      {{"*", Op::Multiply}, {"/", Op::Divide}, {"//", Op::FloorDivide}, {"%", Op::Remainder}}};
  return levels;
}

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_'; }

bool startsNumber(StringRef text) {
  text.consume_front(".");
  return !text.empty() && llvm::isDigit(text[0]);
}

/// With C's suffixes.
std::optional<Term> readNumber(StringRef text) {
  if (!startsNumber(text))
    return std::nullopt;
  if (int64_t whole = 0; !text.rtrim("uUlL").getAsInteger(0, whole))
    return Term{whole};
  if (double real = 0; text.find_first_of(".eE") != StringRef::npos &&
                       !text.rtrim("fF").getAsDouble(real) && std::isfinite(real))
    return Term{real};
  return std::nullopt;
}

size_t tokenLength(StringRef rest) {
  if (rest.empty())
    return 0;
  if (rest[0] == '"' || rest[0] == '\'')
    return std::min(rest.find(rest[0], 1), rest.size() - 1) + 1;
  if (startsNumber(rest) || isInWord(rest[0])) {
    bool hasExponent = startsNumber(rest) && !rest.starts_with_insensitive("0x");
    size_t end = 1;
    while (end < rest.size() && (isInWord(rest[end]) || rest[end] == '.' ||
                                 (hasExponent && llvm::toLower(rest[end - 1]) == 'e' &&
                                  (rest[end] == '+' || rest[end] == '-'))))
      ++end;
    return end;
  }
  for (StringRef pair : {"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"})
    if (rest.starts_with(pair))
      return 2;
  return std::max<size_t>(rest.take_until([](char c) { return llvm::isASCII(c); }).size(), 1);
}

template <typename... Operands> ExpressionNode nodeOf(Op op, size_t at, Operands... operands) {
  ExpressionNode node{op, at};
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

ExpressionNode constantOf(Term value, size_t at) {
  return {Op::Constant, at, {}, std::move(value)};
}

} // namespace

class ExpressionParser {
public:
  ExpressionParser(Expression &expression, const ExpressionNames &names, StringRef counter)
      : expression(expression), names(names), counters{counter} {}

  ExpressionNode parse() {
    moveTo(0);
    ExpressionNode first = conditional();
    ExpressionNode all = token == "," ? restOfList(std::move(first), "") : std::move(first);
    if (!token.empty())
      expected(token == "=" ? "'==', which compares" : "an operator");
    return all;
  }

private:
  void moveTo(size_t place) {
    StringRef rest = StringRef(expression.written).substr(place).ltrim();
    at = expression.written.size() - rest.size();
    token = rest.take_front(tokenLength(rest));
  }

  StringRef next() {
    StringRef taken = token;
    moveTo(at + token.size());
    return taken;
  }

  bool take(StringRef word) {
    if (token != word)
      return false;
    next();
    return true;
  }

  [[noreturn]] void expected(const std::string &what) const {
    expression.fail("expected " + what + ", but found " +
                        (token.empty() ? "the end" : "'" + token.str() + "'"),
                    at);
  }

  void require(StringRef word) {
    if (!take(word))
      expected("'" + word.str() + "'");
  }

  void countOperator() {
    if (++operators > mostOperators)
      expression.fail("it has too many operators", at);
  }

  std::optional<Op> takeOneOf(const Operators &choices) {
    for (auto [spelling, op] : choices)
      if (take(spelling)) {
        countOperator();
        return op;
      }
    return std::nullopt;
  }

  ExpressionNode conditional() {
    if (++nesting > mostNesting)
      expression.fail("it is nested too deeply", at);
    ExpressionNode node = logical(Op::Or);
    size_t place = at;
    if (take("?")) {
      ExpressionNode chosen = conditional();
      require(":");
      node = nodeOf(Op::Choose, place, std::move(node), std::move(chosen), conditional());
    } else if (take("if")) {
      ExpressionNode condition = logical(Op::Or);
      require("else");
      node = nodeOf(Op::Choose, place, std::move(condition), std::move(node), conditional());
    }
    --nesting;
    return node;
  }

  ExpressionNode logical(Op op) {
    auto operand = [&] { return op == Op::Or ? logical(Op::And) : negation(); };
    ExpressionNode node = operand();
    while (token == (op == Op::Or ? "or" : "and") || token == (op == Op::Or ? "||" : "&&")) {
      countOperator();
      size_t place = at;
      bool givesTruth = !isInWord(next()[0]);
      node = nodeOf(op, place, std::move(node), operand());
      if (givesTruth)
        node = nodeOf(Op::Not, place, nodeOf(Op::Not, place, std::move(node)));
    }
    return node;
  }

  ExpressionNode negation() {
    size_t place = at;
    return takeOneOf({{"not", Op::Not}}) ? nodeOf(Op::Not, place, negation()) : comparison();
  }

  ExpressionNode comparison() {
    static const Operators comparisons{{"<", Op::Less},     {"<=", Op::AtMost}, {">", Op::Greater},
                                       {">=", Op::AtLeast}, {"==", Op::Equal},  {"!=", Op::Unequal},
                                       {"in", Op::In},      {"not", Op::NotIn}};
    size_t place = at;
    ExpressionNode chain = nodeOf(Op::Chain, place, binary(0));
    for (place = at; std::optional<Op> op = takeOneOf(comparisons); place = at) {
      if (op == Op::NotIn)
        require("in");
      chain.operands.push_back(nodeOf(*op, place, binary(0)));
    }
    return std::move(chain.operands.size() == 1 ? chain.operands.front() : chain);
  }

  ExpressionNode binary(size_t level) {
    if (level == binaryOperators().size())
      return unary();
    ExpressionNode node = binary(level + 1);
    for (size_t place = at; std::optional<Op> op = takeOneOf(binaryOperators()[level]); place = at)
      node = nodeOf(*op, place, std::move(node), binary(level + 1));
    return node;
  }

  ExpressionNode unary() {
    size_t place = at;
    while (take("+")) {
    }
    if (std::optional<Op> op = takeOneOf({{"-", Op::Negate}, {"!", Op::Not}, {"~", Op::Invert}}))
      return nodeOf(*op, place, unary());
    ExpressionNode node = primary();
    for (place = at; takeOneOf({{"[", Op::Index}}); place = at) {
      node = nodeOf(Op::Index, place, std::move(node), conditional());
      require("]");
    }
    if (takeOneOf({{"**", Op::Power}}))
      return nodeOf(Op::Power, place, std::move(node), unary());
    return node;
  }

  ExpressionNode primary() {
    size_t place = at;
    if (take("["))
      return list("]");
    if (take("(")) {
      if (token == ")" || findFor())
        return list(")");
      ExpressionNode first = conditional();
      return take(")") ? std::move(first) : restOfList(std::move(first), ")");
    }
    if (token.starts_with("'") || token.starts_with("\"")) {
      if (token.size() < 2 || token.back() != token.front())
        expression.fail("this quote is not closed", at);
      return constantOf({next().drop_front().drop_back().str()}, place);
    }
    if (startsNumber(token)) {
      std::optional<Term> number = readNumber(token);
      if (!number)
        expression.fail("'" + token.str() + "' is no number, or too large", at);
      next();
      return constantOf(*number, place);
    }
    if (token.empty() || !isInWord(token[0]))
      expected("a number, a name or '('");
    StringRef word = next();
    return take("(") ? call(word, place) : name(word.str(), place);
  }

  ExpressionNode name(const std::string &word, size_t place) {
    for (size_t slot = counters.size(); slot-- > 0;)
      if (counters[slot] == word)
        return {Op::Counter, place, {}, {}, slot};
    std::set<std::string> known;
    for (auto [slot, parameter] : llvm::enumerate(names.parameters)) {
      if (parameter.first == word) {
        expression.used.insert(slot);
        return {Op::Parameter, place, {}, parameter.second, slot};
      }
      known.insert(parameter.first);
    }
    if (names.constants.contains(word))
      return constantOf(names.constants.at(word), place);
    if (llvm::is_contained({"True", "true", "False", "false"}, StringRef(word)))
      return constantOf({int64_t{llvm::toLower(word[0]) == 't'}}, place);
    for (const auto &constant : names.constants)
      known.insert(constant.first);
    expression.fail(
        withNearest("'" + word + "' is no tuning parameter, and no number from -D or --arg", word,
                    known),
        place);
  }

  ExpressionNode call(StringRef word, size_t place) {
    StringRef plain = word;
    for (StringRef module : {"math.", "np.", "numpy."})
      plain.consume_front(module);
    const auto *function = std::ranges::find(knownFunctions, plain, &KnownFunction::name);
    if (function == std::end(knownFunctions))
      expression.fail(
          "there is no function '" + word.str() + "'; the functions are " +
              llvm::join(llvm::map_range(knownFunctions, std::mem_fn(&KnownFunction::name)), ", "),
          place);
    ExpressionNode node = list(")");
    if (node.op == Op::ForEach)
      node = nodeOf(Op::List, place, std::move(node));
    if (node.operands.size() < function->least || node.operands.size() > function->most)
      expression.fail("'" + word.str() + "' does not take " + std::to_string(node.operands.size()) +
                          " arguments",
                      place);
    node.op = function->op;
    node.at = place;
    // As in Kernel Tuner, max(TILE) is the largest value that TILE can take.
    if (ExpressionNode &only = node.operands.front(); (node.op == Op::Min || node.op == Op::Max) &&
                                                      node.operands.size() == 1 &&
                                                      only.op == Op::Parameter)
      only.op = Op::Constant;
    return node;
  }

  ExpressionNode restOfList(ExpressionNode first, StringRef closer) {
    size_t place = first.at;
    ExpressionNode node = nodeOf(Op::List, place, std::move(first));
    while (take(",") && token != closer)
      node.operands.push_back(conditional());
    if (!closer.empty())
      require(closer);
    return node;
  }

  /// The place of the `for`, if the open bracket holds a comprehension.
  std::optional<size_t> findFor() {
    size_t start = at;
    for (int depth = 0; !token.empty(); next()) {
      depth += (token == "(" || token == "[") - (token == ")" || token == "]");
      if (depth < 0 || (depth == 0 && (token == "for" || token == ",")))
        break;
    }
    bool found = token == "for";
    size_t place = at;
    moveTo(start);
    return found ? std::optional(place) : std::nullopt;
  }

  ExpressionNode list(StringRef closer) {
    size_t start = at;
    if (take(closer))
      return {Op::List, start};
    std::optional<size_t> loop = findFor();
    if (!loop)
      return restOfList(conditional(), closer);
    moveTo(*loop);
    ExpressionNode node = comprehension(start, *loop);
    require(closer);
    return node;
  }

  /// The item stands from `start` to `end`. It is read last, when its counters are known.
  ExpressionNode comprehension(size_t start, size_t end) {
    size_t place = at;
    if (!takeOneOf({{"for", Op::ForEach}})) {
      moveTo(start);
      ExpressionNode item = nodeOf(Op::List, start, conditional());
      if (at != end)
        expected("'for'");
      moveTo(place);
      return item;
    }
    if (token.empty() || !isInWord(token[0]) || startsNumber(token))
      expected("a name");
    StringRef counter = next();
    require("in");
    ExpressionNode node = nodeOf(Op::ForEach, place, logical(Op::Or));
    node.slot = counters.size();
    counters.push_back(counter);
    node.operands.push_back(take("if") ? logical(Op::Or) : constantOf({int64_t{1}}, place));
    node.operands.push_back(comprehension(start, end));
    counters.pop_back();
    return node;
  }

  Expression &expression;
  const ExpressionNames &names;
  std::vector<StringRef> counters;
  StringRef token; ///< Empty at the end.
  size_t at = 0;
  size_t nesting = 0;
  size_t operators = 0;
};

Expression::Expression(std::string text, std::string origin, const ExpressionNames &names,
                       const std::string &counter)
    : written(std::move(text)), origin(std::move(origin)) {
  // A message shows it as one line.
  std::ranges::replace_if(written, llvm::isSpace, ' ');
  root = std::make_shared<ExpressionNode>(ExpressionParser(*this, names, counter).parse());
}

Term Term::ofMacro(const std::string &text) {
  StringRef digits = StringRef(text).trim();
  while (digits.starts_with("(") && digits.ends_with(")"))
    digits = digits.drop_front().drop_back().trim();
  bool isNegative = digits.consume_front("-");
  std::optional<Term> number = readNumber(digits);
  if (!number || !isNegative)
    return number.value_or(Term{text});
  const auto *whole = std::get_if<int64_t>(&number->held);
  return whole ? Term{-*whole} : Term{-*number->number()};
}

std::vector<std::string> splitOutsideBrackets(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  int questions = 0;
  char quote = 0;
  for (char c : text) {
    if (quote) {
      quote = c == quote ? '\0' : quote;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '?' || (c == ':' && questions > 0)) {
      questions += c == '?' ? 1 : -1;
    } else if (c == separator && depth == 0) {
      parts.emplace_back();
      continue;
    } else {
      depth += StringRef("([{").contains(c) - StringRef(")]}").contains(c);
    }
    parts.back() += c;
  }
  return parts;
}

std::string withNearest(std::string message, const std::string &name,
                        const std::set<std::string> &known) {
  auto distance = [&](const std::string &other) {
    return StringRef(name).edit_distance_insensitive(other);
  };
  auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= (name.size() + 2) / 3 - (name.size() < 2))
    message += "; did you mean '" + *nearest + "'?";
  return message;
}

} // namespace clfold
