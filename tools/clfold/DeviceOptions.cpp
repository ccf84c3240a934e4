#include "DeviceOptions.h"

namespace clfold {

const char *const deviceHelp =
    R"(  --device DEVICE                  take limits and macros from a live device: an index from
                                   'clfold devices', a type such as gpu, or part of a name
  --worker COMMAND                 how to start clfold-device, as in 'ssh board clfold-device'
  --profile FILE|NAME              take them from saved 'clfold devices --json', or from a
                                   built-in profile; see 'clfold devices --profiles'
)";

static void addProfileOption(Options &options, std::string &profile) {
  options.addValue("--profile", [&](const OptionValue &value) { profile = value.nonEmpty(); });
  options.suggest("--profile", [] {
    std::vector<std::string> names;
    for (const Profile &known : builtInProfiles())
      names.push_back(known.id);
    return names;
  });
}

void addDeviceOptions(Options &options, FoldSetup &setup) {
  options.addValue("--device", [&](const OptionValue &value) { setup.device = value.nonEmpty(); });
  options.addValue("--worker", [&](const OptionValue &value) { setup.worker = value.nonEmpty(); });
  addProfileOption(options, setup.profile);
}

} // namespace clfold
