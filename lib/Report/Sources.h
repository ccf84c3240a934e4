// The texts that other compilers get to see.
#pragma once

#include "clfold/Fold/Fold.h"

namespace clfold {

/// The original with its headers pasted, and nothing else changed.
std::string standaloneOriginal(const SourceInput &input, const FoldOptions &options);

/// The options that build an output, which holds its -include files already.
BuildOptions optionsForOutput(const FoldOptions &options, const FoldResult &result);

} // namespace clfold
