// The search for one kernel, with all that it tells the user on the way.
#pragma once

#include "clfold/Tune/DeviceBench.h"
#include "clfold/Tune/TuneFile.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {

/// Set by Ctrl-C or SIGTERM, once a search has begun.
const std::atomic<bool> &tuningIsInterrupted();

/// A diagnostic is one line, so the further lines of `message` become notes.
void addLines(Diagnostics &diagnostics, Diagnostic::Severity severity, llvm::StringRef message);

class TunedKernel {
public:
  /// `launch` has no kernel suffix, since candidates are launched by the original's name. It and
  /// `options` must outlive this.
  TunedKernel(Subject subject, const LaunchOptions &launch, const TuneOptions &options);
  /// So must `problem`.
  TunedKernel(const Problem &problem, const LaunchOptions &launch, const TuneOptions &options);
  TunedKernel(const TunedKernel &) = delete;
  TunedKernel &operator=(const TunedKernel &) = delete;

  /// Has `budget` seconds from `start`. Throws a Refusal if there is no winner.
  void search(DeviceBench::Clock::time_point start, double budget);

  /// The rest is for after a search that found one.
  const Variant &winner() const { return tuning.winner()->variant; }
  /// With the winner's macros, and the launch that follows from them.
  const Subject &winnerSubject() const { return withWinnersMacros ? *withWinnersMacros : subject; }
  /// Those that the problem defines, and the output therefore carries.
  std::vector<std::string> pinnedMacros() const;
  /// Those of them that a host must know to launch it.
  std::vector<std::string> macrosOfLaunch() const {
    return problem ? problem->parametersOfLaunch() : std::vector<std::string>();
  }
  FoldResult foldWinner(const std::string &suffix);
  void describeWinner();

  /// Runs the kernel from a program that holds its winner among others.
  Judgement judgeWithin(const std::string &text);

  const std::string &name() const { return subject.signature.kernel; }

  Subject subject;
  ShapeChoices fixed; ///< By the user.
  Tuning tuning;
  std::optional<Traits> traits; ///< As `DeviceBench::traitsThatMatter` gives them for the winner.
  std::vector<std::string> warnings; ///< About how far the times can be trusted.
  std::string advice;                ///< How to launch the winner, as `describeWinner` said it.

private:
  bool hasParameters() const { return problem && !problem->parameters().empty(); }
  void warnOfOtherDevice();
  /// Returns the seconds that the search must leave for the rest of it.
  double beginRaceCheck(double budget, std::chrono::milliseconds userTimeout);
  void finishRaceCheck(double budget, std::chrono::milliseconds userTimeout);

  const LaunchOptions &launch;
  const TuneOptions &options;
  const Problem *problem = nullptr;
  std::optional<Subject> withWinnersMacros;
  std::optional<Validator> validator;
  std::optional<DeviceBench> bench;
};

} // namespace clfold
