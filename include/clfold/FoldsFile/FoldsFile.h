// The file of `--folds`: what the layer has asked of clfold, with the answers. LayerService.h
// describes the fields of both, and docs/folds-file.md the format.
#pragma once

#include "clfold/Support/Error.h"
#include "clfold/Support/Record.h"

#include <functional>
#include <map>

namespace clfold {

inline constexpr uint64_t foldsFileVersion = 1;

struct FoldsEntry {
  Record question;   ///< A request without its program, its device and what follows here.
  std::string flags; ///< Those of the fold.
  Record device;
  Record answer; ///< Empty while it is missing.
  /// While it is open: the `folder` of the build, and each `file` that the source may include.
  Record surroundings;

  bool isMissing() const { return answer.fields().empty(); }
  /// Missing or refused, so that `clfold folds` asks again.
  bool isOpen() const { return isMissing() || !answer.text("refusal").empty(); }
  bool asksForFold() const {
    return !question.text("kernel").empty() && question.text("asks lockstep").empty();
  }
  /// Its answer tells how far `run --tune` has got, and is a fold if that has found a winner.
  bool isTuning() const { return !question.text("tuning of").empty(); }
  /// Whether it is the same question of the same device, whatever is known of that one's macros.
  bool asksAs(const FoldsEntry &other) const;
};

struct FoldsProgram {
  Record source; ///< Its `unit`s and `link options`.
  std::vector<FoldsEntry> entries;
};

/// By `programIdOf`.
using FoldsFile = std::map<std::string, FoldsProgram>;

std::string programIdOf(const Record &source);

/// Whatever the order of their names, and counting an empty field as none.
bool sayTheSame(const Record &one, const Record &other);

/// What clfold is asked for an entry.
Record requestFor(const Record &source, const FoldsEntry &entry);

/// Takes the place of the entries that it outdates. Returns false if it adds nothing.
bool addEntry(FoldsFile &file, const Record &source, FoldsEntry entry);

std::string formatFoldsFile(const FoldsFile &file);

/// Throws a LaunchError that names `origin` if the text is damaged, newer or something else.
FoldsFile parseFoldsFile(std::string_view text, const std::string &origin);

/// A file that does not exist is empty. Throws a LaunchError.
FoldsFile readFoldsFile(const std::string &path);

/// Reads the file, and replaces it at once if `change` returns true. Other writers wait meanwhile.
/// Throws a LaunchError, and the file is then as it was.
FoldsFile updateFoldsFile(const std::string &path, const std::function<bool(FoldsFile &)> &change);

} // namespace clfold
