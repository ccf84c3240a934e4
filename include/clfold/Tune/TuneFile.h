// The work of `clfold tune`.
#pragma once

#include "clfold/Tune/Problem.h"
#include "clfold/Winners/Winners.h"

namespace clfold {

struct TuneOptions {
  double budget = 60;       ///< In seconds.
  bool fixesBudget = false; ///< Else a T1 file may set it.
  ProblemOptions problem;
  std::vector<std::string> moreWorkers; ///< Each --worker after the first.
  unsigned jobs = 0;                    ///< Zero for one on each core.
  bool triesLocalSizes = false;
  bool checksRaces = true;
  bool guesses = false;
  ShapeChoices shape; ///< What the user chose for all kernels, which is not searched.
  bool saves = false;
  std::string settingsFile; ///< The `.clfold` in use, if any.
  OptionTable keys;         ///< To read that file with.
  Winners earlierWinners;
  std::string results;
  std::string report;

  std::string output = "-";
};

/// Searches, reports to standard error, and writes the winner. Throws a Refusal if there is none,
/// and otherwise as `LaunchOptions::prepare` does.
void tuneFile(LaunchOptions launch, const TuneOptions &options, const TypedCommand &typed);

} // namespace clfold
