// The command line of clfold-device.
#pragma once

#include "clfold/Launch/Size.h"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct DeviceCommand {
  enum class Action { Help, Version, Query, Build, Launch, Serve };

  Action action = Action::Help;
  std::string file; ///< The source to build, or the launch file.
  std::string device;
  std::string source;
  std::string options;
  std::string output;
  std::optional<Size> localSize;
  uint64_t runs = 1;
};

extern const std::string_view deviceHelp;

/// `words` leaves out the program's name. Throws UsageError.
DeviceCommand parseDeviceCommand(const std::vector<std::string> &words);

} // namespace clfold
