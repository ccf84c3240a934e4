// The options that say what to launch and where, which `verify` and `tune` share.
#pragma once

#include "Settings.h"
#include "clfold/Verify/Subject.h"

namespace clfold {

/// The part of `--help` that lists these options, apart from the fold's and the build's.
extern const char *const launchHelp;

struct LaunchOptions {
  FoldOptions fold; ///< As the user gave them.
  Settings settings;
  std::vector<std::string> buildWords;
  std::optional<Extents> globalSize;
  std::optional<Extents> globalOffset;
  std::vector<std::pair<std::string, std::string>> arguments; ///< Names and values.
  uint64_t seed = 0;
  std::string launchFile;
  std::string device;
  std::string worker;
  std::string profile;
  std::string referenceDevice;
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  Tolerance tolerance;
  std::set<std::string> ignoredArguments;
  const std::atomic<bool> *interrupted = nullptr; ///< Handed to every worker's client.

  /// Adds these options, those of `addFoldOptions` and the build options.
  void addTo(Options &options);

  /// Reads the source, starts the worker and fills the buffers. `words` are those that were no
  /// options. `command` and its `commandLine` make the corrected command that an error suggests.
  /// Throws a UsageError, a Refusal or a LaunchError.
  Subject prepare(const std::vector<std::string> &words, std::string_view command,
                  std::span<const std::string> commandLine) const;
};

/// The words as a line that a POSIX shell splits into the same words.
std::string shellLine(std::span<const std::string> words);

} // namespace clfold
