// The options that `clfold run` and `clfold-run` share.
#pragma once

#include "clfold/Usage/OptionTable.h"

#include <map>

namespace clfold {

struct RunOptions {
  std::map<std::string, std::string> variables; ///< Those of Layer/Environment.h.
  bool isStrict = false;
  bool printsVariables = false; ///< Instead of running anything.
};

/// Its effects write to `to`, and its rows belong to `command`.
OptionGroup layerOptions(RunOptions &to, CommandSet command);

} // namespace clfold
