// Who has started the layer.
#pragma once

/// An address in the ICD loader or the preloaded library; null before the start. It is exported,
/// so that the latter can tell whether a loader has layers.
extern "C" const void *clfoldStarter();
