#include "DriverLibrary.h"

#include "clfold/Support/Error.h"

#include <string>

#include <dlfcn.h>

namespace clfold {
namespace {

/// Loads the first that has OpenCL. If there is none, returns what the dynamic linker said.
std::string loadLibrary() {
  std::string failures;
  for (const char *name :
       {"libOpenCL.so.1", "libOpenCL.so", "libmali.so.1", "libmali.so.0", "libmali.so",
        "libMali.so", "libGLES_mali.so", "libPVROCL.so.1", "libPVROCL.so"}) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_GLOBAL);
    if (library && dlsym(library, "clGetPlatformIDs"))
      return "";
    const char *reason = dlerror();
    failures += "\n  " + std::string(reason ? reason : name);
  }
  return failures;
}

} // namespace

void *findInDriver(const char *name) {
  static const std::string failures = loadLibrary();
  // As if it were linked: a preloaded library, such as Oclgrind's, comes first.
  if (void *address = dlsym(RTLD_DEFAULT, name))
    return address;
  if (failures.empty())
    throw LaunchError("the OpenCL library lacks " + std::string(name));
  throw LaunchError(
      "no OpenCL device was found, since no OpenCL library loads. Install a driver, or "
      "name the vendor's library in LD_PRELOAD." +
      failures);
}

} // namespace clfold
