// Times the best candidates in turns, on one worker.
#pragma once

#include "Schedule.h"

namespace clfold {

/// Gives the finalists their `finalTimes`, and disqualifies those that fail now. It uses the first
/// of `workers`, and the next if that one is lost.
void holdFinal(Tuning &tuning, Bench &bench, const Schedule &schedule, const Progress &progress,
               std::vector<size_t> workers);

} // namespace clfold
