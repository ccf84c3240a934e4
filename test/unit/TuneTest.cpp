#include "FakeBench.h"
#include "clfold/Tune/FoldSearch.h"
#include "clfold/Tune/Ranking.h"
#include "clfold/Tune/Results.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clfold {
namespace {

using namespace fake;

std::string winnerOf(const Tuning &tuning) {
  return tuning.winner() ? tuning.winner()->variant.describe(tuning.baseline.logical) : "none";
}

std::vector<std::string> firstProposals(const Space &space, size_t count) {
  FoldSearch search(space);
  std::vector<std::string> names;
  while (names.size() < count)
    names.push_back(search.next()->describe(space.logical));
  return names;
}

using Names = std::vector<std::string>;

TEST(TuneSearch, OpensWithPlainLoopsOnACpu) {
  EXPECT_EQ(firstProposals(cpu(size(32, 32)), 3), (Names{"32x32 (unfolded)", "1", "1 --jam"}));
}

TEST(TuneSearch, TriesTheDefaultFoldRightAfterAKernelThatFits) {
  Space space = cpu(size(256));
  space.defaultSizes = {{size(256), size(16)}};
  EXPECT_EQ(firstProposals(space, 3), (Names{"256 (unfolded)", "16", "1"}));
}

TEST(TuneSearch, OpensWithEachHomeOfASubGroup) {
  Space space = cpu(size(320));
  space.subGroupWidth = 32;
  space.defaultSizes = {{size(320), size(320)}};
  EXPECT_EQ(firstProposals(space, 4), (Names{"320 (unfolded)", "1", "10 --layout blocked", "32"}));
}

TEST(Tune, FindsThatThePlainFoldIsFaster) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) {
    return 1e-3 * variant.physical[0] * (variant.optimises ? 2 : 1);
  };
  EXPECT_EQ(winnerOf(tune(cpu(size(64)), bench, 30)), "1 --no-optimize");
}

TEST(Tune, WaitsForAFoldThatBuildsAsSlowlyAsTheReferenceDid) {
  FakeBench bench;
  bench.clock = 1.5;
  bench.buildSeconds = 0.1; // The baseline is in the worker already.
  bench.cost = [](const Variant &variant) { return 1e-4 * variant.physical[0]; };
  Progress progress{.tried = [&](const Trial &) { bench.buildSeconds = 3; }};
  EXPECT_EQ(winnerOf(tune(cpu(size(64)), bench, 15, progress)), "1");
}

TEST(TuneSearch, OpensWithWholeWarpsOnAGpu) {
  FoldSearch search({.logical = size(1000), .limits = {.groupItems = 256}});
  for (int count = 0; count < 4; ++count)
    EXPECT_EQ(search.next()->physical.items() % 32, 0u) << count;
}

TEST(TuneSearch, ProposesEachVariantOnceAndWithinTheLimits) {
  Space space = cpu(size(30, 20));
  space.limits = {.groupItems = 48, .extents = size(12, 64)};
  space.mapsCounts = true;
  FoldSearch search(space);
  std::set<Variant> seen;
  while (std::optional<Variant> variant = search.next()) {
    EXPECT_TRUE(space.limits.allows(variant->physical));
    EXPECT_TRUE(seen.insert(*variant).second);
  }
  EXPECT_EQ(seen.size(), space.variants().size());
  EXPECT_TRUE(seen.contains(space.baseline()));
}

TEST(TuneSearch, LeavesFixedChoicesAlone) {
  Space space = cpu(size(64));
  space.mapsCounts = true;
  space.fixed = {.layout = Layout::Blocked, .jam = false, .popcount = PopcountForm::AsWritten};
  for (const Variant &variant : space.variants())
    EXPECT_TRUE(variant.layout == Layout::Blocked && variant.jam == false &&
                variant.popcount == PopcountForm::AsWritten);
  space.fixed.physical = size(16, 4);
  space.fixed.unroll = 2;
  space.fixed.optimises = true;
  ASSERT_EQ(space.variants().size(), 1u);
  EXPECT_EQ(space.variants()[0].physical, size(16));
}

TEST(TuneSearch, OtherLocalSizesDivideTheGlobalSize) {
  std::vector<Size> sizes = otherLocalSizes(CostModel(), size(960), size(64), size(960));
  std::ranges::sort(sizes);
  EXPECT_EQ(sizes, (std::vector{size(8), size(16), size(32), size(96), size(160), size(192)}));
  EXPECT_EQ(otherLocalSizes(CostModel(), size(960), size(16), size(16)), std::vector{size(8)});
}

