// The work of `clfold run`.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clfold {

struct RunOptions {
  std::map<std::string, std::string> variables; ///< Those of Layer/Environment.h.
  bool isStrict = false;
  bool printsVariables = false; ///< Instead of running anything.
};

/// Ends this process as the program ended. It returns only after printing the variables, or with
/// false if a strict run has failed.
bool runUnderLayer(RunOptions options, const std::vector<std::string> &command);

/// Answers the layer's request on standard input.
void serveLayer();

} // namespace clfold
