// Starts a program under the layer: the work of `clfold run` and `clfold-run`.
#pragma once

#include "clfold/Run/ChildProcess.h"
#include "clfold/Run/RunOptions.h"

#include <filesystem>

namespace clfold {

/// The file of the running executable.
std::filesystem::path ownProgram();

/// Waits for the program, and prints the summary. The result is for `endAs`: the program's own end,
/// or a status of 1 if a strict run has failed. If the options say so, it only prints the
/// variables.
ChildEnd runUnderLayer(RunOptions options, const std::vector<std::string> &command);

} // namespace clfold
