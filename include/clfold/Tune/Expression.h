// Expressions of tuning parameters, in the spelling of C or of Python. docs/tune-macros.md has the
// language. All mistakes are LocatedUsageErrors that point into the text.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace clfold {

/// What an expression gives. Truth is the integer 1 or 0.
struct Term {
  using List = std::shared_ptr<const std::vector<Term>>;

  std::variant<int64_t, double, std::string, List> held;

  static Term listOf(std::vector<Term> items);
  /// The number that a macro with this text stands for, or else the text.
  static Term ofMacro(const std::string &text);

  /// Null unless it is a list.
  const std::vector<Term> *items() const;
  std::optional<double> number() const;
  /// Also of a real number without a fraction.
  std::optional<int64_t> whole() const;
  bool isTrue() const;
  /// As a macro would be defined.
  std::string str() const;
};

/// The names that an expression may use.
struct ExpressionNames {
  /// In the order of a choice's indices, each with a list of its values.
  std::vector<std::pair<std::string, Term>> parameters;
  std::map<std::string, Term> constants;
};

struct ExpressionNode;

/// Threads may share one.
class Expression {
public:
  /// `origin` says in messages where the text comes from. A `counter` is one more name, whose value
  /// is given to `evaluate`.
  Expression(std::string text, std::string origin, const ExpressionNames &names,
             const std::string &counter = "");

  /// `choice` has an index for each parameter.
  Term evaluate(std::span<const uint32_t> choice = {}, int64_t counter = 0) const;

  /// Refuses a fraction, and a number below `least`.
  uint64_t count(std::span<const uint32_t> choice, int64_t least = 1) const;

  const std::string &text() const { return written; }
  /// The indices of those that it depends on.
  const std::set<size_t> &parameters() const { return used; }

  [[noreturn]] void fail(const std::string &message, size_t at = 0) const;

private:
  friend class ExpressionParser;

  std::string written;
  std::string origin;
  std::set<size_t> used;
  std::shared_ptr<const ExpressionNode> root;
};

/// Splits at each `separator` that is outside brackets and quotes, and belongs to no `?:`.
std::vector<std::string> splitOutsideBrackets(std::string_view text, char separator);

/// Adds "; did you mean 'X'?" if one of `known` is close to `name`.
std::string withNearest(std::string message, const std::string &name,
                        const std::set<std::string> &known);

} // namespace clfold
