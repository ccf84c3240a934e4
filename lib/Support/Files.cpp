#include "clfold/Support/Files.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace clfold {

Bytes readBytes(const std::filesystem::path &path) {
  std::ifstream file(path, std::ios::binary);
  Bytes data;
  std::array<char, 65536> block;
  while (file.read(block.data(), block.size()) || file.gcount() > 0)
    data.append(block.data(), file.gcount());
  if (!file.eof())
    throw LaunchError("cannot read " + path.string() + ": " + std::strerror(errno));
  return data;
}

void writeBytes(const std::filesystem::path &path, const Bytes &data) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << data).flush())
    throw LaunchError("cannot write " + path.string() + ": " + std::strerror(errno));
}

} // namespace clfold
