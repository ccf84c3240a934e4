#include "Confirmation.h"

#include "clfold/Device/WorkerClient.h"
#include "clfold/Launch/LaunchFile.h"
#include "clfold/Tune/Trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using Result = Confirmation::Result;
using Verdict = Finding::Verdict;

/// Of the time of what it replaces.
constexpr double clearlyFaster = 0.9;
constexpr double clearlySlower = 1.15;
/// A difference below this is lost in the cost of a launch.
constexpr double noticeableSeconds = 20e-6;

std::string firstLine(llvm::StringRef text) { return text.split('\n').first.str(); }

struct SideBySide {
  double replaced = 0;
  double winner = 0;
};

std::optional<SideBySide> timeSideBySide(const Subject &subject, const std::string &baseline,
                                         bool hasLocalSize, const std::string &winner,
                                         double onceSeconds) {
  constexpr double timingSeconds = 0.25;
  auto rounds = static_cast<uint64_t>(std::clamp(timingSeconds / (onceSeconds + 1e-3), 3.0, 21.0));
  TimeRequest request{
      .kernel = subject.launch.kernel, .arguments = subject.launch.arguments, .rounds = rounds};
  for (const std::string &text : {baseline, winner}) {
    PlannedProgram program = subject.candidate(text);
    request.contenders.push_back({program.source, subject.launch.geometry, {}, program.plan});
  }
  if (!hasLocalSize)
    request.contenders.front().geometry.localSize.clear();
  Response response = subject.device.client->ask(request, subject.timeout);
  const auto *timed = std::get_if<TimeResponse>(&response);
  if (!timed || timed->nanoseconds.size() != 2)
    return std::nullopt;
  std::array<Trial, 2> trials;
  for (auto [trial, times] : llvm::zip(trials, timed->nanoseconds))
    for (uint64_t nanoseconds : times)
      trial.times.push_back(1e-9 * std::max<uint64_t>(nanoseconds, 1));
  return SideBySide{trials[0].seconds(), trials[1].seconds()};
}

/// Nothing if the winner would never get that launch.
std::optional<Subject> withLaunchOf(Subject subject, const CapturedLaunch &capture) {
  KernelLaunch launch = readLaunchFile(capture.file).launch;
  Extents logical = extentsOf(subject.logicalSize());
  if (launch.geometry.globalSize.size() < subject.logicalSize().dimensions())
    return std::nullopt;
  launch.geometry = launch.geometry.withLocalSize(logical, /*mayBeRagged=*/true);
  if (launch.geometry.isRagged())
    return std::nullopt;
  subject.launch = std::move(launch);
  return subject;
}

/// Nothing if it passes.
std::optional<Confirmation> objectionOf(const Judgement &judgement) {
  using enum Judgement::Outcome;
  if (judgement.passes())
    return std::nullopt;
  bool isUndecided = llvm::is_contained({Hung, Interrupted, DoesNotFit}, judgement.outcome);
  return Confirmation{isUndecided ? Result::Unfinished : Result::Wrong,
                      "the fastest fold fails on a captured launch: " +
                          firstLine(judgement.detail)};
}

Confirmation objectionOf(const Finding &finding) {
  bool isUndecided =
      llvm::is_contained({Verdict::OriginalHung, Verdict::OriginalDoesNotRun}, finding.verdict);
  return {isUndecided ? Result::Unfinished : Result::Wrong, std::string(nameOf(finding.verdict))};
}

} // namespace

Confirmation Confirmer::confirm(const ProgramWinner &winner, Clock::time_point deadline,
                                bool looksForRaces) const {
  constexpr std::chrono::seconds grace(3);
  SideBySide total;
  for (const CapturedLaunch &capture : site.captures) {
    subject.timeout = std::chrono::ceil<std::chrono::milliseconds>(
        std::max(deadline - Clock::now(), Clock::duration()) + grace);
    std::optional<Subject> other;
    std::optional<Validator> itsValidator;
    if (&capture != &searched) {
      other = withLaunchOf(subject, capture);
      if (!other)
        continue;
      const Finding &finding = itsValidator.emplace(*other).reference().finding;
      // As when a program repeats a launch, and the results are already there.
      if (finding.verdict == Verdict::WritesNothing)
        continue;
      if (!finding.passes())
        return objectionOf(finding);
    }
    Validator &judge = other ? *itsValidator : validator;
    if (std::optional<Confirmation> objection = objectionOf(judge.judge(winner.text)))
      return *objection;
    std::optional<SideBySide> times =
        timeSideBySide(other ? *other : subject, baseline, !site.question.text("logical").empty(),
                       winner.text, 1e-9 * judge.reference().nanoseconds);
    if (!times)
      return {Result::Unfinished, "the fastest fold could not be timed beside the original"};
    if (times->winner > clearlySlower * times->replaced + noticeableSeconds)
      return {Result::NotFaster, "the fastest fold is slower on one of the captured launches",
              times->replaced / times->winner};
    total.replaced += capture.launches * times->replaced;
    total.winner += capture.launches * times->winner;
  }
  if (total.winner > clearlyFaster * total.replaced)
    return {Result::NotFaster, "no fold is clearly faster", total.replaced / total.winner};
  Confirmation confirmed{Result::Confirmed, "", total.replaced / total.winner};
  if (!looksForRaces)
    return confirmed;
  // It bounds each of two simulations.
  subject.timeout = std::max<std::chrono::milliseconds>(
      std::chrono::ceil<std::chrono::milliseconds>((deadline - Clock::now()) / 2), grace);
  Finding finding = validator.inspect(winner.text);
  if (!finding.passes())
    return objectionOf(finding);
  if (llvm::StringRef(finding.explanation).starts_with("Not checked"))
    confirmed.remark = firstLine(finding.explanation);
  return confirmed;
}

} // namespace clfold
