// Tuning problems in the T1 format that Kernel Tuner and KTT share. docs/tune-macros.md says how
// each key is read. All throw a LaunchError or a UsageError that names the key.
#pragma once

#include "Formula.h"
#include "clfold/Support/JsonValue.h"
#include "clfold/Tune/Problem.h"
#include "clfold/Verify/Arguments.h"

namespace clfold {

/// Whether a launch file is in this format, and not in clfold's own.
bool isT1File(const std::string &path);

struct T1File {
  explicit T1File(const std::string &path);

  /// The file's own choice among the devices of `worker`, for --device. Empty if it has none.
  std::string device(const WorkerCommand &worker) const;

  /// What Kernel Tuner defines beside the parameters, as far as `text` mentions it.
  std::vector<std::pair<std::string, Formula>> macrosFor(std::string_view text) const;

  std::string path;
  JsonValue kernel; ///< The KernelSpecification.
  std::filesystem::path source;
  std::vector<std::string> buildWords;
  std::vector<TuningParameter> parameters; ///< Each with its default first.
  std::map<std::string, Term> constants;
  Formulas conditions;
  Formulas localSize;
  Formulas globalSize; ///< In work-items.
  std::optional<double> seconds;
  std::optional<double> choiceCount;
  std::optional<double> choiceFraction;
  Diagnostics notes; ///< Of the keys that have no effect.
};

/// Nothing if the key is missing or null.
std::optional<JsonValue> findT1Key(const JsonValue &object, const std::string &key);

/// The elements of a list that may be missing.
std::vector<JsonValue> t1Elements(const JsonValue &object, const std::string &key);

/// Of a number, a truth value or a string.
Formula t1Formula(const JsonValue &value);

} // namespace clfold
