#include "TuneByGuessing.h"

#include "PageFile.h"
#include "Rebuild.h"
#include "Saving.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Tune/Results.h"
#include "clfold/Verify/Guess.h"

#include "llvm/ADT/STLExtras.h"

#include <filesystem>
#include <iostream>

namespace clfold {
namespace {

using Clock = DeviceBench::Clock;
using Severity = Diagnostic::Severity;

/// The rest of the budget is for checking the winners in one program.
constexpr double searchShare = 0.92;
/// Of one kernel's budget.
constexpr double guessShare = 0.4;

struct KernelOutcome {
  KernelToGuess kernel;
  std::unique_ptr<TunedKernel> tuned; ///< Null if it was not launched.
  std::string obstacle;               ///< Empty if it has a winner.
};

std::string firstError(const Refusal &refusal) {
  auto error = std::ranges::find(refusal.reasons, Severity::Error, &Diagnostic::severity);
  return error == refusal.reasons.end() ? refusal.what() : error->message;
}

/// A guess has a group or two, whose time is mostly the driver's. Returns `small` unless a launch
/// with many more groups works too.
WrittenLaunch enlarge(Subject subject, GivenLaunch given, WrittenLaunch small) {
  constexpr uint64_t wantedItems = 32'768;
  Extents &global = given.globalSize;
  Seconds left = given.deadline - Clock::now();
  // The user's arguments may bound the size, and so may a race between groups.
  if (!global.empty() || !given.values.empty() || isOclgrind(subject.device.info) ||
      left <= Seconds(0) || sizeOf(small.geometry.globalSize) == small.logicalSize)
    return small;
  given.logicalSize = small.logicalSize;
  global = small.geometry.globalSize;
  while (sizeOf(global).items() < wantedItems)
    *std::ranges::min_element(global) *= 2;
  subject.timeout =
      std::min(subject.timeout, std::chrono::ceil<std::chrono::milliseconds>(left / 2));
  LaunchGuess large = guessLaunch(subject, given);
  return large.obstacle.empty() ? *large.launch : small;
}

class FileTuner {
public:
  FileTuner(const LaunchOptions &launch, const TuneOptions &options, const std::string &input)
      : launch(launch), options(options), input(input), program(launch.open({input}, {})) {
    for (KernelToGuess &kernel : chooseKernelsToGuess(launch, program))
      outcomes.push_back({std::move(kernel)});
  }

  /// What one kernel leaves of its share goes to those after it.
  void search(Clock::time_point start) {
    for (auto [index, outcome] : llvm::enumerate(outcomes)) {
      double left = searchShare * options.budget - Seconds(Clock::now() - start).count();
      if (tuningIsInterrupted() || left <= 0)
        outcome.obstacle =
            left <= 0 ? "not tried: the budget was used up" : "not tried: interrupted";
      else
        tuneKernel(outcome, left / static_cast<double>(outcomes.size() - index));
    }
  }

  void write(const std::string &suffix) {
    checkTogether();
    summarise();
    std::vector<const TunedKernel *> kernels = winners();
    PageFile page = startPage();
    FoldResult result;
    try {
      if (kernels.empty())
        throw Refusal(
            Diagnostic{Severity::Error, "no kernel has a winner, so nothing was written"});
      result = foldForShipping(suffix);
    } catch (Refusal &refusal) {
      page.write(refusal);
      throw;
    }
    std::cerr << result.trace;
    report(result.diagnostics);
    std::string command =
        printRebuildCommand(kernels, result, launch, input, suffix, options.output);
    replaceOutput(options.output, *result.output);
    if (!options.results.empty())
      for (const TunedKernel *kernel : kernels)
        replaceOutput(resultsFileOf(*kernel), formatT4(kernel->tuning));
    page.write(result, command);
    if (options.saves)
      saveWinnersOf(kernels, launch, input, options);
  }

private:
  void tuneKernel(KernelOutcome &outcome, double budget) {
    Clock::time_point start = Clock::now();
    KernelToGuess &kernel = outcome.kernel;
    Subject subject = kernel.subjectIn(program);
    kernel.given.deadline =
        start + std::chrono::ceil<Clock::duration>(Seconds(guessShare * budget));
    subject.timeout = std::min(program.timeout,
                               std::chrono::ceil<std::chrono::milliseconds>(Seconds(budget / 2)));
    LaunchGuess guess = guessLaunch(subject, kernel.given);
    subject.timeout = program.timeout;
    if (!guess.obstacle.empty()) {
      outcome.obstacle = "not launched: " + llvm::StringRef(guess.obstacle).split('\n').first.str();
      Diagnostics lines;
      addLines(lines, Severity::Warning,
               "'" + kernel.name() + "' is not launched: " + guess.obstacle);
      if (guess.launch)
        lines.push_back({Severity::Note, "tried " + kernel.flagsFor(*guess.launch)});
      report(lines);
      return;
    }
    guess.launch = enlarge(subject, kernel.given, *guess.launch);
    setLaunch(subject, *guess.launch, launch.seed);
    std::cerr << "Guessed for " << kernel.name() << ": " << kernel.flagsFor(*guess.launch) << "\n";
    outcome.tuned = std::make_unique<TunedKernel>(std::move(subject), launch, options);
    if (kernel.given.globalSize.empty())
      outcome.tuned->warnings.emplace_back(
          "the launch is guessed, and may be far smaller than a real one");
    try {
      outcome.tuned->search(start, budget);
      outcome.tuned->describeWinner();
    } catch (Refusal &refusal) {
      outcome.obstacle = "no winner: " + firstError(refusal);
      // The other kernels go on.
      for (Diagnostic &reason : refusal.reasons)
        if (reason.severity == Severity::Error)
          reason.severity = Severity::Warning;
      report(refusal.reasons);
    }
    std::cerr << "\n";
  }

