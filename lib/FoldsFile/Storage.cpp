// Readers take no lock: the file is only ever replaced whole.
#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Support/Files.h"

#include <cstring>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clfold {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failWriting(const fs::path &path, int error) {
  throw LaunchError("cannot write " + path.string() + ": " + std::strerror(error));
}

class OpenFile {
public:
  OpenFile(const fs::path &path, int flags, mode_t mode)
      : descriptor(open(path.c_str(), flags | O_CLOEXEC, mode)) {
    if (descriptor < 0)
      failWriting(path, errno);
  }
  OpenFile(const OpenFile &) = delete;
  OpenFile &operator=(const OpenFile &) = delete;
  ~OpenFile() {
    // A child that was forked meanwhile would hold the lock for as long as it lives.
    flock(descriptor, LOCK_UN);
    close(descriptor);
  }

  const int descriptor;
};

/// The caller holds the lock, so one name serves, and killed writers leave no pile of files.
void replace(const fs::path &path, const struct stat &old, std::string_view text) {
  // A write past the process's limit would kill it.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && text.size() > limit.rlim_cur)
    failWriting(path, EFBIG);
  fs::path partial = path.string() + ".clfold-partial";
  unlink(partial.c_str());
  OpenFile file(partial, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
  std::ignore = fchown(file.descriptor, old.st_uid, old.st_gid); // Only root may.
  fchmod(file.descriptor, old.st_mode & ACCESSPERMS);
  for (ssize_t count = 0; !text.empty() && (count >= 0 || errno == EINTR);) {
    count = write(file.descriptor, text.data(), text.size());
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  // Boards lose power.
  if (!text.empty() || fsync(file.descriptor) != 0 || rename(partial.c_str(), path.c_str()) != 0) {
    int error = errno;
    unlink(partial.c_str());
    failWriting(path, error);
  }
}

void requireRegularFile(const std::string &path) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored))
    throw LaunchError(path + ": a file of folds must be a regular file");
}

} // namespace

FoldsFile readFoldsFile(const std::string &path) {
  requireRegularFile(path);
  if (access(path.c_str(), F_OK) != 0 && errno == ENOENT)
    return {};
  return parseFoldsFile(readBytes(path), path);
}

FoldsFile updateFoldsFile(const std::string &path, const std::function<bool(FoldsFile &)> &change) {
  requireRegularFile(path);
  for (;;) {
    OpenFile locked(path, O_RDWR | O_CREAT, DEFFILEMODE);
    while (flock(locked.descriptor, LOCK_EX) != 0)
      if (errno != EINTR)
        failWriting(path, errno);
    struct stat held{};
    struct stat named{};
    std::error_code error;
    fs::path target = fs::canonical(path, error);
    if (error || fstat(locked.descriptor, &held) != 0 || stat(target.c_str(), &named) != 0)
      failWriting(path, error ? error.value() : errno);
    // The writer that we waited for has replaced it.
    if (held.st_ino != named.st_ino)
      continue;
    FoldsFile file = parseFoldsFile(readBytes(target), path);
    if (change(file) || held.st_size == 0)
      replace(target, held, formatFoldsFile(file));
    return file;
  }
}

} // namespace clfold