TEST(Tune, ClimbsToAnOptimumThatNoOpeningHolds) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) {
    return 1e-3 * (1 + std::abs(std::log2(variant.physical[0] / 32.0))) *
           (variant.layout == Layout::Blocked ? 0.5 : 1) * (variant.jam == true ? 0.7 : 1);
  };
  Tuning tuning = tune({.logical = size(1024)}, bench, 60);
  EXPECT_EQ(winnerOf(tuning), "32 --layout blocked --jam");
  EXPECT_EQ(tuning.end, Tuning::End::BudgetUsedUp);
}

TEST(Tune, StaysWithinTheBudgetFinalIncluded) {
  for (double launchSeconds : {1e-6, 1e-2, 0.2})
    for (double budget : {20, 60, 300}) {
      FakeBench bench;
      bench.noise = 1;
      bench.cost = [&](const Variant &) { return launchSeconds; };
      Tuning tuning = tune(cpu(size(32, 32)), bench, budget);
      EXPECT_LE(bench.clock, budget);
      EXPECT_GE(bench.clock, 0.6 * budget);
      ASSERT_TRUE(tuning.winner());
      EXPECT_TRUE(launchSeconds > 0.1 || tuning.winner()->finalTimes.size() >= 20);
    }
}

TEST(Tune, ChargesTheFinalToItsRunners) {
  FakeBench bench;
  Tuning tuning = tune(cpu(size(32, 32)), bench, 60);
  double launched = 0;
  double charged = 0;
  for (const Trial &trial : tuning.trials) {
    launched += 1e-3 * (trial.times.size() + trial.finalTimes.size());
    charged += trial.benchmarkSeconds;
  }
  EXPECT_GT(launched, 0);
  EXPECT_NEAR(charged, launched, 1e-6);
}

TEST(Tune, SkipsDuplicatesAndStopsWhenTheSpaceIsUsedUp) {
  FakeBench bench;
  Space space = cpu(size(2));
  space.fixed.optimises = true;
  Tuning tuning = tune(space, bench, 1000);
  EXPECT_EQ(tuning.trials.size(), 5u); // Unfolded, and one lane jammed or not, unrolled or not.
  EXPECT_EQ(tuning.duplicates, 5u);
  EXPECT_EQ(tuning.end, Tuning::End::SpaceUsedUp);
  EXPECT_LT(bench.clock, 12);
}

TEST(Tune, NoiseDoesNotUnseatTheUnfoldedKernel) {
  int upsets = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    FakeBench bench;
    bench.random.seed(seed);
    bench.noise = 1;
    bench.cost = [](const Variant &variant) { return variant.folds() ? 1.02e-3 : 1e-3; };
    upsets += winnerOf(tune(cpu(size(64)), bench, 60)) != "64 (unfolded)";
  }
  EXPECT_LE(upsets, 5);
}

TEST(Tune, NoiseDoesNotHideARealGain) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    FakeBench bench;
    bench.random.seed(seed);
    bench.noise = 0.5;
    bench.cost = [](const Variant &variant) { return variant.physical == size(1) ? 0.7e-3 : 1e-3; };
    EXPECT_EQ(tune(cpu(size(64)), bench, 60).winner()->variant.physical, size(1)) << seed;
  }
}

TEST(Tune, TheFinalOverturnsALuckyFirstTiming) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) {
    return variant.describe(size(64)) == "1" ? 1e-3 : 2e-3;
  };
  bench.firstImpression = [](const Variant &variant) {
    return variant.describe(size(64)) == "1 --jam" ? 0.3 : 1;
  };
  EXPECT_EQ(winnerOf(tune(cpu(size(64)), bench, 60)), "1");
}

TEST(Tune, AFailureCostsOnlyItself) {
  for (Fate fate : {Fate::Wrong, Fate::BuildFailed, Fate::Crashed, Fate::TimedOut}) {
    FakeBench bench;
    bench.cost = [](const Variant &variant) { return 1e-3 * variant.physical[0]; };
    bench.fate = [&](const Variant &variant) {
      return variant.describe(size(64)) == "1" ? fate : Fate::Valid;
    };
    Tuning tuning = tune(cpu(size(64)), bench, 60);
    EXPECT_EQ(winnerOf(tuning), "1 --jam");
    EXPECT_EQ(tuning.trials[1].fate, fate);
    EXPECT_LT(bench.limits[1], 15);
    EXPECT_NE(formatTable(tuning).find("1: " + describeOutcome(tuning.trials[1]) + "\n"),
              std::string::npos);
  }
}

