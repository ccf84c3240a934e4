// What a profile says that its device can do.
#pragma once

#include "clfold/Target/Profile.h"

namespace clfold {

/// Whether the device is known to be without an extension, a feature of OpenCL C 3.0, a version
/// such as "OpenCL C 2.0", or "an AMD GPU".
bool lacksFeature(const Profile &profile, std::string_view feature);

/// Whether `name` is among its vendor's macros.
bool definesMacro(const Profile &profile, std::string_view name);

/// The most work-items of a kernel that has reqd_work_group_size.
uint64_t mostRequiredItems(const Profile &profile);

} // namespace clfold
