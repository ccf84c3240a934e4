// Files that hold the contents of buffers.
#pragma once

#include "clfold/Launch/ElementType.h"
#include "clfold/Support/Files.h"

namespace clfold {

/// Reads one or more elements from a raw file or, if its name ends in .npy, from a NumPy array.
/// Throws a LaunchError that names the file.
Bytes readElements(const std::filesystem::path &path, ElementType type);

} // namespace clfold
