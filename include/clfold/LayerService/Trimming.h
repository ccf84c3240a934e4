// Takes the other kernels out of a program that is built for one. They are never launched from
// there, and the driver would compile them and keep them in its binary.
#pragma once

#include "clfold/Fold/Fold.h"

namespace clfold {

/// Kernels that something calls stay, and all do if the text cannot be cut.
std::string withoutOtherKernels(const SourceInput &source, const FoldOptions &options,
                                const std::string &kept);

} // namespace clfold
