// The layer's side of the file of folds: which of its entries hold here, and what is added to it.
#pragma once

#include "Registry.h"
#include "clfold/FoldsFile/FoldsFile.h"

namespace clfold::layer {

/// Where a file that an answer `rests on` lies for this build.
std::string pathRestedOn(const std::string &file, const Recipe &recipe);

/// One program on one device, as the file knows it. Without a file it has nothing, and keeps
/// nothing.
class StoredProgram {
public:
  StoredProgram(const Recipe &recipe, cl_device_id device);

  const Record &source() const { return sourceOfProgram; }

  /// The entry that would hold the answer.
  FoldsEntry entryFor(Record question) const;

  /// The answer to just that question: this device's, or else another's that holds here too.
  std::optional<Record> findAnswer(const Record &question) const;

  /// Why clfold has refused that, for this device; or nothing.
  std::string findRefusal(const Record &question) const;

  /// The kernel's folds that are safe here, under the user's settings; this device's first. Whether
  /// one fits, and builds, is for the caller to see.
  std::vector<FoldsEntry> findFolds(const std::string &kernel) const;

  bool hasWinnerFor(const std::string &kernel) const;

  /// Whether the driver is free of the faults that the answer does not work round.
  bool isSafe(const Record &answer) const;

  /// Returns false, with a warning, if the file cannot be written.
  bool add(FoldsEntry entry) const;

private:
  template <class Test> std::vector<FoldsEntry> entriesWhere(Test test) const;
  bool holds(const FoldsEntry &entry) const;

  const Recipe &recipe;
  Record sourceOfProgram;
  Record device;
};

} // namespace clfold::layer
