// PyOpenCL and OpenCV keep binaries on disk, and load those of runs that the layer never saw.
#pragma once

#include <optional>
#include <string>

namespace clfold::layer {

/// PyOpenCL saves each binary's source beside it.
std::optional<std::string> findPyOpenCLSource(std::string_view binary);

/// PyOpenCL ends each source with a variable of a random name, which nothing uses. With it, no fold
/// of another run would match.
std::string withoutPyOpenCLSalt(std::string source);

/// Whether the binary is from OpenCV's cache, which has no sources. OpenCV builds again if it is
/// rejected, but never replaces an entry, so the file that holds it is removed.
bool evictFromOpenCV(std::string_view binary);

} // namespace clfold::layer
