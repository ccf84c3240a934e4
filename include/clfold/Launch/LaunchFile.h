// Launch files: JSON that says how to launch a kernel. docs/launch-files.md gives the format.
#pragma once

#include "clfold/Launch/KernelLaunch.h"

#include <filesystem>
#include <string_view>

namespace clfold {

class JsonValue;

inline constexpr uint64_t launchFileVersion = 1;

struct LaunchFile {
  KernelLaunch launch;
  std::string options; ///< For clBuildProgram.
};

/// Reads a launch file and the data files beside it, and fills the buffers. Throws LaunchError.
LaunchFile readLaunchFile(const std::filesystem::path &path);

/// The same, given the text of the file at `path`.
LaunchFile parseLaunchFile(std::string_view text, const std::filesystem::path &path);

/// Reads the keys "global_size", "local_size" and "global_offset" of an object.
Geometry readGeometry(const JsonValue &object);

} // namespace clfold
