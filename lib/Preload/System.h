// All that the preloaded library needs of a system's dynamic linker. A port defines these
// functions, and gives a program `stubFor` each OpenCL function that it imports or looks up.
#pragma once

#include "Api.h"

namespace clfold::preload {

/// Tells one loaded file from another.
using ModuleId = const void *;

/// Null if no loaded file holds that address.
ModuleId moduleAt(const void *address);

/// Whether it defines the functions that it takes to run a kernel, as a driver or a loader does.
bool offersApi(ModuleId module);

/// Whether it exports little else, unlike a framework with wrappers of its own.
bool offersOnlyApi(ModuleId module);

const char *pathOf(ModuleId module);

/// The module's own definition, or else the one that completes it, or null.
void *functionOf(ModuleId module, Api function);

/// What a lazily bound import gets now, though nothing defined it when its file was loaded. If
/// there is still none, this ends the process, as the linker would.
void *lateDefinitionOf(Api function);

void keepLoaded(ModuleId module);

/// Loads the layer that stands beside this library, or warns and returns null. Each copy has its
/// own variables; without `isCopy`, it is the instance that an ICD loader would get.
void *loadLayer(bool isCopy);

void *exportOf(void *layer, const char *name);

/// Prints "`subject` `text`" unless the run is quiet.
void warn(const char *subject, const char *text);

} // namespace clfold::preload
