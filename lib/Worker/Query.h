// Finds the devices of every installed driver.
#pragma once

#include "OpenCL.h"
#include "clfold/Device/Messages.h"

namespace clfold {

/// In the ICD loader's order. A platform that fails to list its devices has none.
std::vector<cl_device_id> findDevices();

DeviceInfo describeDevice(cl_device_id device);

/// Whether the device implements `version`, such as "1.2", or a later one.
bool implements(const DeviceInfo &device, const std::string &version);

} // namespace clfold
