#include "clfold/Tune/Tuner.h"

#include "clfold/Tune/Ranking.h"
#include "clfold/Tune/Search.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace clfold {
namespace {

constexpr uint64_t finalRounds = 60;
constexpr uint64_t firstRounds = 3;

/// The header describes the variant, so it may differ where the code does not.
std::string withoutHeader(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF"))
    text.remove_prefix(3);
  while (text.starts_with("//") && text.find('\n') != std::string_view::npos)
    text.remove_prefix(text.find('\n') + 1);
  return std::string(text);
}

class Tuner {
public:
  Tuner(const Space &space, Bench &bench, double budget, const Progress &progress)
      : space(space), bench(bench), budget(budget), progress(progress), search(space) {
    tuning.baseline = space.baseline();
  }

  Tuning run() && {
    tuning.end = explore();
    tuning.untried = search.untried();
    holdFinal();
    if (bench.isInterrupted())
      tuning.end = Tuning::End::Interrupted;
    tuning.ranking = rank(trials, tuning.baseline);
    return std::move(tuning);
  }

private:
  Tuning::End explore() {
    while (search.untried() && !bench.isInterrupted()) {
      if (secondsToExplore() <= usualCost().value_or(0))
        return Tuning::End::BudgetUsedUp;
      double start = bench.now();
      Variant next = *search.next();
      searchSeconds += bench.now() - start;
      attempt(next);
    }
    bool wasCutShort = !trials.empty() && trials.back().fate == Fate::Unfinished;
    return wasCutShort ? Tuning::End::BudgetUsedUp : Tuning::End::SpaceUsedUp;
  }

  /// What is left of the budget, apart from a moment for writing the output.
  double secondsLeft() { return budget - std::min(0.02 * budget, 0.5) - bench.now(); }

  double secondsToExplore() {
    std::vector<size_t> finalists = chooseFinalists(trials, tuning.baseline);
    double needed = 0;
    // The worker may have to build them again: it keeps few programs, and may have crashed.
    for (size_t index : finalists)
      needed += trials[index].deviceSeconds + 2 * finalRounds * trials[index].seconds();
    return secondsLeft() - (finalists.empty() ? 0 : std::min(needed, budget / 6));
  }

  /// The median wait for a valid candidate.
  std::optional<double> usualCost() const {
    std::vector<double> costs;
    for (const Trial &trial : trials)
      if (trial.isValid())
        costs.push_back(trial.deviceSeconds);
    std::ranges::sort(costs);
    return costs.empty() ? std::nullopt : std::optional(costs[(costs.size() - 1) / 2]);
  }

  /// After this long, a candidate is taken to hang or to be hopeless.
  double patience() {
    std::optional<double> usual = usualCost();
    if (!usual)
      return secondsToExplore() / (search.untried() ? 2 : 1);
    double best = std::ranges::min_element(trials, {}, &Trial::seconds)->seconds();
    // The baseline was built for the reference, so its trial says little of what a build takes.
    double likeTheReference = std::min(5 * referenceSeconds, budget / 3);
    return std::max({5 * *usual, likeTheReference, std::min(budget / 6, 60.0)}) + 20 * best;
  }

  void attempt(const Variant &variant) {
    Trial trial;
    trial.variant = variant;
    trial.started = std::chrono::system_clock::now();
    double start = bench.now();
    Bench::Folded folded = bench.fold(variant);
    trial.foldSeconds = bench.now() - start;
    // A refusal that repeats itself is a duplicate too.
    auto [same, isNew] = byText.try_emplace(
        {variant.logical, folded.text ? withoutHeader(*folded.text) : folded.refusal},
        trials.size());
    if (!isNew) {
      ++tuning.duplicates;
      return learn(variant, trials[same->second]);
    }
    if (folded.text) {
      trial.text = std::move(*folded.text);
      progress.trying(variant);
      measure(trial);
    } else {
      trial.fate = Fate::Refused;
      trial.reason = std::move(folded.refusal);
    }
    learn(variant, trial);
    trial.searchSeconds = std::exchange(searchSeconds, 0);
    trial.finished = bench.now();
    progress.tried(trials.emplace_back(std::move(trial)));
  }

  void measure(Trial &trial) {
    double start = bench.now();
    double available = std::max(secondsToExplore(), 0.0);
    double wanted = patience();
    static_cast<Measurement &>(trial) = bench.measure(trial, std::clamp(wanted, 0.0, available));
    trial.deviceSeconds = bench.now() - start;
    if (trial.fate == Fate::TimedOut && available < wanted) {
      trial.fate = Fate::Unfinished;
      trial.reason = "the budget ran out";
    }
    const Size &logical = trial.variant.logical;
    if (trial.isValid())
      workingSizes.insert(logical);
    if (trial.fate == Fate::Wrong && !workingSizes.contains(logical))
      trial.fate = Fate::SizeDependent;
    bool misbehaves = trial.fate == Fate::SizeDependent || trial.fate == Fate::Crashed;
    if (misbehaves && !workingSizes.contains(logical))
      search.dropLogicalSize(logical);
  }

