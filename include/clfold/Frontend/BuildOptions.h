// The options of clBuildProgram, as far as they change what the source means.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clfold {

struct MacroOption {
  std::string name;
  std::string argument; ///< All that follows -D or -U.
  bool defines = true;

  /// The replacement text; "1" if none was given.
  std::string value() const;
};

struct BuildOptions {
  unsigned version = 120; ///< From -cl-std, as in __OPENCL_C_VERSION__.
  std::vector<MacroOption> macros;
  std::vector<std::string> includeFolders;
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> languageFlags; ///< Passed to Clang as they are.

  /// Takes the build option at the front of `arguments` and returns how many words it has, or 0
  /// if it is no build option. Throws std::invalid_argument if it is a malformed one.
  size_t take(std::span<const std::string> arguments);

  /// The last -D or -U of `name`.
  const MacroOption *findMacro(std::string_view name) const;
};

} // namespace clfold
