#include "clfold/Launch/ScratchFolder.h"

#include <cstdlib>

namespace clfold {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "clfold-XXXXXX";
  if (!error && !mkdtemp(name.data()))
    error.assign(errno, std::generic_category());
  if (error)
    throw std::system_error(error, "cannot make a temporary folder");
  folder = fs::absolute(name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

} // namespace clfold