  std::vector<const TunedKernel *> winners() const {
    std::vector<const TunedKernel *> kernels;
    for (const KernelOutcome &outcome : outcomes)
      if (outcome.obstacle.empty())
        kernels.push_back(outcome.tuned.get());
    return kernels;
  }

  FoldOptions optionsOfAll() const {
    FoldOptions all = program.fold;
    all.kernels.clear();
    for (const TunedKernel *kernel : winners()) {
      const Variant &winner = kernel->winner();
      all.kernels.push_back(kernel->name());
      if (!kernel->subject.choosesSize())
        all.kernelSizes[kernel->name()] = winner.logical;
      all.kernelShapes[kernel->name()] = {winner.physical, winner.layout,   winner.unroll,
                                          winner.jam,      winner.popcount, winner.optimises};
      for (const auto &[name, bytes] : kernel->subject.fold.launch.argumentBytes)
        all.launch.argumentBytes[name] = std::max(all.launch.argumentBytes[name], bytes);
    }
    return all;
  }

  FoldResult foldWith(const FoldOptions &all) const {
    FoldResult result = fold(program.source, all);
    if (!result.output)
      throw Refusal(result.diagnostics);
    return result;
  }

  /// Kernels share helpers and scratch, so a winner's code need not be the same among the others.
  void checkTogether() {
    for (bool isSettled = false; !isSettled && winners().size() > 1 && !tuningIsInterrupted();) {
      isSettled = true;
      std::string text = *foldWith(optionsOfAll()).output;
      for (KernelOutcome &outcome : outcomes)
        if (outcome.obstacle.empty())
          if (Judgement judgement = outcome.tuned->judgeWithin(text);
              !judgement.passes() && !tuningIsInterrupted()) {
            outcome.obstacle =
                "no winner: it fails in one program with the others: " + judgement.detail;
            isSettled = false;
          }
    }
  }

  /// As plain `clfold` gives it, which takes the device's macros as options.
  FoldResult foldForShipping(const std::string &suffix) const {
    FoldOptions all = optionsOfAll();
    std::vector<std::string> flags = foldWith(all).deviceOptions;
    prepareForShipping(all, flags, suffix);
    FoldResult result = foldWith(all);
    result.deviceOptions = flags;
    return result;
  }

  void summarise() const {
    std::cerr << winners().size() << " of " << outcomes.size() << " kernels tuned\n";
    Diagnostics doubts;
    for (const auto &[kernel, tuned, obstacle] : outcomes) {
      std::cerr << "  " << kernel.name() << ": ";
      if (!obstacle.empty()) {
        std::cerr << obstacle << "; it stays as it is\n";
        continue;
      }
      std::cerr << tuned->tuning.describe(tuned->winner()) << ", "
                << formatSeconds(tuned->tuning.winner()->seconds()) << "\n";
      if (!kernel.given.logicalSize && !tuned->subject.choosesSize())
        doubts.push_back(
            {Severity::Warning,
             tuned->warnings.emplace_back("the local size of '" + kernel.name() +
                                          "' is a guess, and its winner runs at no other than " +
                                          tuned->winner().logical.str() + "; pass --local-size " +
                                          kernel.name() + "=SIZE if your host has another")});
    }
    if (!launch.globalSize && !winners().empty())
      doubts.push_back(
          {Severity::Note,
           "guessed launches are not real ones, and the best shape may depend on the size; "
           "--global-size and --arg are kept where you give them"});
    report(doubts);
  }

  PageFile startPage() const {
    PageFile page(options.report, input);
    for (const auto &[kernel, tuned, obstacle] : outcomes) {
      llvm::StringRef setback = obstacle;
      setback.consume_front("no winner: "); // The page says that itself.
      if (tuned)
        page.add(*tuned, setback.str());
      else
        page.addUnlaunched(kernel.name(), program.source, setback.str());
    }
    return page;
  }

  /// A T4 file is about one kernel.
  std::string resultsFileOf(const TunedKernel &kernel) const {
    std::filesystem::path path = options.results;
    if (outcomes.size() > 1 && options.results != "-")
      path.replace_extension(kernel.name() + path.extension().string());
    return path;
  }

  const LaunchOptions &launch;
  const TuneOptions &options;
  const std::string &input;
  Subject program; ///< Without a kernel.
  std::vector<KernelOutcome> outcomes;
};

} // namespace

void tuneByGuessing(const LaunchOptions &launch, const TuneOptions &options,
                    const std::string &input, const std::string &suffix, Clock::time_point start) {
  if (!launch.launchFile.empty())
    throw UsageError("--guess and --launch contradict each other");
  if (options.saves)
    chooseSettingsFile(input, options);
  FileTuner tuner(launch, options, input);
  tuner.search(start);
  tuner.write(suffix);
}

} // namespace clfold
