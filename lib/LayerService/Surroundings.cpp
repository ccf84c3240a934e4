#include "Surroundings.h"

#include "clfold/Support/Checksum.h"
#include "clfold/Support/Files.h"

#include <unistd.h>

namespace clfold {

namespace fs = std::filesystem;

namespace {

bool isReadable(const fs::path &file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), R_OK) == 0;
}

} // namespace

Surroundings::Surroundings(const Record &request) : home(request.text("folder")) {
  std::error_code ignored;
  previous = fs::current_path(ignored);
  // If that folder is gone, so are its headers, and those of ours must not stand in.
  fs::current_path(scratch());
  if (request.text("is recorded").empty()) {
    fs::current_path(home, ignored);
    return;
  }
  root = scratch() / "recorded";
  fs::current_path(makeRecordedFolder(""));
  for (const std::string &encoded : request.all("file")) {
    Record file = Record::decode(encoded).value_or(Record());
    fs::path path = file.text("path");
    writeBytes(makeRecordedFolder(path.parent_path()) / path.filename(), file.text("text"));
  }
}

Surroundings::~Surroundings() {
  std::error_code ignored;
  fs::current_path(previous, ignored);
}

/// Each step is made, so that "a/../b" can be followed, and none leads out of the root.
fs::path Surroundings::makeRecordedFolder(const fs::path &path) const {
  fs::path reached = "/";
  for (const fs::path &step : fs::path("/") / home / path) {
    reached = (reached / step).lexically_normal();
    fs::create_directories(root / reached.relative_path());
  }
  return root / reached.relative_path();
}

void Surroundings::redirect(BuildOptions &build) const {
  if (root.empty())
    return;
  auto follow = [&](std::string &path, const fs::path &itsFolder) {
    makeRecordedFolder(itsFolder);
    if (path.starts_with('/'))
      path.insert(0, root);
  };
  for (std::string &path : build.includeFolders)
    follow(path, path);
  for (std::string &path : build.forcedIncludes)
    follow(path, fs::path(path).parent_path());
}

fs::path Surroundings::asRecorded(const fs::path &file) const {
  fs::path copy = root / file.lexically_normal().relative_path();
  std::error_code ignored;
  return !root.empty() && file.is_absolute() && fs::is_regular_file(copy, ignored) ? copy : file;
}

std::string Surroundings::findUnreachedHeader() const {
  for (const std::string &file : filesLookedFor)
    if (fs::path copy = asRecorded(file);
        copy != file && (!isReadable(file) || readBytes(file) != readBytes(copy)))
      return file;
  return "";
}

void Surroundings::describe(Record &answer) const {
  for (const std::string &file : filesLookedFor) {
    bool isRecorded = !root.empty() && file.starts_with(root.native());
    std::string named = isRecorded ? file.substr(root.native().size()) : file;
    std::string path = home / named;
    if (!path.starts_with('/') || path.starts_with(scratch().native()))
      continue;
    answer.add("dependency", path);
    Record rest;
    rest.add("path", named);
    std::error_code ignored;
    if (isReadable(asRecorded(file)))
      rest.add("checksum", checksumOf(readBytes(asRecorded(file))));
    else if (fs::exists(file, ignored))
      continue;
    answer.add("rests on", rest.encode());
  }
}

} // namespace clfold
