// What a program calls in place of a library's function.
#pragma once

#include "System.h"

namespace clfold::preload {

/// Returns `address` itself if the calls that `user` makes to it are not the layer's business.
void *stubFor(Api function, void *address, ModuleId user);

/// For an import that nothing defines yet.
void *lateStubFor(Api function);

} // namespace clfold::preload
