// Times a new candidate just well enough to tell whether it may enter the final.
#pragma once

#include "clfold/Tune/Tuner.h"

namespace clfold {

struct FirstTiming : Bench::Race {
  /// If the leader ran too: its known time over its time on this worker.
  std::optional<double> scale;
  double seconds = 0; ///< The wait.
};

struct TimingOrder {
  const Trial &trial; ///< It holds the time of its first launch.
  size_t worker;
  double deadline;
  double scale;                ///< Makes the worker's times comparable with the leader's.
  std::optional<Trial> leader; ///< The fastest so far.
  /// Whether the leader runs beside the candidate, since it was timed on another device.
  enum class Pairing { Never, IfClose, Always } pairing;
};

/// A slow candidate gets one or two launches, and a close one up to 20. The result has one runner,
/// whose times are the worker's own. It has none if there is no time for a launch.
FirstTiming timeFirst(Bench &bench, const TimingOrder &order);

} // namespace clfold
