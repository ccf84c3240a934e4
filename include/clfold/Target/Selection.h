// Which device a user means.
#pragma once

#include "clfold/Target/DeviceInfo.h"

#include <string_view>

namespace clfold {

/// `selector` is an index, a type such as "gpu", or part of a device's or platform's name in any
/// case; if it is empty, every device matches. Among those that match, a GPU comes first and then
/// PoCL. Throws a LaunchError that lists the devices if none matches.
size_t selectDevice(const std::vector<DeviceInfo> &devices, std::string_view selector);

} // namespace clfold
