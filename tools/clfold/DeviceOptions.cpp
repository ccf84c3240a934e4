#include "DeviceOptions.h"

namespace clfold {

const char *const deviceHelp =
    R"(  --device DEVICE                  take limits and macros from a live device: an index from
                                   'clfold devices', a type such as gpu, or part of a name
  --worker COMMAND                 how to start clfold-device, as in 'ssh board clfold-device'
  --profile FILE|NAME              take them from saved 'clfold devices --json', or from a
                                   built-in profile; see 'clfold devices --profiles'
)";

void addProfileOption(Options &options, std::string &profile) {
  options.addValue("--profile", [&](const OptionValue &value) { profile = value.nonEmpty(); });
  options.suggest("--profile", [] {
    std::vector<std::string> names;
    for (const Profile &known : builtInProfiles())
      names.push_back(known.id);
    return names;
  });
}

void DeviceOptions::addTo(Options &options) {
  options.addValue("--device", [&](const OptionValue &value) { device = value.nonEmpty(); });
  options.addValue("--worker", [&](const OptionValue &value) { worker = value.nonEmpty(); });
  addProfileOption(options, profile);
}

std::optional<ChosenDevice> DeviceOptions::applyTo(FoldOptions &fold,
                                                   const SourceInput &source) const {
  if (device.empty() && worker.empty() && profile.empty())
    return std::nullopt;
  if (!worker.empty() && !profile.empty())
    throw UsageError("--worker names a live device and --profile a saved one; pass one of them");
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
