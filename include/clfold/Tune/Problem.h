// What is tuned: a subject, and the values that the kernel's own macros may take.
#pragma once

#include "clfold/Verify/LaunchOptions.h"

namespace clfold {

struct TuningParameter {
  std::string name;
  std::vector<std::string> values;
};

/// An index for each parameter. All zeros gives the expected result.
using MacroChoice = std::vector<uint32_t>;

/// The texts of the options. The sizes are empty unless they are expressions.
struct ProblemOptions {
  std::vector<std::pair<std::string, std::string>> parameters; ///< Names, and lists of values.
  std::vector<std::string> restrictions;
  std::string localSize; ///< It may start with KERNEL=.
  std::string globalSize;
  std::string globalOffset;

  bool isEmpty() const {
    return parameters.empty() && restrictions.empty() &&
           (localSize + globalSize + globalOffset).empty();
  }
};

/// Whether the value of an option for a size is more than plain numbers, or `any`.
bool isSizeExpression(std::string_view text);

/// Threads may share one.
class Problem {
public:
  /// Without parameters. `subject` must outlive the problem.
  explicit Problem(const Subject &subject) : borrowed(&subject) {}

  /// From the options, and from a T1 file if that is the operand or the launch file. Starts the
  /// worker, and throws as `LaunchOptions::prepare` does.
  Problem(LaunchOptions launch, const ProblemOptions &options, const TypedCommand &typed);

  const std::vector<TuningParameter> &parameters() const;

  /// Whether the restrictions hold. Cheap.
  bool allows(const MacroChoice &choice) const;

  /// With those macros defined, and its own logical size, global size and arguments. It parses the
  /// source and holds a copy of every buffer. Throws a Refusal or a LaunchError.
  Subject subjectFor(const MacroChoice &choice) const;

  /// The names of the macros that `subjectFor` defines.
  std::vector<std::string> definedMacros() const;

  /// The names of the parameters that the sizes or the arguments depend on.
  std::vector<std::string> parametersOfLaunch() const;

  /// A T1 file's budgets: in seconds, and in choices that may be measured.
  std::optional<double> budget() const;
  std::optional<uint64_t> mostChoices() const;

private:
  class Statement;

  const Subject *borrowed = nullptr;
  std::shared_ptr<const Statement> statement;
};

} // namespace clfold
