#include "clfold/Launch/DataFile.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace clfold {
namespace {

/// How NumPy spells the scalars of `type`, as in "<f4".
std::string numpyName(ElementType type) {
  std::string name = type.scalarBytes == 1 ? "|" : "<";
  switch (type.kind) {
  case ElementType::Kind::Signed: name += 'i'; break;
  case ElementType::Kind::Unsigned: name += 'u'; break;
  case ElementType::Kind::Float: name += 'f'; break;
  }
  return name + std::to_string(type.scalarBytes);
}

/// Checks the header of a .npy file, and returns where its data start.
size_t skipNumpyHeader(const Bytes &file, ElementType type, const std::string &name) {
  constexpr std::string_view magic = "\x93NUMPY";
  constexpr size_t lengthStart = magic.size() + 2;
  if (!file.starts_with(magic) || file.size() < lengthStart + 4)
    throw LaunchError(name + " is not a NumPy file");
  size_t lengthBytes = file[magic.size()] == 1 ? 2 : 4;
  size_t length = 0;
  for (size_t byte = 0; byte < lengthBytes; ++byte)
    length |= size_t{static_cast<unsigned char>(file[lengthStart + byte])} << (8 * byte);
  std::string_view header = std::string_view(file).substr(lengthStart + lengthBytes, length);
  if (header.size() != length)
    throw LaunchError(name + " ends inside its header");
  if (header.find("'descr': '" + numpyName(type) + "'") == std::string_view::npos)
    throw LaunchError(name + " does not hold the buffer's type, NumPy's " + numpyName(type));
  if (header.find("'fortran_order': False") == std::string_view::npos)
    throw LaunchError(name + " is in Fortran order; save it with numpy.ascontiguousarray");
  return lengthStart + lengthBytes + length;
}

} // namespace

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

Bytes readElements(const std::filesystem::path &path, ElementType type) {
  Bytes data = readBytes(path);
  if (path.extension() == ".npy")
    data.erase(0, skipNumpyHeader(data, type, path.string()));
  if (data.empty() || data.size() % type.bytes() != 0)
    throw LaunchError(path.string() + " holds " + std::to_string(data.size()) +
                      " bytes, which is not one or more elements of " +
                      std::to_string(type.bytes()) + " bytes");
  return data;
}

} // namespace clfold
