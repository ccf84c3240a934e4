// The edits that move helpers' static variables to file scope. LiftStatics.cpp chooses them.
#pragma once

#include "clfold/Rewrite/Rewriter.h"

namespace clfold {

/// Call it when all kernels are folded.
std::vector<TokenEdit> moveSharedStatics(const Program &program);

} // namespace clfold
