// Files that hold sources and the contents of buffers.
#pragma once

#include "clfold/Launch/ElementType.h"

#include <filesystem>

namespace clfold {

/// Reads a whole file. Like the functions below, it throws a LaunchError that names the file.
Bytes readBytes(const std::filesystem::path &path);

void writeBytes(const std::filesystem::path &path, const Bytes &data);

/// Reads one or more elements from a raw file or, if its name ends in .npy, from a NumPy array.
Bytes readElements(const std::filesystem::path &path, ElementType type);

} // namespace clfold
