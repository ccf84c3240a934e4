// The command line of clfold-device.
#pragma once

#include "clfold/Geometry/Size.h"
#include "clfold/Support/UsageError.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clfold {

struct DeviceCommand {
  /// Each is a bit of a CommandSet.
  enum Action : unsigned {
    Query = 1,
    Build = 2,
    Launch = 4,
    Serve = 8,
    Help = 16,
    ManualPage = 32,
    Version = 64
  };

  Action action = Action::Help;
  std::string file; ///< The source to build, or the launch file.
  std::string device;
  std::string source;
  std::string options;
  std::string output;
  std::optional<Size> localSize;
  uint64_t runs = 1;
};

/// `words` leaves out the program's name. Throws UsageError.
DeviceCommand parseDeviceCommand(const std::vector<std::string> &words);

/// The help, the manual page or the version.
std::string describeProgram(DeviceCommand::Action action);

} // namespace clfold
