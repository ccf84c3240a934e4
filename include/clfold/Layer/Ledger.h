// What the layer leaves for `clfold run --tune`: a folder for each site, which is one kernel of one
// program at one local size on one device.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace clfold::ledger {

/// A Record: the site's `source`, `device` and `question` as the file of folds has them, its
/// `survey`, its `program` for people, and any `obstacle` to tuning it.
inline constexpr const char *siteFile = "site";
/// A Counts, which all processes map, so that it is whole however they end.
inline constexpr const char *countsFile = "counts";
/// Why a launch was not captured.
inline constexpr const char *noCaptureFile = "no-capture";
/// Followed by the launch's number: a folder with a launch file.
inline constexpr const char *capturePrefix = "launch-";

using Count = std::atomic<uint64_t>;
static_assert(Count::is_always_lock_free, "processes share these");

struct Tally {
  Count launches;
  Count timedLaunches; ///< A process may end before the driver has reported its last ones.
  Count nanoseconds;

  double seconds() const {
    return timedLaunches ? 1e-9 * nanoseconds * launches / timedLaunches : 0;
  }
};

struct Counts {
  Tally all;
  Count captures;
  Count largestCaptured; ///< In work-items.

  /// For the first few numbers of work-items in a launch.
  struct Shape {
    Count items;
    Tally tally;
  };
  std::array<Shape, 32> shapes;
};

} // namespace clfold::ledger
