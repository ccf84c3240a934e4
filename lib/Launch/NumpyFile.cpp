#include "clfold/Launch/NumpyFile.h"

#include "clfold/Support/Files.h"
#include "clfold/Support/Json.h"

#include <algorithm>
#include <charconv>

namespace clfold {
namespace {

using Kind = ElementType::Kind;

/// The header is a Python literal, which differs from JSON only in its spelling.
std::string asJson(std::string_view header) {
  std::string text;
  char quote = 0;
  for (size_t at = 0; at < header.size(); ++at) {
    char c = header[at];
    if (quote ? c == quote : c == '\'' || c == '"') {
      quote = quote ? 0 : c;
      text += '"';
    } else if (quote) { // Of a field's name, nothing is needed.
      at += c == '\\';
      text += c == '\\' || c == '"' || c < ' ' || c > '~' ? '?' : c;
    } else if (c == ')' || c == ']' || c == '}') {
      if (text.ends_with(','))
        text.pop_back();
      text += c == '}' ? '}' : ']';
    } else if (c != ' ' && c != 'L') { // Python 2 ends a long integer with L.
      text += c == '(' ? '[' : c == 'T' ? 't' : c == 'F' ? 'f' : c;
    }
  }
  return text;
}

/// Lays out one item of an array.
class DtypeReader {
public:
  /// No item is larger than `mostBytes`, which bounds the work.
  DtypeReader(NumpyArray &array, uint64_t mostBytes) : array(array), mostBytes(mostBytes) {}

  void read(const Json &dtype, unsigned depth = 0) {
    if (dtype.is_string())
      return readScalar(dtype.get<std::string>());
    if (!dtype.is_array() || dtype.empty() || depth > 32)
      throw LaunchError("has a dtype that cannot be read");
    array.hasRecords = true;
    for (const Json &field : dtype) {
      uint64_t count = field.size() > 2 ? itemsOf(field.at(2).get<std::vector<uint64_t>>()) : 1;
      for (uint64_t item = 0; item < count; ++item) {
        uint64_t start = array.itemBytes;
        read(field.at(1), depth + 1);
        if (array.itemBytes == start)
          break;
      }
    }
  }

  static uint64_t itemsOf(const std::vector<uint64_t> &shape) {
    uint64_t items = 1;
    for (uint64_t extent : shape)
      if (__builtin_mul_overflow(items, extent, &items) || items > maxArgumentBytes)
        throw LaunchError("has a shape that is too large");
    return items;
  }

  std::vector<PlacedScalar> bigEndian;

private:
  void readScalar(const std::string &name) {
    uint64_t bytes = 0;
    if (name.size() > 2)
      std::from_chars(name.data() + 2, name.data() + name.size(), bytes);
    char code = bytes ? name[1] : '?';
    uint64_t parts = code == 'c' ? 2 : 1;
    Kind kind = code == 'i'                  ? Kind::Signed
                : code == 'f' || code == 'c' ? Kind::Float
                                             : Kind::Unsigned;
    bool isPadding = code == 'V' && array.hasRecords;
    uint64_t size = bytes / parts;
    bool isNumber = std::string_view("biufc").find(code) != std::string_view::npos &&
                    (size == 2 || size == 4 || size == 8 || (size == 1 && kind != Kind::Float));
    if (!isNumber && !isPadding)
      throw LaunchError("holds NumPy's " + name + ", which is no number of OpenCL C");
    if (bytes > mostBytes - array.itemBytes)
      throw LaunchError("is cut off: it does not hold one whole item");
    array.isBool = code == 'b' && !array.hasRecords;
    for (uint64_t part = 0; isNumber && part < parts; ++part) {
      array.scalars.push_back({array.itemBytes + part * size, {kind, static_cast<unsigned>(size)}});
      if (name[0] == '>')
        bigEndian.push_back(array.scalars.back());
    }
    array.itemBytes += bytes;
  }

  NumpyArray &array;
  uint64_t mostBytes;
};

/// A message continues a sentence that starts with the file's name.
NumpyArray parse(Bytes file) {
  constexpr std::string_view magic = "\x93NUMPY";
  constexpr size_t lengthStart = magic.size() + 2;
  if (!file.starts_with(magic) || file.size() < lengthStart + 4)
    throw LaunchError("is not a NumPy file");
  int version = static_cast<unsigned char>(file[magic.size()]);
  if (version < 1 || version > 3)
    throw LaunchError("has version " + std::to_string(version) + " of NumPy's format, not 1 to 3");
  size_t lengthBytes = version == 1 ? 2 : 4;
  size_t length = 0;
  for (size_t byte = 0; byte < lengthBytes; ++byte)
    length |= size_t{static_cast<unsigned char>(file[lengthStart + byte])} << (8 * byte);
  std::string_view text = std::string_view(file).substr(lengthStart + lengthBytes, length);
  if (text.size() != length)
    throw LaunchError("ends inside its header");
  Json header = Json::parse(asJson(text));
  if (header.at("fortran_order").get<bool>())
    throw LaunchError("is in Fortran order; save it with numpy.ascontiguousarray, or save its "
                      "transpose if the kernel reads it by columns");

  NumpyArray array{header.at("shape").get<std::vector<uint64_t>>()};
  array.data = std::move(file.erase(0, lengthStart + lengthBytes + length));
  uint64_t items = DtypeReader::itemsOf(array.shape);
  DtypeReader dtype(array, array.data.size() + (1 << 16));
  dtype.read(header.at("descr"));
  if (items == 0 || array.scalars.empty())
    throw LaunchError("holds an empty array");
  uint64_t found = array.data.size() / array.itemBytes;
  if (found < items)
    throw LaunchError("is cut off: it holds " + std::to_string(found) + " of its " +
                      std::to_string(items) + " items");
  if (array.data.size() != items * array.itemBytes)
    throw LaunchError("has more data after its array; save each array to a file of its own");
  for (const PlacedScalar &scalar : dtype.bigEndian)
    for (uint64_t at = scalar.offset; at < array.data.size(); at += array.itemBytes)
      std::reverse(&array.data[at], &array.data[at] + scalar.type.scalarBytes);
  return array;
}

} // namespace

bool isNumpyFile(const std::filesystem::path &path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  if (extension == ".npz")
    throw LaunchError(path.string() + " is an archive of arrays; save one with numpy.save");
  return extension == ".npy";
}

NumpyArray readNumpyFile(const std::filesystem::path &path) {
  Bytes file = readBytes(path);
  try {
    return parse(std::move(file));
  } catch (const LaunchError &error) {
    throw LaunchError(path.string() + " " + error.what());
  } catch (const Json::exception &) {
    throw LaunchError(path.string() + " has a header that is not NumPy's");
  }
}

std::string numpyName(ElementType type) {
  return (type.kind == Kind::Float    ? "float"
          : type.kind == Kind::Signed ? "int"
                                      : "uint") +
         std::to_string(8 * type.scalarBytes);
}

} // namespace clfold
