// The work of `clfold run --tune`.
#pragma once

#include "clfold/Run/RunProgram.h"

namespace clfold {

struct ProgramTuning {
  double budget = 0; ///< In seconds, from the program's end.
  std::string report;
};

/// Runs the program, tunes its kernels, and adds the winners to the file of folds. Returns how the
/// program ended. Throws a UsageError or a Refusal before the program starts, and a LaunchError if
/// the file cannot be written.
ChildEnd tuneProgram(RunOptions run, const ProgramTuning &options,
                     const std::vector<std::string> &command);

} // namespace clfold
