// Whole files. Each function throws a LaunchError that names the file.
#pragma once

#include "clfold/Support/Bytes.h"
#include "clfold/Support/Error.h"

#include <filesystem>

namespace clfold {

Bytes readBytes(const std::filesystem::path &path);

void writeBytes(const std::filesystem::path &path, const Bytes &data);

} // namespace clfold
