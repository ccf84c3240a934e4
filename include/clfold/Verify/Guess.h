// Works out a launch under which a kernel keeps within its buffers, does not race, and writes.
#pragma once

#include "clfold/Verify/LaunchOptions.h"

namespace clfold {

/// What the user gave, which every guess keeps.
struct GivenLaunch {
  std::optional<Size> logicalSize;
  Extents globalSize;
  Extents globalOffset;
  std::map<std::string, std::string> values; ///< By parameter.
  uint64_t seed = 0;
  /// After it, each search ends with the attempt that it is at.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
};

/// A launch as the command line says it, so that the user can repeat and amend it.
struct WrittenLaunch {
  Size logicalSize;
  Geometry geometry;
  std::vector<std::string> values; ///< One for each parameter, as for `parseArgument`.

  bool operator==(const WrittenLaunch &) const = default;
};

/// One kernel of a file, and what the user has said of its launch.
struct KernelToGuess {
  Launchable kernel;
  GivenLaunch given;

  const std::string &name() const { return kernel.signature.kernel; }

  /// `program` is a subject without a kernel. The result has no launch yet.
  Subject subjectIn(const Subject &program) const;

  /// The flags that give this launch without --guess.
  std::string flagsFor(const WrittenLaunch &launch) const;
};

/// Those that `flags` name, or else all. Throws a UsageError for a name that none has.
std::vector<KernelToGuess> chooseKernelsToGuess(const LaunchOptions &flags, const Subject &program);

struct LaunchGuess {
  std::optional<WrittenLaunch> launch; ///< If there is an obstacle, one that shows it.
  std::string obstacle;                ///< Its first line stands alone. Empty if the launch works.
  unsigned attempts = 0;
};

/// Tries launches of the subject's kernel, each chosen by how the earlier ones failed. Oclgrind
/// runs them if it can, since it sees races and stray reads; else the subject's device does.
LaunchGuess guessLaunch(const Subject &subject, const GivenLaunch &given);

/// Gives the subject this launch, and fills its buffers. Throws LaunchError.
void setLaunch(Subject &subject, const WrittenLaunch &launch, uint64_t seed);

/// A value for the user to start from. Unlike a guess, it has no room to spare and is not tried.
std::string suggestArgument(const Parameter &parameter, const LaunchHints &hints,
                            const Geometry &geometry);

} // namespace clfold
