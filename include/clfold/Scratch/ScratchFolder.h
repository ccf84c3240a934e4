// A private folder for temporary files, which goes with its owner.
#pragma once

#include <filesystem>

namespace clfold {

class ScratchFolder {
public:
  /// Throws std::system_error.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;

  const std::filesystem::path &path() const { return folder; }

private:
  std::filesystem::path folder;
};

} // namespace clfold
