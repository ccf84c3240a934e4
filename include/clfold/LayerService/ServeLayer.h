// `clfold answer-layer`, which the layer starts.
#pragma once

#include "clfold/LayerService/LayerService.h"

namespace clfold {

/// Answers the layer's request on standard input.
void serveLayer(const FlagReader &readFlags);

} // namespace clfold
