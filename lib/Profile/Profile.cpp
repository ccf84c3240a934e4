#include "clfold/Profile/Profile.h"

#include "clfold/Device/Selection.h"
#include "clfold/Launch/DataFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clfold {

std::optional<GpuTarget> Profile::gpuTarget() const {
  static const llvm::Regex known("^(gfx[0-9]{2,3}[0-9a-f]|sm_[0-9]{2,3})$");
  if (!known.match(device.architecture))
    return std::nullopt;
  return GpuTarget{device.architecture[0] == 'g' ? GpuTarget::Vendor::Amd
                                                 : GpuTarget::Vendor::Nvidia,
                   device.architecture};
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
  std::vector<std::string> ids;
  for (const Profile &profile : builtInProfiles()) {
    if (llvm::StringRef(profile.id).equals_insensitive(name))
      return profile;
    ids.push_back(profile.id);
  }
  throw LaunchError("--profile '" + name +
                    "' is neither a file nor a built-in profile; those are " +
                    llvm::join(ids, ", "));
}

} // namespace clfold
