// Takes from functions the bodies and attributes that a driver cannot have until their kernel is
// folded.
#pragma once

#include "Units.h"
#include "clfold/Analysis/Kernels.h"

namespace clfold {

/// These two count the helpers that the function calls.
bool callsSubGroups(ProgramFacts &facts, const clang::FunctionDecl &definition);
bool callsLackedCollectives(ProgramFacts &facts, const clang::FunctionDecl &definition,
                            const Traits &traits);

struct Hollowing {
  std::string kept;             ///< All that this kernel reaches stays as it is.
  std::set<std::string> others; ///< Kernels to empty, whatever they call.
};

/// Empties each function that calls collectives which the device lacks, or sub-group functions that
/// clfold is to provide. Such a kernel gets one more parameter, so that it cannot be launched. With
/// `--sub-group-size`, required widths go too.
///
/// Returns the names of the hollow kernels. The headers are pasted if anything changes.
std::vector<std::string> hollowOut(WholeProgram &whole, const Hollowing &hollowing = {});

/// Takes reqd_work_group_size from every declaration of these kernels, and pastes the headers.
void dropRequiredSizes(WholeProgram &whole, const std::set<std::string> &kernels);

} // namespace clfold
