// The outcome of tuning as one HTML page, which has no script and requests nothing.
#pragma once

#include "clfold/Tune/Tuner.h"

namespace clfold {

/// Every string is plain text in any encoding, and may be empty.
struct PageKernel {
  std::string name;
  std::string device;   ///< Where it was timed.
  Tuning tuning;        ///< Without trials if the search never began.
  std::string original; ///< The source.
  std::string winner;   ///< The source that was kept. Empty if none was, even if a trial won.
  std::string setback;  ///< Why none was kept.
  std::string advice;   ///< How to launch the winner.
  std::string command;  ///< Rebuilds the winner.
  std::vector<std::string> warnings;
  std::optional<double> share; ///< Of the program's time on the device, from 0 to 1.
  /// The original's time over the winner's. If absent, the trials tell it.
  std::optional<double> gain;
};

struct TuningPage {
  std::string title; ///< The file or the program that was tuned.
  std::vector<PageKernel> kernels;
  std::vector<std::string> warnings; ///< Those that are about no one kernel.
  std::optional<double> gain;        ///< The program's time on the device, before over after.
};

std::string formatPage(const TuningPage &page);

} // namespace clfold
