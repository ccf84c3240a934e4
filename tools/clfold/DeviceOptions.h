// The options that name a device to fold for: a live one, or a profile.
#pragma once

#include "Options.h"
#include "clfold/Profile/Profile.h"
#include "clfold/Verify/Subject.h"

namespace clfold {

/// The part of `--help` that lists these options.
extern const char *const deviceHelp;

void addProfileOption(Options &options, std::string &profile);

struct ChosenDevice {
  Profile profile;
  std::shared_ptr<WorkerClient> client; ///< Null unless it is live.
};

struct DeviceOptions {
  std::string device;
  std::string worker;
  std::string profile;

  void addTo(Options &options);

  /// Lowers `fold`'s limits to the device's, and gives it the device's macros. Returns nothing if
  /// the user named none. Throws a LaunchError.
  std::optional<ChosenDevice> applyTo(FoldOptions &fold, const SourceInput &source) const;
};

} // namespace clfold
