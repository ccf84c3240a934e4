// One turn of one site: a search on its heaviest capture, and the confirmation of what wins.
#pragma once

#include "Standing.h"
#include "clfold/Tune/Page.h"

#include <atomic>
#include <chrono>

namespace clfold {

/// The first signal ends the search, whose winner is still confirmed. The second ends that too.
struct Interruption {
  std::atomic<bool> stopsWorkers = false;
  std::atomic<unsigned> signals = 0;
};

struct SiteTurn {
  PageKernel shown;
  bool hasMoreToTry = false;
};

/// Brings `standing` up to date. Whatever keeps the site from being tuned is the turn's setback.
SiteTurn tuneSite(const TimedSite &site, Standing &standing, double seconds,
                  Interruption &interruption);

} // namespace clfold
