#include "Cache.h"

#include "Settings.h"
#include "clfold/Support/Checksum.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clfold::layer {
namespace {

namespace fs = std::filesystem;

constexpr const char *entriesFolder = "/launches";

/// Entries are code that will run, so a folder that others can write to is not used.
std::string prepareCacheFolder() {
  if (settings().cacheFolder.empty())
    return "";
  std::error_code ignored;
  fs::create_directories(settings().cacheFolder, ignored);
  std::string folder = settings().cacheFolder + entriesFolder;
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
      status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
      chmod(folder.c_str(), S_IRWXU) == 0)
    return folder;
  tell(Event::Warning,
       "nothing is cached, because '" + folder + "' cannot be made or is not yours alone");
  return "";
}

const std::string &cacheFolder() {
  static const std::string &folder = *new std::string(prepareCacheFolder());
  return folder;
}

/// Removes what was used longest ago, the leftovers of killed writers included. Returns the bytes
/// that stay.
uint64_t evict() {
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(cacheFolder(), error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    std::error_code gone;
    uint64_t size = entry->file_size(gone);
    if (!gone && entry->path().filename().string().starts_with("entry-"))
      entries.emplace_back(entry->last_write_time(gone), size, entry->path());
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  uint64_t kept = 0;
  for (const auto &[time, size, path] : entries) {
    total += size;
    if (total > settings().cacheBytes)
      fs::remove(path, error);
    else
      kept = total;
  }
  return kept;
}

/// Listing a full folder takes longer than a launch, so it is done only at a process's first entry,
/// and when its entries may have filled it.
void makeRoom(uint64_t addedBytes) {
  static std::atomic<uint64_t> usedBytes = settings().cacheBytes;
  usedBytes += addedBytes;
  if (usedBytes > settings().cacheBytes)
    usedBytes = evict();
}

std::string pathOf(const std::string &key) { return cacheFolder() + "/entry-" + checksumOf(key); }

} // namespace

std::optional<std::string> readFile(const std::string &path) {
  std::error_code ignored;
  std::ifstream file;
  if (fs::is_regular_file(path, ignored))
    file.open(path, std::ios::binary);
  if (!file.is_open())
    return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

bool hasCache() { return !cacheFolder().empty(); }

std::optional<Record> readCache(const std::string &key) {
  if (cacheFolder().empty())
    return std::nullopt;
  std::string path = pathOf(key);
  // An entry holds its whole key, so two keys with one checksum only push each other out.
  std::optional<Record> entry = Record::decode(readFile(path).value_or(""));
  if (!entry || entry->text("key") != key)
    return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return Record::decode(entry->text("value"));
}

std::optional<Record> peekCache(const std::string &key) {
  return access((settings().cacheFolder + entriesFolder).c_str(), F_OK) == 0 ? readCache(key)
                                                                             : std::nullopt;
}

void writeCache(const std::string &key, const Record &value) {
  std::string bytes = Record().add("key", key).add("value", value.encode()).encode();
  // A write past the process's limit would kill it.
  rlimit limit{};
  if (cacheFolder().empty() || bytes.size() > settings().cacheBytes ||
      (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur))
    return;
  std::string temporary = pathOf(key) + ".XXXXXX";
  int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0)
    return;
  bool isWhole = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (close(file) != 0 || !isWhole || rename(temporary.c_str(), pathOf(key).c_str()) != 0)
    unlink(temporary.c_str());
  makeRoom(bytes.size());
}

} // namespace clfold::layer
