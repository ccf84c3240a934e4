// Gives a subcommand the options of its input's `.clfold` file, in front of its own.
#pragma once

#include "Options.h"
#include "clfold/Settings/SettingsFile.h"

namespace clfold {

class Settings {
public:
  /// Adds --config and --no-config. `options` must take those of `addFoldOptions`, the build
  /// options and --profile.
  void addTo(Options &options);

  bool takesOneKernel = false;    ///< A list of several in the file is then left out.
  std::string path;               ///< Empty if no file was read.
  std::vector<std::string> words; ///< What was taken from it.

private:
  std::vector<StoredOption> read(const CommandLine &given);
  void apply(const Options &options, StoredOption stored);
};

} // namespace clfold
