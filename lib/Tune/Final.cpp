#include "Final.h"

#include <algorithm>

namespace clfold {
namespace {

constexpr uint64_t firstRounds = 3;

struct FinalJudge {
  Bench::Race race(const std::vector<size_t> &runners, uint64_t rounds, double limit) {
    std::vector<const Trial *> entries;
    entries.reserve(runners.size());
    for (size_t index : runners)
      entries.push_back(&trials[index]);
    double start = bench.now();
    Bench::Race result = bench.race(entries, rounds, limit, workers.front());
    isWorkerAbsent = result.harm == Harm::WorkerAbsent;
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
      double affordable = 0.7 * schedule.left() / std::max(roundSeconds, 1e-9) - 1;
      if (affordable < 1)
        break;
      auto rounds = static_cast<uint64_t>(std::min<double>(
          affordable, std::min(done ? finalRounds / 3 : firstRounds, finalRounds - done)));
      double start = bench.now();
      double hopeless = 3 * setUpSeconds + 10 * (rounds + 1) * roundSeconds + schedule.budget / 20;
      double left = schedule.left();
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
      double hopeless =
          3 * trial.deviceSeconds + 10 * finalRounds * trial.seconds() + schedule.budget / 20;
      double left = schedule.left();
      if (left <= 0)
        break;
      Bench::Race alone = race({index}, finalRounds, std::min(left, hopeless));
      if (isWorkerAbsent)
        break;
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

  void hold() {
    while (!bench.isInterrupted()) {
      std::vector<size_t> finalists = schedule.finalists();
      if (finalists.size() < 2)
        return;
      progress.racing(finalists.size());
      Fate fate = runRounds(finalists);
      if (fate == Fate::Valid || fate == Fate::Unfinished)
        return;
      // A finalist is blamed only by the last worker that is left.
      if (workers.size() > 1)
        workers.erase(workers.begin());
      else if (isWorkerAbsent || !disqualifyAmong(finalists))
        return;
    }
  }

  Tuning &tuning;
  Bench &bench;
  const Schedule &schedule;
  const Progress &progress;
  std::vector<size_t> workers;
  std::vector<Trial> &trials = tuning.trials;
  bool isWorkerAbsent = false;
};

} // namespace

void holdFinal(Tuning &tuning, Bench &bench, const Schedule &schedule, const Progress &progress,
               std::vector<size_t> workers) {
  // Another worker for the same device would do no better.
  std::vector<Bench::Seat> seats = bench.seats();
  auto repeats =
      std::ranges::unique(workers, {}, [&](size_t worker) { return seats[worker].device; });
  workers.erase(repeats.begin(), repeats.end());
  bench.beginFinal(workers.front());
  FinalJudge{tuning, bench, schedule, progress, std::move(workers)}.hold();
}

} // namespace clfold
