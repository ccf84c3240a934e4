// Builds the layer's own programs, and keeps their binaries for the next run.
#pragma once

#include "Driver.h"

namespace clfold::layer {

/// PoCL compiles a kernel at its first launch, but all of them when it is asked for a binary. That
/// takes long, and may crash on one that the program never launches.
bool compilesAllForBinary(cl_device_id device);

/// Null if it does not build; `log` then has the driver's first error.
Owned<cl_program> buildProgram(cl_context context, const std::vector<cl_device_id> &devices,
                               const std::string &text, const std::string &options,
                               std::string &log);

/// The same, from the cache if it can be. The text must not depend on any file.
Owned<cl_program> loadOrBuildProgram(cl_context context, const std::vector<cl_device_id> &devices,
                                     const std::string &text, const std::string &options,
                                     std::string &log);

/// For what the cache keeps of a build: it holds all that the driver tells of its compiler.
std::string keyOfBuild(std::string_view purpose, cl_device_id device, const std::string &text,
                       const std::string &options);

} // namespace clfold::layer
