// What is tuned: a subject, and the values that the kernel's own macros may take.
#pragma once

#include "clfold/Verify/Subject.h"

namespace clfold {

struct TuningParameter {
  std::string name;
  std::vector<std::string> values;
};

/// An index for each parameter. All zeros gives the expected result.
using MacroChoice = std::vector<uint32_t>;

/// Threads may share one.
class Problem {
public:
  /// Without parameters. `subject` must outlive the problem.
  explicit Problem(const Subject &subject) : first(&subject) {}

  const std::vector<TuningParameter> &parameters() const { return tuned; }

  /// Whether the restrictions hold. Cheap.
  bool allows(const MacroChoice &choice) const;

  /// With those macros defined, and its own logical size, global size and arguments. It parses the
  /// source and holds a copy of every buffer. Throws a Refusal or a LaunchError.
  Subject subjectFor(const MacroChoice &choice) const;

private:
  const Subject *first;
  std::vector<TuningParameter> tuned;
};

} // namespace clfold
