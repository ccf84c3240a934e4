// Says which launches have failed, and what would cure them.
#pragma once

#include "History.h"

namespace clfold::layer {

/// As in "'blur' cannot run in groups of 16x16: REASON".
void tellFailure(Event event, const KernelHistory &history, const std::optional<Size> &size,
                 const std::string &reason);

/// For an error that the call returns, and that nothing else has explained. `state` may be null.
void tellError(const Launch &launch, KernelState *state, cl_int status);

/// As in "CL_INVALID_KERNEL_ARGS; set every argument first".
std::string explainError(cl_int status);

} // namespace clfold::layer
