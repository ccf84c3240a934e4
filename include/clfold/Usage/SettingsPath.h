// Where a `.clfold` applies.
#pragma once

#include <filesystem>

namespace clfold {

/// The nearest `.clfold` in or above the folder of `file`, which is absolute. Empty if there is
/// none.
inline std::string findSettingsAbove(std::filesystem::path file) {
  while (file.has_relative_path()) {
    file = file.parent_path();
    if (std::error_code ignored; std::filesystem::is_regular_file(file / ".clfold", ignored))
      return file / ".clfold";
  }
  return "";
}

} // namespace clfold
