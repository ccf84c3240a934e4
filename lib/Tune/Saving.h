// The work of `tune --save`.
#pragma once

#include "TunedKernel.h"

namespace clfold {

/// The `.clfold` that later folds of `source` read. Throws a UsageError or a Refusal if nothing
/// could be saved there.
std::string chooseSettingsFile(const std::string &source, const TuneOptions &options);

/// Throws UnsavedWinners.
void saveWinnersOf(std::span<const TunedKernel *const> kernels, const LaunchOptions &launch,
                   const std::string &source, const TuneOptions &options);

} // namespace clfold
