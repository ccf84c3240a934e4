#include "clfold/Verify/FoldSetup.h"

#include "clfold/Support/UsageError.h"

namespace clfold {

std::optional<ChosenDevice> FoldSetup::chooseDevice(const SourceInput &source) {
  if (device.empty() && worker.empty() && profile.empty())
    return std::nullopt;
  if (!worker.empty() && !profile.empty())
    throw UsageError("--worker names a live device and --profile a saved one; pass one of them");
  if (!fold.traits.absentFaults.empty())
    throw UsageError(
        "a device or a profile tells its driver's faults itself; leave out --absent-faults");
  ChosenDevice chosen;
  if (profile.empty()) {
    TargetDevice target = openTarget(workerCommand(worker, device));
    chosen = {profileOf(target, source, fold.build), target.client};
  } else {
    chosen.profile = loadProfile(profile, device);
  }
  fitToDevice(fold, chosen.profile);
  return chosen;
}

} // namespace clfold
