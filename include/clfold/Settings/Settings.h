// Joins a command line to the defaults of its input's `.clfold` file.
#pragma once

#include "clfold/Settings/CommandLine.h"
#include "clfold/Settings/SavedWinner.h"

namespace clfold {

struct UsedSettings {
  std::string path;                 ///< Empty if no file was read.
  std::vector<std::string> words;   ///< What was taken from it.
  std::vector<SavedWinner> winners; ///< For this source. They have had no effect yet.
};

/// Gives effect to the file's options, and then to `given`, which win. `table` has the options of
/// all commands, since one file serves them all. Throws a UsageError, which may be a located one.
UsedSettings applyWithSettings(const CommandLine &given, const OptionReader &reader,
                               const OptionTable &table);

} // namespace clfold
