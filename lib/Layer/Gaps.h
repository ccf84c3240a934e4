// Stands in for the functions that an older driver or loader lacks.
#pragma once

namespace clfold::layer {

/// Leaves no entry of `next` null that the layer may call.
void fillGaps();

} // namespace clfold::layer
