#include "TunedKernel.h"

#include "ProgressDisplay.h"
#include "clfold/Device/WorkerClient.h"
#include "clfold/Fold/PinnedOptions.h"
#include "clfold/Fold/Shapes.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Tune/Results.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <iostream>
#include <sstream>

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;

std::atomic<bool> interrupted = false;

std::chrono::milliseconds atMost(std::chrono::milliseconds timeout, double seconds) {
  return std::min(timeout,
                  std::chrono::ceil<std::chrono::milliseconds>(Seconds(std::max(seconds, 0.001))));
}

/// A second signal ends the command at once.
void stopSearchOnSignal() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
}

void warnOfWrongResults(const Tuning &tuning, const DeviceInfo &device) {
  Diagnostics warnings;
  for (const Trial &trial : tuning.trials)
    if (trial.fate == Fate::Wrong)
      addLines(warnings, Severity::Warning,
               "WRONG RESULTS from " + tuning.describe(trial.variant) + ": " + trial.reason);
  if (!warnings.empty())
    warnings.push_back(
        {Severity::Note,
         "every candidate should match the original, so the kernel races, or clfold or the "
         "driver has a bug; before you ship any, run 'clfold verify' with the same launch and "
         "that --physical-size and flags, which tells these apart"});
  if (!warnings.empty())
    addLines(warnings, Severity::Note, knownCure(device));
  report(warnings);
}

[[noreturn]] void refuseWithoutWinner(const Tuning &tuning, DeviceBench &bench) {
  Diagnostics reasons = bench.foldForShipping(tuning.baseline).diagnostics;
  if (!tuning.trials.empty() && tuning.trials.front().fate == Fate::BuildFailed)
    addLines(reasons, Severity::Note, tuning.trials.front().reason);
  reasons.push_back(
      {Severity::Error,
       std::string("no candidate is valid, so no kernel was written") +
           (tuning.end == Tuning::End::BudgetUsedUp ? "; a larger --budget may find one" : "")});
  throw Refusal(std::move(reasons));
}

/// Equal results do not rule out a race, and a racy kernel may give others on the next launch.
void checkInspection(const Finding &finding) {
  Diagnostics lines;
  addLines(lines, finding.passes() ? Severity::Note : Severity::Error,
           (finding.passes()
                ? ""
                : "no kernel was written: " + std::string(nameOf(finding.verdict)) + "\n") +
               finding.explanation);
  if (!finding.passes())
    throw Refusal(std::move(lines));
  report(lines);
}

void noteOtherLengths(const Subject &first, const Subject &winner) {
  for (auto [parameter, before, after] :
       llvm::zip(first.signature.parameters, first.launch.arguments, winner.launch.arguments))
    if (before.ownsMemory() && before.data.size() != after.data.size() && !parameter.isReadOnly &&
        !first.ignoredArguments.contains(parameter.name))
      report({{Severity::Note,
               "the winner's " + parameter.name + " has " + std::to_string(after.data.size()) +
                   " bytes, and that of the first values " + std::to_string(before.data.size()) +
                   "; only their common part was compared"}});
}

void checkReference(const Reference &reference, bool budgetLimits) {
  for (const std::string &note : reference.notes)
    report({{Severity::Note, note}});
  const Finding &finding = reference.finding;
  if (finding.passes())
    return;
  Diagnostics reasons;
  addLines(reasons, Severity::Error,
           "nothing can be validated, so no kernel was written: " +
               std::string(nameOf(finding.verdict)) + "\n" + finding.explanation);
  if (finding.verdict == Finding::Verdict::OriginalHung && budgetLimits)
    reasons.push_back(
        {Severity::Note, "it had half of the budget; if it is only slow, raise --budget"});
  throw Refusal(std::move(reasons));
}

} // namespace

const std::atomic<bool> &tuningIsInterrupted() { return interrupted; }

void addLines(Diagnostics &diagnostics, Severity severity, llvm::StringRef message) {
  for (llvm::StringRef line : llvm::split(message, '\n'))
    if (!line.trim().empty())
      diagnostics.push_back({std::exchange(severity, Severity::Note), line.trim().str()});
}

TunedKernel::TunedKernel(Subject subject, const LaunchOptions &launch, const TuneOptions &options)
    : subject(std::move(subject)), fixed(options.shape), launch(launch), options(options) {
  if (auto own = launch.fold.kernelShapes.find(name()); own != launch.fold.kernelShapes.end())
    fixed = overlaid(fixed, own->second);
}

TunedKernel::TunedKernel(const Problem &problem, const LaunchOptions &launch,
                         const TuneOptions &options)
    : TunedKernel(problem.subjectFor(MacroChoice(problem.parameters().size())), launch, options) {
  this->problem = &problem;
}

std::vector<std::string> TunedKernel::pinnedMacros() const {
  return problem ? problem->definedMacros() : std::vector<std::string>();
}

void TunedKernel::warnOfOtherDevice() {
  if (launch.profile.empty())
    return;
  Profile wanted = loadProfile(launch.profile, launch.device);
  if (tunedDeviceOf(wanted) == tunedDeviceOf({"", subject.device.info}))
    return;
  warnings.push_back("the times are from " + describe(subject.device.info) +
                     ", not from the profile's " + wanted.device.name +
                     ", where another candidate may be the fastest; to time on that device, reach "
                     "it with --worker");
  report({{Severity::Warning, warnings.back()}});
}

