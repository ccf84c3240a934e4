// The command of plain `clfold` that gives what tuning wrote.
#pragma once

#include "TunedKernel.h"

namespace clfold {

/// For `result`, which holds the winners of all `kernels`, and goes to `output`. Returns the
/// command.
std::string printRebuildCommand(std::span<const TunedKernel *const> kernels,
                                const FoldResult &result, const LaunchOptions &launch,
                                const std::string &input, const std::string &suffix,
                                const std::string &output);

} // namespace clfold
