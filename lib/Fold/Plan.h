// Decides the logical and the physical size of each kernel.
#pragma once

#include "clfold/Analysis/Kernels.h"
#include "clfold/Fold/Fold.h"
#include "clfold/Rewrite/Program.h"

namespace clfold {

struct KernelPlan {
  const Kernel *kernel;
  Mapping mapping;
  bool repairsReturns = false; ///< See EarlyReturns.h.

  bool folds() const { return mapping.logical != mapping.physical; }
  bool rewritesBody() const { return folds() || repairsReturns; }
};

/// The kernels that change. Warnings go to `diagnostics`; a kernel that cannot be folded is
/// refused.
std::vector<KernelPlan> planKernels(Program &program, const std::vector<Kernel> &kernels,
                                    const FoldOptions &options, Diagnostics &diagnostics);

} // namespace clfold
