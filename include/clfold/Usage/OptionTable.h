// The form in which a program declares its commands and options. Parsing, help, manual pages,
// completion and the keys of `.clfold` all come from that one declaration.
#pragma once

#include "clfold/Usage/OptionValue.h"

#include <functional>

namespace clfold {

/// Each command of a program has one bit.
using CommandSet = unsigned;

struct Option {
  using Effect = std::function<void(const OptionValue &)>;

  /// Whether a `.clfold` file may set it, with its name as the key. For a flag --NAME, the key is
  /// true or false, and false stands for --no-NAME. A path starts at the file's folder.
  enum class Key { None, Plain, Path };

  /// The name, then a space and the form of the value if there is one. A form such as `text|sarif`,
  /// of lower-case words alone, lists the only values that are accepted. `[KERNEL=]` may stand in
  /// front of it, and `[=KERNEL]` straight after the name of a flag.
  std::string_view usage;
  CommandSet commands = 0;
  /// It is wrapped, except for what follows a line break. Without any, the option is listed on the
  /// line of the one before it.
  std::string_view help;
  Effect effect; ///< Without one, the row only describes a build option.
  Key key = Key::None;
  std::vector<std::string> (*suggest)() = nullptr; ///< Values for a shell to offer.

  std::string_view name() const { return usage.substr(0, usage.find_first_of(" [")); }
  bool takesValue() const { return usage.find(' ') != std::string_view::npos; }
  bool mayNameKernel() const {
    return usage.find("[KERNEL=]") != std::string_view::npos || usage.ends_with("[=KERNEL]");
  }
  std::vector<std::string> choices() const;

  /// Throws a UsageError if the value will not do.
  void apply(const OptionValue &value) const;
};

/// The row with this usage gets every option of clBuildProgram. Drivers' flags are known only by
/// their first letters, so no table can list them.
inline constexpr std::string_view anyBuildOption = "-cl-...";

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

/// In the order of the help. One name may have several rows, for different commands.
using OptionTable = std::vector<OptionGroup>;

/// In its texts, an empty line ends a paragraph, and an indented paragraph keeps its layout.
struct Command {
  CommandSet id = 0;
  std::string_view name;    ///< As in "clfold verify".
  std::string_view summary; ///< For the title of its manual page.
  std::string_view description;
  std::string_view synopsis; ///< A line for each form.
  std::string_view details;
  std::string_view exitStatus;
  bool runsProgram = false; ///< Its first operand starts another command, with its own options.
};

/// The options that have an effect for any of `commands`.
std::vector<const Option *> optionsOf(const OptionTable &table, CommandSet commands);

/// Null if there is none of that name.
const Option *findOption(std::span<const Option *const> options, std::string_view name);

/// Effects for the plain cases.
template <typename Field, typename Value> Option::Effect sets(Field &field, Value value) {
  return [&field, value](const OptionValue &) { field = value; };
}

/// `read` is a member of OptionValue.
template <typename Field, typename Reader> Option::Effect stores(Field &field, Reader read) {
  return [&field, read](const OptionValue &value) { field = std::invoke(read, value); };
}

} // namespace clfold
