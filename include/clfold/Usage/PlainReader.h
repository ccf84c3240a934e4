// Reads options for the programs that run on a board, where LLVM's option library is missing.
#pragma once

#include "clfold/Usage/OptionTable.h"

namespace clfold {

/// The option at the front of `words`: `--name`, `--name value` or `--name=value`. Throws a
/// UsageError unless it is one of `options`.
OptionValue readPlainOption(std::span<const Option *const> options,
                            std::span<const std::string> words);

} // namespace clfold
