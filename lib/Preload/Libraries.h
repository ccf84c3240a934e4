// Decides, for each OpenCL library of the process, whether its calls go to the layer from here.
// Each call passes the layer once, whichever libraries forward it to one another.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_layer.h>

#include "System.h"

namespace clfold::preload {

inline constexpr unsigned mostLibraries = 8;

/// Decides, unless that is done. A library without platforms is left undecided, and may be closed.
void meetLibrary(ModuleId module);

/// The layer's function, or `definition` itself; null while its library is undecided.
void *targetOf(Api function, void *definition);

/// Whether we have put the layer above it.
bool isServed(ModuleId module);

/// Says that an OpenCL library holds a stub for another's function.
void noteWrapper(ModuleId module);

} // namespace clfold::preload