void TunedKernel::search(DeviceBench::Clock::time_point start, double budget) {
  if (options.triesLocalSizes && subject.signature.requiredSize)
    throw Refusal(Diagnostic{Severity::Error,
                             "--try-local-sizes cannot change the reqd_work_group_size of '" +
                                 subject.launch.kernel +
                                 "'; if it works at any size, remove that and pass --local-size"});
  if (options.triesLocalSizes && subject.choosesSize())
    throw UsageError(
        "--try-local-sizes looks for one size, so it does not go with several, or with 'any'");
  std::cerr << "Tuning " << subject.launch.kernel << " (logical size "
            << subject.logicalSize().str() << ") on " << describe(subject.device.info) << "\n";

  warnOfOtherDevice();
  std::vector<TargetDevice> moreWorkers =
      openMoreWorkers(subject, options.moreWorkers, Seconds(budget / 4));

  std::chrono::milliseconds userTimeout = subject.timeout;
  subject.timeout = atMost(userTimeout, budget / 2);
  validator.emplace(subject);
  checkReference(validator->reference(), subject.timeout < userTimeout);

  if (!interrupted)
    stopSearchOnSignal();
  bench.emplace(subject, *validator, start, interrupted, userTimeout, problem, moreWorkers,
                options.jobs);
  Space space = bench->space(
      {fixed.physicalSize, fixed.layout, fixed.unroll, fixed.jam, fixed.popcount, fixed.optimises},
      options.triesLocalSizes);
  double searchBudget = budget - beginRaceCheck(budget, userTimeout);
  tuning = [&] {
    ProgressDisplay display(*bench, budget, space);
    return tune(space, *bench, searchBudget, display.callbacks());
  }();

  std::cerr << "\n" << formatTable(tuning) << "\n";
  warnOfWrongResults(tuning, subject.device.info);
  if (!tuning.winner())
    refuseWithoutWinner(tuning, *bench);
  if (llvm::any_of(winner().macros, [](uint32_t index) { return index != 0; }))
    withWinnersMacros = problem->subjectFor(winner().macros);
  traits = bench->traitsThatMatter(winner());
  finishRaceCheck(budget, userTimeout);
  subject.timeout = userTimeout;
}

/// The original's check comes first, since it tells how long the winner's will take. That does not
/// hold for other macros, which have an original of their own.
double TunedKernel::beginRaceCheck(double budget, std::chrono::milliseconds userTimeout) {
  if (!options.checksRaces || interrupted)
    return 0;
  if (hasParameters())
    return std::min(std::clamp(0.06 * budget, 3.0, 20.0), budget / 5);
  double began = bench->now();
  subject.timeout = atMost(userTimeout, std::min(std::max(budget / 6, 2.0), (budget - began) / 3));
  if (!validator->inspectOriginal())
    return 0;
  return std::min(bench->now() - began, budget / 4);
}

void TunedKernel::finishRaceCheck(double budget, std::chrono::milliseconds userTimeout) {
  if (!options.checksRaces || interrupted)
    return;
  // An unchecked winner is worse than a slight delay.
  subject.timeout = atMost(userTimeout, (1.05 * budget - bench->now()) / (hasParameters() ? 2 : 1));
  std::string text = *bench->fold(winner()).text;
  if (!withWinnersMacros)
    return checkInspection(validator->inspect(text, winner().logical));
  withWinnersMacros->timeout = subject.timeout;
  checkInspection(validator->inspect(*withWinnersMacros, text, winner().logical));
}

FoldResult TunedKernel::foldWinner(const std::string &suffix) {
  FoldResult result = bench->foldForShipping(winner(), suffix);
  if (!result.output)
    throw Refusal(result.diagnostics);
  noteOtherLengths(subject, winnerSubject());
  result.output = pinOptions(*result.output, winnerSubject().fold.build, pinnedMacros());
  return result;
}

Judgement TunedKernel::judgeWithin(const std::string &text) {
  return validator->judge(text, winner().logical);
}

void TunedKernel::describeWinner() {
  const Trial &winner = *tuning.winner();
  const Variant &variant = winner.variant;
  const Subject &subject = winnerSubject();
  std::cerr << "Winner: " << tuning.describe(variant) << ", " << formatSeconds(winner.seconds());
  if (const Trial *baseline = tuning.validBaseline(); baseline && baseline != &winner)
    std::cerr << " against " << formatSeconds(baseline->seconds()) << " for the "
              << (baseline->variant.folds() ? "default fold" : "unfolded kernel");
  std::cerr << (bench->usedWallClock() ? ", by the host's clock.\n" : ".\n");
  if (bench->usedWallClock())
    warnings.emplace_back("the device gave no times, so these are by the host's clock");

  std::ostringstream text;
  if (std::optional<LaunchPlan> plan = subject.candidate(winner.text).plan; !plan) {
    Geometry launch = LaunchPlan{variant.logical, variant.physical}.place(subject.launch.geometry);
    text << "Launch it with global size " << formatExtents(launch.globalSize) << " and local size "
         << formatExtents(launch.localSize) << ".\n";
  } else if (plan->hiddenArguments().empty()) {
    text << "It cannot tell how its work-items are grouped: launch it with the original global "
            "size, and any local size that fits.\n";
  } else {
    text << "It runs in groups of "
         << (plan->grouping == LaunchPlan::GroupSize::Folded ? plan->physical : variant.logical)
                .str()
         << " and has hidden arguments: launch it with the original sizes through --header, or as "
            "the comment at its top says.\n";
  }
  if (variant.logical != tuning.baseline.logical)
    text << "Its logical size is " << variant.logical.str() << ", no longer "
         << tuning.baseline.logical.str() << ", which changes the number of groups. Results "
         << "matched at the logical global size "
         << formatExtents(subject.launch.geometry.globalSize)
         << "; any other must be a multiple of " << variant.logical.str() << ".\n";
  advice = text.str();
  std::cerr << advice;
}

} // namespace clfold
