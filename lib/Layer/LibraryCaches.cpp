#include "LibraryCaches.h"

#include "Cache.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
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

fs::path usersCacheOf(const char *library) {
  if (fs::path caches = folderIn("XDG_CACHE_HOME"); !caches.empty())
    return caches / library;
  return folderIn("HOME").empty() ? fs::path() : folderIn("HOME") / ".cache" / library;
}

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
  std::multimap<uint64_t, fs::path> entries;
  for (const fs::path &folder : listBelow(usersCacheOf("pyopencl"), 1)) {
    std::error_code error;
    if (uint64_t size = fs::file_size(folder / "binary", error); !error)
      entries.emplace(size, folder);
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
  fs::path chosen = folderIn("OPENCV_OPENCL_CACHE_DIR");
  // VERSION/opencl_cache/DEVICE/PROGRAM.bin, of which the variable names the first two.
  for (const fs::path &file :
       chosen.empty() ? listBelow(usersCacheOf("opencv"), 3) : listBelow(chosen, 1)) {
    bool isNamedSo =
        file.extension() == ".bin" && file.filename().string().find("--") != std::string::npos;
    std::string bytes = isNamedSo ? readFile(file).value_or("") : "";
    // It has a table in front of the binaries.
    if (bytes.size() <= binary.size() ||
        !memmem(bytes.data(), bytes.size(), binary.data(), binary.size()))
      continue;
    // A cache that OpenCV is told not to write to would never be filled again.
    if (std::error_code ignored; !secure_getenv("OPENCV_OPENCL_CACHE_WRITE"))
      fs::remove(file, ignored);
    return true;
  }
  return false;
}

} // namespace clfold::layer
