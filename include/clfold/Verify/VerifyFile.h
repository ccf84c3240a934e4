// The work of `clfold verify`.
#pragma once

#include "clfold/Verify/LaunchOptions.h"

namespace clfold {

struct VerifyOptions {
  std::string against;
  std::optional<std::string> output;
  bool checksRaces = true;
  bool guesses = false;
};

/// Prints a report, and returns whether all is verified. Only then is the output saved.
/// Throws as `LaunchOptions::prepare` does.
bool verifyFile(const LaunchOptions &launch, const VerifyOptions &options,
                const TypedCommand &typed);

} // namespace clfold
