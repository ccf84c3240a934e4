// Runs the layer's macro probe in a worker, for a layer that may not wait for its own device.
#pragma once

#include "clfold/Support/Record.h"

namespace clfold {

/// What the kernel wrote. Throws LaunchError if the worker has no such device, or fails.
std::string runProbe(const Record &request);

} // namespace clfold
