#include "SiteTuner.h"

#include "Confirmation.h"
#include "clfold/LayerService/Trimming.h"
#include "clfold/Support/UsageError.h"
#include "clfold/Tune/DeviceBench.h"
#include "clfold/Verify/LaunchOptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <numeric>

namespace clfold {
namespace {

using Clock = std::chrono::steady_clock;
using llvm::StringRef;
using Result = Confirmation::Result;

std::chrono::milliseconds lasting(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(Seconds(seconds));
}

class SiteTuner {
public:
  SiteTuner(const TimedSite &site, Standing &standing, double seconds, Interruption &interruption)
      : site(site), standing(standing), seconds(seconds), interruption(interruption) {}

  SiteTurn run() && {
    try {
      for (const CapturedLaunch &capture : site.captures)
        if (tuneOn(capture) || interruption.signals || Clock::now() > start + lasting(seconds))
          break;
    } catch (const Refusal &refusal) {
      turn.shown.setback = refusal.what();
    } catch (const LaunchError &error) {
      turn.shown.setback = error.what();
    } catch (const UsageError &error) {
      turn.shown.setback = error.what();
    }
    standing.secondsSearched += Seconds(Clock::now() - start).count();
    return std::move(turn);
  }

private:
  Subject open(const CapturedLaunch &capture) const {
    LaunchOptions launch;
    launch.launchFile = capture.file;
    launch.device = StringRef(site.device.text("device name")).trim().str();
    launch.fold.limits = {site.facts.number("group items"), parseSize(site.facts.text("extents"))};
    launch.tolerance = {0, 0};
    launch.timeout = lasting(seconds);
    launch.interrupted = &interruption.stopsWorkers;
    Subject subject = launch.prepare({"run"});
    if (StringRef(subject.device.info.driverVersion).trim() !=
        StringRef(site.question.text("driver")).trim())
      throw LaunchError("clfold-device finds its device with another driver than the program's");
    subject.source.text = withoutOtherKernels(subject.source, subject.fold, site.kernel());
    return subject;
  }

  /// Returns false if that capture shows nothing, and another may.
  bool tuneOn(const CapturedLaunch &capture) {
    Subject subject = open(capture);
    turn.shown.device = describe(subject.device.info);
    turn.shown.original = subject.source.text;
    Validator validator(subject);
    if (const Finding &finding = validator.reference().finding; !finding.passes()) {
      turn.shown.setback = nameOf(finding.verdict);
      return finding.verdict != Finding::Verdict::WritesNothing;
    }
    turn.shown.setback.clear();
    DeviceBench bench(subject, validator, start, interruption.stopsWorkers, lasting(seconds));
    const Tuning &tuning = turn.shown.tuning = search(subject, bench);
    turn.hasMoreToTry = tuning.end == Tuning::End::BudgetUsedUp;
    const Trial *baseline = tuning.validBaseline();
    if (!baseline) {
      turn.shown.setback = "the search did not get as far as timing it";
      return true;
    }
    Confirmer confirmer{site, subject, validator, capture, baseline->text};
    std::optional<ProgramWinner> fresh = freshWinner(tuning, bench, subject);
    reconsider(confirmer);
    if (fresh)
      challenge(std::move(*fresh), confirmer);
    return true;
  }

  Tuning search(const Subject &subject, DeviceBench &bench) {
    const Extents &global = subject.launch.geometry.globalSize;
    uint64_t items = std::accumulate(global.begin(), global.end(), uint64_t{1}, std::multiplies());
    // Times of another launch would mislead the search.
    if (std::exchange(standing.timedItems, items) != items)
      std::erase_if(standing.tried, [&](const auto &tried) {
        return !standing.winner || tried.first != standing.winner->variant;
      });
    Space space = bench.space({}, false);
    for (const auto &[variant, time] : standing.tried)
      space.earlier.push_back({variant, time});
    constexpr double mostToConfirm = 6;
    Tuning tuning = tune(space, bench, seconds - std::min(seconds / 4, mostToConfirm));
    for (const Trial &trial : tuning.trials)
      if (trial.fate != Fate::Unfinished)
        standing.tried[trial.variant] =
            trial.isValid() ? std::optional(trial.seconds()) : std::nullopt;
    return tuning;
  }

  std::optional<ProgramWinner> freshWinner(const Tuning &tuning, DeviceBench &bench,
                                           const Subject &subject) {
    const Trial &best = *tuning.winner();
    std::string &setback = turn.shown.setback;
    if (auto wrong = std::ranges::find(tuning.trials, Fate::Wrong, &Trial::fate);
        wrong != tuning.trials.end())
      turn.shown.warnings.push_back("the fold " + tuning.describe(wrong->variant) +
                                    " gave other results");
    if (best.variant == tuning.baseline || subject.candidate(best.text).plan) {
      setback = "no fold is clearly faster";
      return std::nullopt;
    }
    if (standing.winner && standing.winner->text == best.text)
      return std::nullopt;
    for (const Diagnostic &diagnostic : bench.foldForShipping(best.variant).diagnostics)
      if (diagnostic.severity == Diagnostic::Severity::Warning) {
        setback = "a fold may be wrong on other data: " + diagnostic.message;
        return std::nullopt;
      }
    return ProgramWinner{best.variant, best.text, listFaults(subject.fold.traits.absentFaults)};
  }

  Confirmation confirm(const ProgramWinner &winner, const Confirmer &confirmer,
                       bool looksForRaces) {
    for (;;) {
      unsigned signals = interruption.signals;
      interruption.stopsWorkers = signals > 1;
      Confirmation confirmation = confirmer.confirm(
          winner, signals ? Clock::now() : start + lasting(seconds), looksForRaces);
      if (signals == interruption.signals)
        return confirmation;
      // A stopped worker may have seemed to fail, or to pass.
      if (interruption.signals > 1)
        return {Result::Unfinished, "interrupted"};
    }
  }

  void challenge(ProgramWinner fresh, const Confirmer &confirmer) {
    Confirmation confirmation = confirm(fresh, confirmer, true);
    if (confirmation.result != Result::Confirmed) {
      turn.shown.setback = confirmation.remark;
      turn.hasMoreToTry &= confirmation.result != Result::Wrong;
    } else if (!standing.winner || confirmation.gain > standing.winner->gain) {
      fresh.doubt = confirmation.remark;
      fresh.gain = confirmation.gain;
      standing.winner = std::move(fresh);
    }
  }

  /// An earlier run's winner must be right on this run's launches too.
  void reconsider(const Confirmer &confirmer) {
    if (!standing.winner || interruption.signals)
      return;
    Confirmation confirmation =
        confirm(*standing.winner, confirmer, !standing.winner->doubt.empty());
    if (confirmation.result == Result::Confirmed)
      standing.winner->doubt = confirmation.remark;
    // One that is merely no longer clearly faster stays, since that may be noise.
    if (confirmation.result == Result::Confirmed || confirmation.result == Result::NotFaster)
      standing.winner->gain = confirmation.gain;
    if (confirmation.result == Result::Wrong || standing.winner->gain < 1) {
      turn.shown.setback = "its earlier winner is dropped: " + confirmation.remark;
      standing.winner.reset();
    }
  }

  const TimedSite &site;
  Standing &standing;
  double seconds;
  Interruption &interruption;
  Clock::time_point start = Clock::now();
  SiteTurn turn;
};

} // namespace

SiteTurn tuneSite(const TimedSite &site, Standing &standing, double seconds,
                  Interruption &interruption) {
  return SiteTuner(site, standing, seconds, interruption).run();
}

} // namespace clfold