  void learn(const Variant &variant, const Trial &trial) {
    double start = bench.now();
    if (trial.isValid())
      search.recordTime(variant, trial.seconds());
    else
      search.recordFailure(variant);
    searchSeconds += bench.now() - start;
  }

  Bench::Race race(const std::vector<size_t> &runners, uint64_t rounds, double limit) {
    std::vector<const Trial *> entries;
    entries.reserve(runners.size());
    for (size_t index : runners)
      entries.push_back(&trials[index]);
    double start = bench.now();
    Bench::Race result = bench.race(entries, rounds, limit);
    double share = (bench.now() - start) / runners.size();
    for (size_t index : runners)
      trials[index].benchmarkSeconds += share;
    return result;
  }

  /// Rounds come in batches, so that an interruption or the deadline loses only the last.
  Fate runRounds(const std::vector<size_t> &runners) {
    double roundSeconds = 0;
    double setUpSeconds = 0;
    for (size_t index : runners) {
      roundSeconds += trials[index].seconds();
      setUpSeconds += trials[index].deviceSeconds;
    }
    std::vector<std::vector<double>> times(runners.size());
    Fate fate = Fate::Valid;
    for (uint64_t done = 0; done < finalRounds && !bench.isInterrupted();) {
      // Each batch also warms up for a round.
      double affordable = 0.7 * secondsLeft() / std::max(roundSeconds, 1e-9) - 1;
      if (affordable < 1)
        break;
      auto rounds = static_cast<uint64_t>(std::min<double>(
          affordable, std::min(done ? finalRounds / 3 : firstRounds, finalRounds - done)));
      double start = bench.now();
      double hopeless = 3 * setUpSeconds + 10 * (rounds + 1) * roundSeconds + budget / 20;
      double left = secondsLeft();
      Bench::Race result = race(runners, rounds, std::min(left, hopeless));
      if (result.fate != Fate::Valid) {
        fate = result.fate == Fate::TimedOut && left < hopeless ? Fate::Unfinished : result.fate;
        break;
      }
      if (done) // The first batch may have held builds.
        roundSeconds = (bench.now() - start) / (rounds + 1);
      for (size_t runner = 0; runner < runners.size(); ++runner)
        std::ranges::copy(result.times[runner], std::back_inserter(times[runner]));
      done += rounds;
    }
    // Fewer rounds would be worse evidence than the first measurements.
    bool counts =
        (fate == Fate::Valid || fate == Fate::Unfinished) && times[0].size() >= firstRounds;
    for (size_t runner = 0; counts && runner < runners.size(); ++runner)
      trials[runners[runner]].finalTimes = std::move(times[runner]);
    return fate;
  }

  /// Runs each alone, and returns whether any was to blame for a failed race.
  bool disqualifyAmong(const std::vector<size_t> &runners) {
    bool found = false;
    for (size_t index : runners) {
      Trial &trial = trials[index];
      double hopeless = 3 * trial.deviceSeconds + 10 * finalRounds * trial.seconds() + budget / 20;
      double left = secondsLeft();
      if (left <= 0)
        break;
      Bench::Race alone = race({index}, finalRounds, std::min(left, hopeless));
      if (alone.fate == Fate::Valid || alone.fate == Fate::Unfinished ||
          (alone.fate == Fate::TimedOut && left < hopeless))
        continue;
      trial.fate = alone.fate;
      trial.reason = "in the final: " + alone.reason;
      trial.times.clear();
      progress.tried(trial);
      found = true;
    }
    return found;
  }

  void holdFinal() {
    while (!bench.isInterrupted()) {
      std::vector<size_t> finalists = chooseFinalists(trials, tuning.baseline);
      if (finalists.size() < 2)
        return;
      progress.racing(finalists.size());
      Fate fate = runRounds(finalists);
      if (fate == Fate::Valid || fate == Fate::Unfinished || !disqualifyAmong(finalists))
        return;
    }
  }

  const Space &space;
  Bench &bench;
  double budget;
  const Progress &progress;
  Search search;
  Tuning tuning;
  std::vector<Trial> &trials = tuning.trials;
  std::map<std::pair<Size, std::string>, size_t> byText;
  std::set<Size> workingSizes{space.logical};
  double referenceSeconds = bench.now();
  double searchSeconds = 0; ///< Since the last trial.
};

} // namespace

const Trial *Tuning::winner() const {
  return !ranking.empty() && trials[ranking[0]].isValid() ? &trials[ranking[0]] : nullptr;
}

const Trial *Tuning::validBaseline() const {
  auto trial = std::ranges::find(trials, baseline, &Trial::variant);
  return trial != trials.end() && trial->isValid() ? &*trial : nullptr;
}

Tuning tune(const Space &space, Bench &bench, double budget, const Progress &progress) {
  return Tuner(space, bench, budget, progress).run();
}

} // namespace clfold
