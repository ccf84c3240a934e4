// What the proof of a bit count rests on, in the preprocessor.
#pragma once

#include "clfold/Popcount/Popcount.h"
#include "clfold/Rewrite/Pins.h"

namespace clfold {

/// Pins all that could make the tokens which the proof read mean something else.
void pinProof(Pinner &pinner, Program &program, const CountRewrite &proof);

} // namespace clfold
