#include "LibraryCaches.h"

#include "Cache.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include <sys/stat.h>
#include <unistd.h>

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

/// They are VERSION/opencl_cache/DEVICE/MODULE--PROGRAM.bin, of which a variable can name the first
/// two.
std::vector<fs::path> listOpenCVFiles() {
  std::vector<fs::path> folders{folderIn("OPENCV_OPENCL_CACHE_DIR")};
  // It takes the first of these that exists, and an earlier one may have appeared since.
  if (folders.front().empty())
    for (const fs::path &caches :
         {folderIn("XDG_CACHE_HOME"), cachesAtHome(), fs::path("/var/tmp"), fs::path("/tmp")})
      for (const fs::path &version : listBelow(caches.empty() ? caches : caches / "opencv", 0))
        folders.push_back(version / "opencl_cache");
  std::vector<fs::path> files;
  for (const fs::path &folder : folders)
    for (const fs::path &path : listBelow(folder, 1))
      if (std::error_code ignored; path.extension() == ".bin" &&
                                   path.stem().string().find("--") != std::string::npos &&
                                   fs::is_regular_file(path, ignored))
        files.push_back(fs::absolute(path, ignored));
  return files;
}

struct OpenCVEntry {
  uint64_t start;
  uint64_t bytes;
};

/// Where the binaries lie. None unless the file is a signature, a table and entries to its very
/// end.
std::vector<OpenCVEntry> readOpenCVIndex(std::istream &file) {
  constexpr std::streamoff buckets = 64;
  auto readWord = [&] {
    uint32_t word = 0;
    file.read(reinterpret_cast<char *>(&word), sizeof word);
    return std::streamoff{word};
  };
  const std::streamoff end = file.seekg(0, std::ios::end).tellg();
  file.seekg(0);
  file.seekg(readWord(), std::ios::cur);
  if (readWord() != buckets)
    return {};
  file.seekg(buckets * std::streamoff{sizeof(uint32_t)}, std::ios::cur);
  std::vector<OpenCVEntry> entries;
  while (file.tellg() != end) {
    readWord(); // The link to the next entry of its bucket.
    std::streamoff optionBytes = readWord();
    std::streamoff binaryBytes = readWord();
    if (!binaryBytes || !file.seekg(optionBytes + binaryBytes, std::ios::cur))
      return {};
    entries.emplace_back(std::streamoff{file.tellg()} - binaryBytes, binaryBytes);
  }
  return entries;
}

/// Its files, by the sizes of the binaries in them.
std::multimap<uint64_t, fs::path> listOpenCVEntries() {
  std::multimap<uint64_t, fs::path> entries;
  for (const fs::path &path : listOpenCVFiles()) {
    std::ifstream file(path, std::ios::binary);
    for (const OpenCVEntry &entry : readOpenCVIndex(file))
      entries.emplace(entry.bytes, path);
  }
  return entries;
}

bool holdsOpenCVEntry(const fs::path &path, std::string_view binary) {
  std::string bytes = readFile(path).value_or("");
  std::istringstream file(bytes);
  return std::ranges::any_of(readOpenCVIndex(file), [&](const OpenCVEntry &entry) {
    return bytes.compare(entry.start, entry.bytes, binary) == 0;
  });
}

bool isOwnRegularFile(const fs::path &path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid();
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
    if (!holdsOpenCVEntry(file, binary))
      continue;
    // A cache that OpenCV is told not to write to would never be filled again.
    if (!secure_getenv("OPENCV_OPENCL_CACHE_WRITE") && isOwnRegularFile(file))
      unlink(file.c_str());
    return true;
  }
  return false;
}

} // namespace clfold::layer
