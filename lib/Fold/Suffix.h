// The stage that gives kernels the names of --kernel-suffix. It expects a program whose kernels
// have been planned, and leaves one that differs only in those names. Folding starts again from
// that.
#pragma once

#include "Plan.h"
#include "clfold/Popcount/MapCounts.h"

namespace clfold {

/// The new name of each kernel, by its old one.
using NewNames = std::map<std::string, std::string>;

/// The names that the suffix gave to kernels when clfold wrote `text`.
NewNames findEarlierNames(std::string_view text, const FoldOptions &options);

/// Empty without a suffix. Refuses a name that is taken.
NewNames chooseNewNames(Program &program, const std::vector<Kernel> &kernels,
                        const std::vector<KernelPlan> &plans, const FoldOptions &options);

/// Makes the options that name kernels use the new names.
void useNewNames(const NewNames &names, FoldOptions &options);

/// `unit` is that of the `earlier` stage, or the original if that did nothing.
MappedProgram renameKernels(const ParsedUnit &unit, const MappedProgram &earlier,
                            const NewNames &names, const FoldOptions &options);

} // namespace clfold
