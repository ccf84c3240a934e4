#include "clfold/Scratch/ScratchFolder.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clfold {

namespace fs = llvm::sys::fs;

/// Not fs::createUniqueDirectory: that lets the user's group in, and replaces any % in $TMPDIR.
ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> parent;
  llvm::SmallString<32> name;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  fs::createUniquePath("clfold-%%%%%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  folder = std::filesystem::absolute(std::filesystem::path(parent.c_str()) / name.c_str());
  if (std::error_code error =
          fs::create_directory(folder.native(), /*IgnoreExisting=*/false, fs::owner_all))
    throw std::system_error(error, "cannot make a temporary folder");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

} // namespace clfold
