#include "clfold/Launch/DataFile.h"

#include "clfold/Launch/NumpyFile.h"

#include <algorithm>

namespace clfold {
namespace {

Bytes readNumpyElements(const std::filesystem::path &path, ElementType type) {
  NumpyArray array = readNumpyFile(path);
  ElementType scalar{type.kind, type.scalarBytes};
  // Bytes stand for any struct, and for bool.
  if (array.hasRecords && type == ElementType{})
    return std::move(array.data);
  if (array.isBool && type.scalarBytes == 1)
    scalar = {};
  auto other = std::ranges::find_if(array.scalars,
                                    [&](const PlacedScalar &each) { return each.type != scalar; });
  if (other != array.scalars.end())
    throw LaunchError(path.string() + " holds " + (array.isBool ? "bool" : numpyName(other->type)) +
                      ", but " + typeName(type) + " needs " + numpyName(type) +
                      "; convert it with .astype(numpy." + numpyName(type) + ")");
  bool hasTriples = array.hasRecords ? array.itemBytes == 3 * uint64_t{type.scalarBytes}
                                     : array.shape.size() > 1 && array.shape.back() == 3;
  if (type.width != 3 || !hasTriples)
    return std::move(array.data);
  Bytes padded;
  for (size_t at = 0, bytes = 3 * size_t{type.scalarBytes}; at < array.data.size(); at += bytes)
    padded.append(array.data, at, bytes).append(type.scalarBytes, '\0');
  return padded;
}

} // namespace

Bytes readElements(const std::filesystem::path &path, ElementType type) {
  Bytes data = isNumpyFile(path) ? readNumpyElements(path, type) : readBytes(path);
  if (data.empty() || data.size() % type.bytes() != 0)
    throw LaunchError(path.string() + " holds " + std::to_string(data.size()) +
                      " bytes, which is not one or more elements of " +
                      std::to_string(type.bytes()) + " bytes");
  return data;
}

} // namespace clfold
