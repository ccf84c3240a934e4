#pragma once

#include <stdexcept>

namespace clfold {

/// The user's options are wrong, and the message says how. The programs exit with 2.
using UsageError = std::invalid_argument;

} // namespace clfold
