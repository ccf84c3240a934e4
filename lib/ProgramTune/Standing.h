// How far the tuning of a site has got, as the file of folds keeps it between runs.
#pragma once

#include "Sites.h"
#include "clfold/Tune/Variant.h"

#include <map>

namespace clfold {

struct ProgramWinner {
  Variant variant;
  std::string text;
  std::string absentFaults;
  double gain = 1;   ///< The time of what it replaces, over its own.
  std::string doubt; ///< Why it is not known to be free of races, if so.
};

struct Standing {
  double secondsSearched = 0;
  std::map<Variant, std::optional<double>> tried; ///< With the seconds of those that were valid.
  uint64_t timedItems = 0;                        ///< Those seconds are for a launch of this many.
  std::optional<ProgramWinner> winner;
};

/// Both throw a LaunchError.
Standing loadStanding(const std::string &foldsFile, const TimedSite &site);
void saveStanding(const std::string &foldsFile, const TimedSite &site, const Standing &standing);

} // namespace clfold
