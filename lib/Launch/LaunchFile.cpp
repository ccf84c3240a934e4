#include "clfold/Launch/LaunchFile.h"

#include "clfold/Launch/DataFile.h"
#include "clfold/Launch/JsonValue.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

namespace clfold {
namespace {

Extents readExtents(const JsonValue &array, uint64_t least) {
  Extents extents;
  for (const JsonValue &element : array.elements())
    extents.push_back(element.unsignedInteger(least));
  if (extents.empty() || extents.size() > 3)
    array.fail("expected one, two or three numbers");
  return extents;
}

ElementType readType(const JsonValue &argument) {
  JsonValue name = argument.at("type");
  if (std::optional<ElementType> type = parseElementType(name.string()))
    return *type;
  name.fail("\"" + name.string() +
            "\" is not a scalar or vector type of OpenCL C, such as uint or float4");
}

uint64_t readCount(const JsonValue &argument, ElementType type) {
  return argument.at("count").unsignedInteger(1, maxArgumentBytes / type.bytes());
}

uint64_t readScalar(const JsonValue &number, ElementType type) {
  uint64_t ones = ~uint64_t{0} >> (64 - 8 * type.scalarBytes);
  if (type.kind == ElementType::Kind::Unsigned)
    return number.unsignedInteger(0, ones);
  if (type.kind == ElementType::Kind::Float)
    return floatBits(number.number(), type.scalarBytes);
  auto most = static_cast<int64_t>(ones >> 1);
  return static_cast<uint64_t>(number.signedInteger(-most - 1, most));
}

Bytes readHex(const JsonValue &text) {
  std::string digits = text.string();
  std::erase(digits, ' ');
  Bytes data;
  for (size_t at = 0; at + 2 <= digits.size(); at += 2) {
    uint8_t byte = 0;
    const char *pair = digits.data() + at;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr == pair + 2)
      appendScalar(data, byte, 1);
  }
  if (data.empty() || 2 * data.size() != digits.size())
    text.fail("expected pairs of hexadecimal digits");
  return data;
}

Bytes readValue(const JsonValue &argument) {
  if (std::optional<JsonValue> bytes = argument.find("bytes")) {
    argument.allowKeys({"name", "kind", "bytes"});
    return readHex(*bytes);
  }
  argument.allowKeys({"name", "kind", "type", "value"});
  ElementType type = readType(argument);
  JsonValue value = argument.at("value");
  // As in OpenCL C, one number stands for every component of a vector.
  std::vector<JsonValue> components =
      value.isArray() ? value.elements() : std::vector(type.width, value);
  if (components.size() != type.width)
    value.fail("the type has " + std::to_string(type.width) + " components, but the value has " +
               std::to_string(components.size()));
  Bytes data;
  for (const JsonValue &component : components)
    appendScalar(data, readScalar(component, type), type.scalarBytes);
  data.resize(type.bytes());
  return data;
}

Bytes readBufferFile(const JsonValue &argument, const std::filesystem::path &folder) {
  argument.allowKeys({"name", "kind", "type", "fill", "count", "path"});
  ElementType type = readType(argument);
  Bytes data = readElements(folder / argument.at("path").string(), type);
  uint64_t count = data.size() / type.bytes();
  if (argument.find("count") && readCount(argument, type) != count)
    argument.at("count").fail("the file holds " + std::to_string(count) + " elements");
  return data;
}

Bytes readBuffer(const JsonValue &argument, uint64_t defaultSeed,
                 const std::filesystem::path &folder) {
  std::string fill = argument.at("fill").oneOf({"random", "zeros", "iota", "file"});
  if (fill == "file")
    return readBufferFile(argument, folder);
  if (fill == "random")
    argument.allowKeys({"name", "kind", "type", "fill", "count", "seed"});
  else
    argument.allowKeys({"name", "kind", "type", "fill", "count"});
  ElementType type = readType(argument);
  uint64_t count = readCount(argument, type);
  if (fill == "zeros")
    return Bytes(count * type.bytes(), '\0');
  if (fill == "iota")
    return iotaElements(type, count);
  std::optional<JsonValue> seed = argument.find("seed");
  return randomElements(type, count, seed ? seed->unsignedInteger() : defaultSeed);
}

/// Names become the names of output files, so only a parameter's name will do.
std::string readName(const JsonValue &value) {
  std::string name = value.string();
  auto isLetter = [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '$' || c > 127;
  };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) ||
      !std::all_of(name.begin(), name.end(), isLetter))
    value.fail("\"" + name + "\" is not an identifier");
  return name;
}

Argument readArgument(const JsonValue &object, size_t index, const std::filesystem::path &folder) {
  Argument argument;
  if (std::optional<JsonValue> name = object.find("name"))
    argument.name = readName(*name);
  std::string kind = object.at("kind").oneOf({"value", "buffer", "local"});
  if (kind == "value") {
    argument.data = readValue(object);
  } else if (kind == "buffer") {
    argument.kind = Argument::Kind::Buffer;
    argument.data = readBuffer(object, index, folder);
  } else {
    object.allowKeys({"name", "kind", "type", "count"});
    ElementType type = readType(object);
    argument.kind = Argument::Kind::Local;
    argument.localBytes = readCount(object, type) * type.bytes();
  }
  return argument;
}

} // namespace

Geometry readGeometry(const JsonValue &object) {
  Geometry geometry;
  geometry.globalSize = readExtents(object.at("global_size"), 1);
  geometry.localSize = readExtents(object.at("local_size"), 1);
  size_t dimensions = geometry.globalSize.size();
  std::optional<JsonValue> offset = object.find("global_offset");
  geometry.globalOffset = offset ? readExtents(*offset, 0) : Extents(dimensions, 0);
  if (geometry.localSize.size() != dimensions || geometry.globalOffset.size() != dimensions)
    object.fail("global_size, local_size and global_offset differ in their number of dimensions");
  for (size_t dimension = 0; dimension < dimensions; ++dimension)
    if (geometry.globalSize[dimension] % geometry.localSize[dimension] != 0)
      object.fail("the global size " + formatExtents(geometry.globalSize) +
                  " is not a multiple of the local size " + formatExtents(geometry.localSize));
  return geometry;
}

LaunchFile parseLaunchFile(std::string_view text, const std::filesystem::path &path) {
  JsonValue root = JsonValue::parse(text, path.string());
  // The version comes first: it explains any keys that are unknown.
  root.requireVersion(1);
  root.allowKeys(
      {"version", "kernel", "options", "global_size", "local_size", "global_offset", "arguments"});
  LaunchFile file;
  if (std::optional<JsonValue> options = root.find("options"))
    file.options = options->string();
  file.launch.kernel = root.at("kernel").string();
  file.launch.geometry = readGeometry(root);
  std::set<std::string> names;
  for (const JsonValue &object : root.at("arguments").elements()) {
    Argument argument = readArgument(object, file.launch.arguments.size(), path.parent_path());
    if (!argument.name.empty() && !names.insert(argument.name).second)
      object.fail("another argument is named \"" + argument.name + "\" too");
    file.launch.arguments.push_back(std::move(argument));
  }
  return file;
}

LaunchFile readLaunchFile(const std::filesystem::path &path) {
  return parseLaunchFile(readBytes(path), path);
}

} // namespace clfold
