#include "FakeBench.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <thread>

namespace clfold {
namespace {

using namespace fake;

/// Builds and timings take real time, so that they would overlap if nothing kept them apart.
struct SharedBench : FakeBench {
  std::vector<Seat> places;
  std::function<Harm(size_t worker)> harm = [](size_t) { return Harm::None; };
  std::vector<double> slowness{1, 1, 1};
  std::mutex mutex;
  std::map<size_t, int> building;
  std::map<size_t, int> timing;
  bool wasDisturbed = false;
  std::set<size_t> finalWorkers;

  explicit SharedBench(std::vector<Seat> places) : places(std::move(places)) {
    cost = [](const Variant &variant) { return 1e-3 * variant.physical[0]; };
  }

  void occupy(std::map<size_t, int> &count, size_t worker) {
    size_t machine = places[worker].machine;
    std::unique_lock lock(mutex);
    ++count[machine];
    wasDisturbed |= timing[machine] > 1 || (timing[machine] && building[machine]);
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
    --count[machine];
  }

  std::vector<Seat> seats() override { return places; }

  double now() override {
    std::scoped_lock lock(mutex);
    return clock;
  }

  bool isInterrupted() override { return false; }

  Folded fold(const Variant &variant) override {
    std::scoped_lock lock(mutex);
    return FakeBench::fold(variant);
  }

  Measurement validate(const Trial &trial, double limit, size_t worker) override {
    occupy(building, worker);
    std::scoped_lock lock(mutex);
    if (Harm done = harm(worker); done != Harm::None)
      return {{Fate::Crashed, "gone", done}};
    Measurement measured = FakeBench::validate(trial, limit, worker);
    for (double &time : measured.times)
      time *= slowness[worker];
    return measured;
  }

  Race race(const std::vector<const Trial *> &runners, uint64_t rounds, double limit,
            size_t worker) override {
    occupy(timing, worker);
    std::scoped_lock lock(mutex);
    if (Harm done = harm(worker); done != Harm::None)
      return {{Fate::Crashed, "gone", done}};
    if (isFinal)
      finalWorkers.insert(worker);
    Race result = FakeBench::race(runners, rounds, limit, worker);
    for (std::vector<double> &times : result.times)
      for (double &time : times)
        time *= slowness[worker];
    return result;
  }
};

constexpr double ample = 1e5;

/// A candidate for each power of two up to 1024.
Space sizesOnly() {
  Space space = cpu(size(1024));
  space.fixed = {{}, Layout::Strided, 1, false, {}, true};
  return space;
}

size_t validIn(const Tuning &tuning) {
  return std::ranges::count(tuning.trials, Fate::Valid, &Trial::fate);
}

TEST(TuneWorkers, NothingElseRunsOnAMachineThatTimes) {
  SharedBench bench({{0, 0}, {0, 1}, {1, 2}});
  Tuning tuning = tune(cpu(size(16)), bench, ample);
  EXPECT_FALSE(bench.wasDisturbed);
  EXPECT_EQ(tuning.end, Tuning::End::SpaceUsedUp);
  EXPECT_EQ(tuning.trials.size() + tuning.duplicates, cpu(size(16)).variants().size());
  EXPECT_TRUE(tuning.validBaseline());
  EXPECT_EQ(bench.finalWorkers, std::set<size_t>{0});
}

TEST(TuneWorkers, TimesOfASlowerWorkerAreScaled) {
  SharedBench bench({{0, 0}, {0, 1}});
  bench.slowness = {1, 5};
  Tuning tuning = tune(sizesOnly(), bench, ample);
  auto unitOf = [&](const Trial &trial) { return trial.times.front() / bench.cost(trial.variant); };
  for (const Trial &trial : tuning.trials)
    EXPECT_NEAR(unitOf(trial), unitOf(tuning.trials.front()), 1e-6);
  EXPECT_EQ(tuning.winner()->variant.physical, size(1));
}

TEST(TuneWorkers, OneThatCannotStartCostsNothing) {
  for (size_t absent : {0, 1}) {
    SharedBench bench({{0, 0}, {0, 1}});
    bench.harm = [&](size_t worker) { return worker == absent ? Harm::WorkerAbsent : Harm::None; };
    Tuning tuning = tune(sizesOnly(), bench, ample);
    EXPECT_EQ(tuning.trials.size(), 11u);
    EXPECT_EQ(validIn(tuning), 11u);
    EXPECT_EQ(bench.finalWorkers, std::set<size_t>{1 - absent});
  }
}

TEST(TuneWorkers, OneThatKeepsDyingCostsOneCandidate) {
  for (size_t machine : {0, 1}) {
    SharedBench bench({{0, 0}, {machine, 1}});
    bench.harm = [](size_t worker) { return worker == 1 ? Harm::WorkerEnded : Harm::None; };
    EXPECT_GE(validIn(tune(sizesOnly(), bench, ample)), 10u);
  }
}

TEST(TuneWorkers, TheFinalMovesOnIfItsWorkerIsLost) {
  SharedBench bench({{0, 0}, {0, 1}});
  bench.harm = [&](size_t worker) {
    return bench.isFinal && worker == 0 ? Harm::WorkerEnded : Harm::None;
  };
  Tuning tuning = tune(sizesOnly(), bench, ample);
  EXPECT_EQ(validIn(tuning), 11u);
  EXPECT_FALSE(tuning.winner()->finalTimes.empty());
}

TEST(TuneWorkers, ASlowCandidateGetsFewLaunches) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) { return 1e-3 * variant.physical[0]; };
  Tuning tuning = tune(sizesOnly(), bench, ample);
  std::map<uint64_t, size_t> launches;
  for (const Trial &trial : tuning.trials)
    launches[trial.variant.physical[0]] = trial.times.size();
  EXPECT_EQ(launches[1], 20u);
  EXPECT_EQ(launches[16], 2u);
  EXPECT_EQ(launches[512], 1u);
}

TEST(TuneWorkers, AHopelessBaselineTakesNoRoundsFromTheFinal) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) { return variant.folds() ? 1e-3 : 0.5; };
  Tuning tuning = tune(sizesOnly(), bench, 60);
  EXPECT_EQ(tuning.winner()->finalTimes.size(), 60u);
  EXPECT_TRUE(tuning.validBaseline()->finalTimes.empty());
}

TEST(TuneWorkers, AnEarlierSearchIsNotRepeated) {
  FakeBench bench;
  Space space = sizesOnly();
  for (const Variant &variant : space.variants())
    if (variant.physical[0] != 4)
      space.earlier.push_back({variant, variant.physical[0] == 8 ? 1e-3 : 2e-3});
  std::vector<uint64_t> lanes;
  for (const Trial &trial : tune(space, bench, ample).trials)
    lanes.push_back(trial.variant.physical[0]);
  EXPECT_EQ(lanes, (std::vector<uint64_t>{1024, 8, 4}));
}

} // namespace
} // namespace clfold
