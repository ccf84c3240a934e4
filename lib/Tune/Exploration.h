// Tries candidates on all workers until the final is due.
#pragma once

#include "Schedule.h"

namespace clfold {

/// Fills in all of `tuning` but its ranking. Returns the workers that still work.
std::vector<size_t> explore(const Space &space, Tuning &tuning, Bench &bench,
                            const Schedule &schedule, const Progress &progress);

} // namespace clfold
