// The files that a request's source may include: this machine's, or those that a board recorded.
#pragma once

#include "clfold/Frontend/BuildOptions.h"
#include "clfold/Scratch/ScratchFolder.h"
#include "clfold/Support/Record.h"

#include <set>

namespace clfold {

class Surroundings {
public:
  /// Makes the folder of the build the current one, for as long as this lives.
  explicit Surroundings(const Record &request);
  ~Surroundings();
  Surroundings(const Surroundings &) = delete;
  Surroundings &operator=(const Surroundings &) = delete;

  const std::filesystem::path &scratch() const { return folder.path(); }

  /// Points the options' paths at the recorded files, if there are such.
  void redirect(BuildOptions &build) const;

  /// A recorded header that the source names by an absolute path, where this machine has another
  /// file or none; or nothing.
  std::string findUnreachedHeader() const;

  /// Adds each `dependency`, and what the answer `rests on`.
  void describe(Record &answer) const;

  std::set<std::string> filesLookedFor;

private:
  std::filesystem::path makeRecordedFolder(const std::filesystem::path &path) const;

  /// The recorded copy of an absolute path, if there is one; else the path.
  std::filesystem::path asRecorded(const std::filesystem::path &file) const;

  ScratchFolder folder;
  std::filesystem::path previous;
  std::filesystem::path home; ///< The folder of the build.
  std::filesystem::path root; ///< Of the recorded files; empty if there are none.
};

} // namespace clfold
