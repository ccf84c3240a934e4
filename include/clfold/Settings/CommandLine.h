// The words of a command, read by a table of options.
#pragma once

#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Usage/OptionTable.h"

#include <memory>

namespace clfold {

class Matcher;

/// Words that have been told apart, but have had no effect yet.
struct CommandLine {
  std::vector<OptionValue> options; ///< A build option has the name `anyBuildOption`.
  std::vector<std::string> operands;

  /// The last option with this name, or null.
  const OptionValue *find(std::string_view name) const;

  /// About options that do less than they seem to.
  Diagnostics warnings() const;
};

/// Knows the options of one command. All its mistakes are UsageErrors.
class OptionReader {
public:
  /// The table must outlive it.
  OptionReader(const OptionTable &table, const Command &command);

  bool knows(std::string_view name) const { return findOption(options, name); }

  /// Whether the command's own row of that name is a key of `.clfold`, or the opposite of one.
  bool hasKey(std::string_view name) const;

  CommandLine read(std::span<const std::string> words) const;

  /// The option at the front of `words`.
  OptionValue readOption(std::span<const std::string> words) const;

  /// Gives an option that was read its effect.
  void apply(const OptionValue &value) const { findOption(options, value.name)->apply(value); }

  /// What may stand in the place of the last word. Files are the shell's job.
  std::vector<std::string> complete(std::span<const std::string> words) const;

private:
  std::vector<const Option *> options;
  std::vector<const Option *> named; ///< Without the row for build options.
  bool runsProgram;
  std::shared_ptr<const Matcher> matcher;
};

} // namespace clfold
