// What the user has said of a launch, and the subject that comes of it.
#pragma once

#include "clfold/Launch/LaunchFile.h"
#include "clfold/Verify/FoldSetup.h"

namespace clfold {

/// A subcommand as the user typed it, for the corrected one that an error suggests.
struct TypedCommand {
  std::string_view name;
  std::span<const std::string> words;
  std::vector<std::string> operands; ///< The words that are no options.
};

struct LaunchOptions : FoldSetup {
  std::optional<Extents> globalSize;
  std::optional<Extents> globalOffset;
  std::vector<std::pair<std::string, std::string>> arguments; ///< Names and values.
  uint64_t seed = 0;
  std::string launchFile;
  bool turnsLockstepOff = false; ///< Whatever the launch file says.
  std::string referenceDevice;
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  Tolerance tolerance;
  std::set<std::string> ignoredArguments;
  const std::atomic<bool> *interrupted = nullptr; ///< Handed to every worker's client.

  /// Reads the source and starts the worker, for a subject without a kernel or a launch. `words`
  /// are those that were no options. Throws as `prepare` does.
  Subject open(const std::vector<std::string> &words, const LaunchFile &file) const;

  /// From the kernel's attribute, the flags, or else `stored`. Throws a UsageError if they clash.
  std::optional<Size> logicalSizeOf(const Signature &kernel, std::optional<Size> stored) const;

  /// Gives an opened subject the signature of the kernel that the flags name, or else `stored`.
  void chooseLaunched(Subject &subject, const std::string &stored) const;

  /// Then gives it the launch. Without a `typed` command to correct, a mistake prints nothing and
  /// is a LaunchError.
  void bind(Subject &subject, KernelLaunch stored, const TypedCommand *typed) const;

  /// Opens the subject, chooses its kernel and fills the buffers.
  /// Throws a UsageError, a Refusal or a LaunchError.
  Subject prepare(const TypedCommand &typed) const;
};

/// `name` may be empty if there is only one. Throws a UsageError that lists the kernels.
const Launchable &chooseKernel(const std::vector<Launchable> &kernels, const std::string &name);

/// As in "64,8".
std::string withCommas(const Extents &extents);

} // namespace clfold
