#include "clfold/Frontend/Files.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>
#include <unistd.h>

namespace clfold {
namespace {

namespace fs = llvm::sys::fs;

void check(std::error_code error, const char *action, const std::string &path) {
  if (error)
    throw Refusal(Diagnostic{Diagnostic::Severity::Error, std::string("cannot ") + action + " '" +
                                                              path + "': " + error.message()});
}

std::error_code writeAll(llvm::raw_fd_ostream &stream, const std::string &text) {
  stream << text;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code replaceFile(const std::string &path, const std::string &text) {
  // Replace what a link points to, and keep the permissions that it had.
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  // LLVM's temporary files would take a '%' in the user's path for a place to put a random digit.
  int descriptor = -1;
  llvm::SmallString<128> temporary;
  for (unsigned attempt = 0; descriptor < 0; ++attempt) {
    temporary = (target + ".clfold-" + llvm::Twine(getpid()) + "-" + llvm::Twine(attempt)).str();
    std::error_code error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew);
    if (error && error != std::errc::file_exists)
      return error;
  }
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::error_code error = writeAll(stream, text);
  if (llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(target); permissions && !error)
    error = fs::setPermissions(descriptor, *permissions);
  stream.close();
  if (!error)
    error = stream.error();
  stream.clear_error();
  if (!error)
    error = fs::rename(temporary, target);
  if (error)
    llvm::consumeError(
        llvm::errorCodeToError(fs::remove(temporary))); // The first error is the cause.
  return error;
}

} // namespace

std::string readInput(const std::string &path) {
  // A device such as /dev/zero would never end.
  fs::file_status status;
  if (path != "-" && !fs::status(path, status) && status.type() == fs::file_type::character_file &&
      path != "/dev/stdin" && path != "/dev/null")
    check(std::make_error_code(std::errc::invalid_argument), "read the device", path);
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  check(buffer.getError(), "read", path);
  return (*buffer)->getBuffer().str();
}

SourceInput readSource(const std::string &path) {
  return {path == "-" ? "<stdin>" : path, readInput(path)};
}

void checkNothingIsReplaced(const std::vector<std::string> &outputs,
                            const std::vector<std::string> &inputs) {
  auto resolve = [](const std::string &path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  std::set<std::filesystem::path> read;
  for (const std::string &path : inputs)
    if (path != "-")
      read.insert(resolve(path));
  std::set<std::filesystem::path> written;
  for (const std::string &path : outputs) {
    // Streams and devices are appended to.
    if (path.empty() || path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
      continue;
    if (read.contains(resolve(path)))
      throw UsageError("'" + path + "' is an input, and an output would replace it");
    if (!written.insert(resolve(path)).second)
      throw UsageError("'" + path + "' is named twice, so one file would replace the other");
  }
}

void checkWritable(const std::string &path) {
  if (path.empty() || path == "-")
    return;
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (fs::is_directory(path))
    check(std::make_error_code(std::errc::is_a_directory), "write", path);
  if (!fs::exists(path))
    check(fs::access(folder.empty() ? "." : folder, fs::AccessMode::Write), "write", path);
}

std::string onlyInput(const std::vector<std::string> &words) {
  if (words.empty() || words[0].empty())
    throw UsageError("no input file");
  if (words.size() > 1)
    throw UsageError("one input file at a time: got '" + words[0] + "' and '" + words[1] + "'");
  return words[0];
}

void report(const Diagnostics &diagnostics) {
  for (const Diagnostic &diagnostic : diagnostics)
    llvm::errs() << diagnostic.str();
}

void replaceOutput(const std::string &path, const std::string &text) {
  if (path != "-" && (!fs::exists(path) || fs::is_regular_file(path)))
    return check(replaceFile(path, text), "write", path);
  // Standard output, pipes and devices cannot be replaced.
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  check(error ? error : writeAll(stream, text), "write", path == "-" ? "standard output" : path);
}

} // namespace clfold
