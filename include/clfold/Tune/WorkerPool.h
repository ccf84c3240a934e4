// The workers that share a search.
#pragma once

#include "clfold/Tune/Tuner.h"

namespace clfold {

/// Starts the workers beside the subject's own, each within `patience`. One that does not start is
/// left out, with a warning. Throws a UsageError if one has another kind of device.
std::vector<TargetDevice>
openMoreWorkers(const Subject &subject, const std::vector<std::string> &commands, Seconds patience);

struct PooledWorker : Bench::Seat {
  TargetDevice target;
  bool isLocal = true;
  bool isCopy = false; ///< It only adds a core to the builds for the subject's own device.
};

/// The subject's worker and `more`. Unless the user has named a command, which may ask for a
/// password or a node, there is one for each core, up to `mostJobs`.
std::vector<PooledWorker> poolWorkers(const Subject &subject, const std::vector<TargetDevice> &more,
                                      unsigned mostJobs);

} // namespace clfold