TEST(Tune, AFinalistThatCrashesIsDisqualified) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) { return 1e-3 * variant.physical[0]; };
  bench.crashesLater = [](const Variant &variant) { return variant.describe(size(64)) == "1"; };
  Tuning tuning = tune(cpu(size(64)), bench, 60);
  EXPECT_EQ(tuning.trials[1].fate, Fate::Crashed);
  EXPECT_EQ(winnerOf(tuning), "1 --jam");
  EXPECT_FALSE(tuning.winner()->finalTimes.empty());
}

TEST(Tune, HasNoWinnerUnlessOneIsValid) {
  FakeBench bench;
  bench.fate = [](const Variant &) { return Fate::Wrong; };
  EXPECT_EQ(winnerOf(tune(cpu(size(64)), bench, 60)), "none");
  EXPECT_EQ(winnerOf(tune(cpu(size(64)), bench, 1)), "none");
}

TEST(Tune, KeepsTheBestSoFarWhenInterrupted) {
  FakeBench bench;
  bench.cost = [](const Variant &variant) { return 1e-3 * variant.physical[0]; };
  bench.interruptsAt = 3;
  Tuning tuning = tune(cpu(size(64)), bench, 60);
  EXPECT_EQ(tuning.trials.size(), 2u);
  EXPECT_EQ(winnerOf(tuning), "1");
  EXPECT_EQ(tuning.end, Tuning::End::Interrupted);
}

TEST(Tune, GivesUpALocalSizeThatChangesTheResults) {
  Space space = cpu(size(64));
  space.otherLogicalSizes = {size(32), size(128)};
  FakeBench bench;
  bench.cost = [](const Variant &variant) { return 1e-5 * variant.logical[0]; };
  bench.fate = [](const Variant &variant) {
    return variant.logical == size(32) ? Fate::Wrong : Fate::Valid;
  };
  Tuning tuning = tune(space, bench, 1000);
  EXPECT_EQ(std::ranges::count(tuning.trials, Fate::SizeDependent, &Trial::fate), 1);
  EXPECT_EQ(std::ranges::count(tuning.trials, Fate::Wrong, &Trial::fate), 0);
  EXPECT_EQ(winnerOf(tuning), "64 (unfolded)");
}

/// Trial number n has n + 1 lanes.
std::vector<Trial> trialsTaking(const std::vector<double> &times) {
  std::vector<Trial> trials(times.size());
  for (size_t index = 0; index < times.size(); ++index) {
    trials[index].variant = {size(64), size(index + 1)};
    trials[index].times = {times[index]};
  }
  return trials;
}

using Indices = std::vector<size_t>;

TEST(TuneRanking, FinalistsAreTheCloseOnesAndTheBaseline) {
  std::vector<Trial> trials = trialsTaking({9, 1.9, 1, 2.1, 1.5});
  EXPECT_EQ(chooseFinalists(trials, trials[0].variant), (Indices{2, 4, 1, 0}));
  trials = trialsTaking({9, 1, 1, 1, 1, 1, 1, 1});
  EXPECT_EQ(chooseFinalists(trials, trials[0].variant), (Indices{1, 2, 3, 4, 5, 0}));
}

TEST(TuneRanking, TiesGoToTheBaselineAndThenToTheEarlier) {
  std::vector<Trial> trials = trialsTaking({1.02, 1.01, 1});
  EXPECT_EQ(rank(trials, trials[0].variant), (Indices{0, 2, 1}));
  trials[0].times = {1.2};
  EXPECT_EQ(rank(trials, trials[0].variant), (Indices{1, 2, 0}));
}

TEST(TuneRanking, OneOddLaunchDecidesNothing) {
  std::vector<Trial> trials = trialsTaking({1, 1});
  trials[0].finalTimes = {1, 1, 50, 1, 1, 1};
  trials[1].finalTimes = {1.2, 0.1, 1.2, 1.2, 1.2, 1.2};
  EXPECT_EQ(rank(trials, {}).front(), 0u);
}

} // namespace
} // namespace clfold
