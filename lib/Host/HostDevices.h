// The part of a generated header that tells which device has folds of its own.
#pragma once

#include "clfold/Host/Host.h"

namespace clfold {

/// Those that have variants, in the order in which a header tries them.
std::vector<HostDevice> devicesOf(const std::vector<HostVariant> &variants);

/// NAME_clfold_device, which gives an index into `devices` plus one, or else zero.
std::string defineDeviceSearch(const std::vector<HostDevice> &devices, const std::string &symbol);

/// What that function gives for the variant's device.
size_t deviceNumberOf(const HostVariant &variant, const std::vector<HostDevice> &devices);

} // namespace clfold
