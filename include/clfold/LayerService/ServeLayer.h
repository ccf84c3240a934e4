// `clfold answer-layer`, which the layer starts.
#pragma once

namespace clfold {

/// Answers the layer's request on standard input.
void serveLayer();

} // namespace clfold
