#include "clfold/Target/Profile.h"

#include "clfold/Support/Files.h"
#include "clfold/Target/Selection.h"

#include <strings.h>

namespace clfold {

std::optional<GpuTarget> Profile::gpuTarget() const {
  return GpuTarget::named(device.architecture);
}

const std::vector<Profile> &builtInProfiles() {
  static const std::vector<Profile> profiles = parseProfiles(
#include "BuiltIn.inc"
      , "the built-in profiles");
  return profiles;
}

Profile loadProfile(const std::string &name, const std::string &selector) {
  std::error_code ignored;
  if (std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored)) {
    std::vector<Profile> profiles = parseProfiles(readBytes(name), name);
    std::vector<DeviceInfo> devices;
    std::string listed;
    for (const Profile &profile : profiles) {
      listed += "\n    " + std::to_string(devices.size()) + ": " + profile.device.name;
      devices.push_back(profile.device);
    }
    if (profiles.empty() || (profiles.size() > 1 && selector.empty()))
      throw LaunchError(
          name + (profiles.empty() ? " holds no device"
                                   : " holds several devices; choose one with --device:" + listed));
    return profiles[selectDevice(devices, selector)];
  }
  std::string ids;
  for (const Profile &profile : builtInProfiles()) {
    if (strcasecmp(profile.id.c_str(), name.c_str()) == 0)
      return profile;
    ids.append(ids.empty() ? "" : ", ").append(profile.id);
  }
  throw LaunchError("--profile '" + name +
                    "' is neither a file nor a built-in profile; those are " + ids);
}

} // namespace clfold
