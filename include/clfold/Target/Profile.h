// What is known about a device, whether it is here or not.
#pragma once

#include "clfold/Support/Error.h"
#include "clfold/Target/DeviceInfo.h"
#include "clfold/Target/GpuTarget.h"
#include "clfold/Target/Traits.h"

namespace clfold {

struct Profile {
  std::string id;    ///< Of a built-in profile.
  DeviceInfo device; ///< Figures that are unknown are zero.
  std::vector<std::string>
      vendorMacros; ///< As NAME=VALUE. Extensions and versions are in `device`.
  std::optional<std::vector<std::string>> popcountSpellings; ///< Those that the driver builds.
  std::optional<bool> hasHardwarePopcount;
  /// The most work-items in a kernel with barriers, where that is below the device's limit.
  std::optional<uint64_t> barrierGroupItems;
  std::string note;
  std::vector<std::string> sources;

  /// From the device's architecture, if LLVM compiles for it.
  std::optional<GpuTarget> gpuTarget() const;
};

Traits traitsOf(const Profile &profile);

/// The output of `clfold devices --json`. docs/devices.md gives the format.
inline constexpr uint64_t profileFileVersion = 1;

std::string writeProfiles(const std::vector<Profile> &profiles,
                          const std::vector<std::string> &problems = {});

/// Throws a LaunchError that names the place in `origin`.
std::vector<Profile> parseProfiles(std::string_view text, const std::string &origin);

const std::vector<Profile> &builtInProfiles();

/// `name` is a file, or else a built-in profile. Among several devices in a file, `selector`
/// chooses as for `selectDevice`. Throws a LaunchError.
Profile loadProfile(const std::string &name, const std::string &selector);

} // namespace clfold
