// The work of `clfold report`.
#pragma once

#include "clfold/Report/Report.h"
#include "clfold/Usage/OptionValue.h"
#include "clfold/Verify/FoldSetup.h"

namespace clfold {

struct ReportJob {
  ReportRequest request; ///< The launch alone; the rest comes from the setup.
  std::string output = "-";
  std::string settingsFile; ///< If one was read, the output must not replace it.
  bool asJson = false;
};

/// Keeps the size that an `--arg` gives, if it gives one. Throws a UsageError.
void addArgument(ReportRequest &request, const OptionValue &value);

/// Throws a UsageError, a Refusal or a LaunchError.
void reportOnFile(FoldSetup setup, ReportJob job, const std::string &input);

} // namespace clfold
