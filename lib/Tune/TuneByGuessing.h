// The work of `tune --guess`: several kernels of a file, with one budget and one output.
#pragma once

#include "TunedKernel.h"

namespace clfold {

/// `launch` is as for a TunedKernel. Throws a Refusal if no kernel has a winner.
void tuneByGuessing(const LaunchOptions &launch, const TuneOptions &options,
                    const std::string &input, const std::string &suffix,
                    DeviceBench::Clock::time_point start);

} // namespace clfold
