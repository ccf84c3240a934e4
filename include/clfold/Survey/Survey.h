// Asks live devices what they are.
#pragma once

#include "clfold/Device/WorkerClient.h"
#include "clfold/Target/Profile.h"

namespace clfold {

struct Survey {
  std::vector<Profile> profiles;
  std::vector<std::string> problems; ///< Drivers that failed, each with the reason.
};

/// A driver that crashes or hangs hides no other, unless the worker `isRemote`.
Survey surveyDevices(const WorkerCommand &command, bool isRemote, Seconds timeout);

/// Builds a small program to see which vendors' macros the client's device defines.
std::vector<std::string> probeVendorMacros(WorkerClient &client, Seconds timeout);

/// Whether the text names a macro that `probeVendorMacros` looks for.
bool mentionsVendorMacro(std::string_view text);

} // namespace clfold
