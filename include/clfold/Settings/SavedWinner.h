// An entry of `winners` in a `.clfold` file, and how one gets there.
#pragma once

#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Usage/OptionTable.h"

namespace clfold {

/// The device that a kernel was tuned on, or the profile that it was tuned for.
struct TunedDevice {
  std::string name;     ///< Empty for a built-in profile.
  std::string platform; ///< Empty for any.
  std::string profile;  ///< The id of a built-in one.

  bool operator==(const TunedDevice &) const = default;

  const std::string &str() const { return profile.empty() ? name : profile; }
};

struct SavedWinner {
  std::string file; ///< From the folder of the `.clfold`.
  std::string kernel;
  TunedDevice device;
  /// Each as on the command line. Those that define macros come last.
  std::vector<std::vector<std::string>> options;
  Diagnostic place;
};

/// The option, known only to winners, for the local size from which a search for a better one
/// began.
inline constexpr std::string_view replacedSizeOption = "--replaces-local-size";

/// Its text has the lines to paste.
struct UnsavedWinners : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Puts the winners of `source` into the file at `path`, each in place of an earlier one for its
/// kernel and device. All else in the file stays. If that is not sure, throws UnsavedWinners and
/// changes nothing.
void saveWinners(const std::string &path, const std::string &source,
                 std::vector<SavedWinner> winners, const OptionTable &table);

} // namespace clfold
