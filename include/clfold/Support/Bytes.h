// Data of any encoding, or of none.
#pragma once

#include <string>

namespace clfold {

/// Binary data as the device sees it. Numbers are little-endian.
using Bytes = std::string;

} // namespace clfold
