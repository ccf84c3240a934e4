// What became of one candidate. All times are in seconds.
#pragma once

#include "clfold/Tune/Variant.h"

#include <chrono>

namespace clfold {

enum class Fate {
  Valid,
  Wrong,          ///< Its results differ from the reference.
  SizeDependent,  ///< So do these, but at a logical size that the kernel was not written for.
  MacroDependent, ///< Or with values of the parameters that have never given its results.
  Refused,        ///< By the fold, or by the device for its size.
  BuildFailed,
  Crashed, ///< Or its launch failed.
  TimedOut,
  Unfinished, ///< The budget ran out, or the user interrupted.
};

/// What a request did to its worker.
enum class Harm {
  None,
  WorkerEnded,  ///< It died or hung, and will be started again.
  WorkerAbsent, ///< It could not be started, so no candidate is to blame.
};

struct Upshot {
  Fate fate = Fate::Valid;
  std::string reason; ///< Why it is not valid.
  Harm harm = Harm::None;
};

struct Measurement : Upshot {
  std::vector<double> times; ///< Of its launches on the device.
  double buildSeconds = 0;
  double validationSeconds = 0; ///< The first launch, in which some drivers finish the build.
  double benchmarkSeconds = 0;  ///< The wait for its timed launches, and its share of the final.
};

struct Trial : Measurement {
  Variant variant;
  std::string text;
  size_t worker = 0;              ///< That which timed it first.
  std::vector<double> finalTimes; ///< One for each round of the final, if it was a finalist.
  double searchSeconds = 0;       ///< Choosing it, and the duplicates that came just before it.
  double foldSeconds = 0;
  double deviceSeconds = 0; ///< All of the wait for its measurement.
  std::chrono::system_clock::time_point started;
  double finished = 0; ///< Since the command began.

  bool isValid() const { return fate == Fate::Valid; }

  /// The lower quartile of its best evidence.
  double seconds() const;
};

/// Disturbances only add time, but a minimum would let one odd launch decide. Infinite for none.
double lowerQuartile(std::vector<double> times);

} // namespace clfold
