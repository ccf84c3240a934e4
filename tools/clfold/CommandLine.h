// Reads clfold's arguments.
#pragma once

#include "clfold/Fold/Fold.h"

namespace clfold {

struct CommandLine {
  enum class Action { Fold, ShowHelp, ShowVersion };

  Action action = Action::Fold;
  std::string input;        ///< "-" is standard input.
  std::string output = "-"; ///< "-" is standard output.
  FoldOptions options;
};

/// Throws std::invalid_argument with a message for the user.
CommandLine parseCommandLine(std::span<const std::string> arguments);

extern const char *const helpText;

} // namespace clfold
