// The work of `clfold devices`.
#pragma once

#include "clfold/Device/WorkerCommand.h"

namespace clfold {

struct DeviceListing {
  bool asJson = false;
  bool listsBuiltIn = false;
  std::string device;
  std::string worker;
  Seconds timeout{60};
};

/// Prints a table or a profile file. Throws a Refusal if there is no device.
void listDevices(const DeviceListing &listing);

} // namespace clfold
