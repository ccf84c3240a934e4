// The file `.clfold`, which holds options for the kernels in and below its folder.
// docs/settings.md gives the format.
#pragma once

#include "clfold/Settings/SavedWinner.h"

namespace clfold {

/// A mistake among options that stand in a file.
struct LocatedUsageError : UsageError {
  explicit LocatedUsageError(Diagnostic reason)
      : UsageError(reason.message), reason(std::move(reason)) {}
  Diagnostic reason;
};

/// One option, as it would stand on the command line.
struct StoredOption {
  std::vector<std::string> words;
  Diagnostic place;
};

struct StoredSettings {
  std::vector<StoredOption> options; ///< For one source; later ones win.
  std::vector<SavedWinner> winners;  ///< For all.

  /// For an editor. Each is 0 if the file lacks it.
  unsigned version = 0;
  unsigned versionLine = 0;
  unsigned winnersLine = 0;
  std::vector<unsigned> keyLines; ///< Of the top level.
};

/// Whether the option `later`, from a place that wins, puts `earlier` out of force, where
/// either may name a kernel: a bare size replaces all sizes and a named one those of its
/// kernel, and a bare choice of shape replaces those for single kernels.
bool replacesOption(std::span<const std::string> later, std::span<const std::string> earlier);

/// How a winner in the file at `path` names `source`.
std::string nameInSettings(const std::string &path, const std::string &source);

/// The nearest `.clfold` in or above the folder of `source`, or an empty string.
std::string findSettingsFile(const std::string &source);

/// What the file at `path`, which holds `bytes`, sets for `source`. `table` says which options are
/// keys. Throws a LocatedUsageError.
StoredSettings parseSettings(std::string_view bytes, const std::string &path,
                             const std::string &source, const OptionTable &table);

} // namespace clfold
