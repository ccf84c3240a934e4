// Reads the ledger that the layer has left. Layer/Ledger.h describes it.
#pragma once

#include "clfold/Support/Record.h"

#include <filesystem>

namespace clfold {

struct CapturedLaunch {
  std::filesystem::path file;
  double launches = 0; ///< Those of the program that it stands for.
};

struct TimedSite {
  Record facts;
  Record source, device, question, survey; ///< Among the facts.
  double seconds = 0;
  std::vector<CapturedLaunch> captures; ///< Those of the sizes that took longest come first.
  std::string obstacle;

  std::string kernel() const { return question.text("tuning of"); }
  /// As in "blur in groups of 16x16".
  std::string title() const;
};

/// Those that the driver has launched, the longest first.
std::vector<TimedSite> readLedger(const std::filesystem::path &folder);

} // namespace clfold
