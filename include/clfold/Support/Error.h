// What the parts that read and run launches throw. The compiler's own errors are in Diagnostic.h.
#pragma once

#include <stdexcept>

namespace clfold {

/// A launch, or a file that goes with one, cannot be read or run. The message is for the user, and
/// names the cause.
class LaunchError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace clfold
