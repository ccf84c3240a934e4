#include "LibraryCaches.h"

#include "Cache.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <utility>

namespace clfold::layer {
namespace {

namespace fs = std::filesystem;

/// Empty if it is not set.
fs::path folderIn(const char *variable) {
  const char *value = secure_getenv(variable);
  return value ? value : "";
}

fs::path cachesAtHome() { return folderIn("HOME") / ".cache"; }

/// All that lies exactly `depth` folders below.
std::vector<fs::path> listBelow(const fs::path &folder, unsigned depth) {
  std::vector<fs::path> paths{folder};
  for (unsigned level = 0; level <= depth; ++level)
    for (const fs::path &parent : std::exchange(paths, {})) {
      std::error_code error;
      for (fs::directory_iterator entry(parent, error); !error && entry != fs::directory_iterator();
           entry.increment(error))
        paths.push_back(entry->path());
    }
  return paths;
}

/// The folders of its entries, by the size of their binaries.
std::multimap<uint64_t, fs::path> listPyOpenCLEntries() {
  fs::path caches =
      folderIn("XDG_CACHE_HOME").empty() ? cachesAtHome() : folderIn("XDG_CACHE_HOME");
  std::multimap<uint64_t, fs::path> entries;
  for (const fs::path &folder : listBelow(caches / "pyopencl", 1)) {
    std::error_code error;
    if (uint64_t size = fs::file_size(folder / "binary", error); !error)
      entries.emplace(size, folder);
  }
  return entries;
}

/// They are VERSION/opencl_cache/DEVICE/PROGRAM.bin, of which a variable can name the first two.
std::vector<fs::path> listOpenCVFiles() {
  if (fs::path chosen = folderIn("OPENCV_OPENCL_CACHE_DIR"); !chosen.empty())
    return listBelow(chosen, 1);
  // It takes the first of these that exists, and an earlier one may have appeared since.
  std::vector<fs::path> files;
  for (const fs::path &caches :
       {folderIn("XDG_CACHE_HOME"), cachesAtHome(), fs::path("/var/tmp"), fs::path("/tmp")})
    if (!caches.empty())
      std::ranges::move(listBelow(caches / "opencv", 3), std::back_inserter(files));
  return files;
}

/// Its files, by the sizes of the binaries in them. Each has a signature, a table and the entries.
std::multimap<uint64_t, fs::path> listOpenCVEntries() {
  std::multimap<uint64_t, fs::path> entries;
  for (const fs::path &path : listOpenCVFiles()) {
    if (std::error_code ignored; path.extension() != ".bin" || !fs::is_regular_file(path, ignored))
      continue;
    std::ifstream file(path, std::ios::binary);
    auto readWord = [&] {
      uint32_t word = 0;
      file.read(reinterpret_cast<char *>(&word), sizeof word);
      return std::streamoff{word};
    };
    file.seekg(readWord(), std::ios::cur);
    file.seekg(readWord() * std::streamoff{sizeof(uint32_t)}, std::ios::cur);
    while (file) {
      readWord(); // The link to the next entry of its bucket.
      std::streamoff optionBytes = readWord();
      std::streamoff binaryBytes = readWord();
      if (!binaryBytes)
        break;
      entries.emplace(binaryBytes, path);
      file.seekg(optionBytes + binaryBytes, std::ios::cur);
    }
  }
  return entries;
}

} // namespace

std::optional<std::string> findPyOpenCLSource(std::string_view binary) {
  // Later entries are written under the layer, which then knows their source.
  static const auto &entries = *new auto(listPyOpenCLEntries());
  for (auto [entry, end] = entries.equal_range(binary.size()); entry != end; ++entry)
    if (readFile(entry->second / "binary") == binary)
      if (std::optional<std::string> source = readFile(entry->second / "source.cl"))
        return withoutPyOpenCLSalt(std::move(*source));
  return std::nullopt;
}

std::string withoutPyOpenCLSalt(std::string source) {
  constexpr std::string_view before = "\n\n__constant int pyopencl_defeat_cache_";
  constexpr std::string_view after = " = 0;";
  constexpr size_t length = before.size() + 32 + after.size();
  if (source.size() >= length && source.ends_with(after) &&
      source.compare(source.size() - length, before.size(), before) == 0)
    source.resize(source.size() - length);
  return source;
}

bool evictFromOpenCV(std::string_view binary) {
  static const auto &entries = *new auto(listOpenCVEntries());
  for (auto [entry, end] = entries.equal_range(binary.size()); entry != end; ++entry) {
    const fs::path &file = entry->second;
    if (readFile(file).value_or("").find(binary) == std::string::npos)
      continue;
    // A cache that OpenCV is told not to write to would never be filled again.
    if (std::error_code ignored; !secure_getenv("OPENCV_OPENCL_CACHE_WRITE"))
      fs::remove(file, ignored);
    return true;
  }
  return false;
}

} // namespace clfold::layer
