// The file `.clfold`, which holds options for the kernels in and below its folder.
// docs/settings.md gives the format.
#pragma once

#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Usage/OptionTable.h"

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

/// The nearest `.clfold` in or above the folder of `source`, or an empty string.
std::string findSettingsFile(const std::string &source);

/// What the file at `path` sets for `source`; later settings win. `table` says which options are
/// keys. Throws a LocatedUsageError.
std::vector<StoredOption> readSettingsFile(const std::string &path, const std::string &source,
                                           const OptionTable &table);

} // namespace clfold
