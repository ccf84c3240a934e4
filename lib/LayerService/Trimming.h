// Takes the other kernels out of a fold's program. The layer never launches them from there, and
// the driver would compile them and keep them in its binary.
#pragma once

#include "Units.h"

namespace clfold {

/// Kernels that something calls stay, and all do if the text cannot be cut.
std::string withoutOtherKernels(const WholeProgram &folded, const std::string &kept);

} // namespace clfold
