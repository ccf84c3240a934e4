#include "FakeBench.h"
#include "clfold/Support/Json.h"
#include "clfold/Tune/MacroWalk.h"
#include "clfold/Tune/Results.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace clfold {
namespace {

using namespace fake;

/// Parameter 0 doubles the logical size with each of its values.
struct MacroBench : FakeBench {
  Space first = cpu(size(16));

  MacroBench(size_t parameters, size_t values) {
    buildSeconds = 1;
    for (size_t index = 0; index < parameters; ++index) {
      first.parameters.push_back({"P" + std::to_string(index)});
      for (size_t value = 0; value < values; ++value)
        first.parameters.back().values.push_back(std::to_string(value));
    }
    first.macros.resize(parameters);
    open = [this](const MacroChoice &macros) {
      Space space = cpu(size(16 << macros[0]));
      space.macros = macros;
      space.limits = first.limits;
      space.fixed = first.fixed;
      return std::optional(space);
    };
  }

  Tuning run(double budget) { return tune(first, *this, budget); }
};

std::set<MacroChoice> macrosOf(const Tuning &tuning) {
  std::set<MacroChoice> all;
  for (const Trial &trial : tuning.trials)
    all.insert(trial.variant.macros);
  return all;
}

TEST(TuneMacros, TheWalkMeetsEachAllowedChoiceOnce) {
  MacroBench bench(4, 6);
  bench.first.allows = [](const MacroChoice &macros) { return macros[1] == macros[2]; };
  MacroWalk walk(bench.first);
  std::set<MacroChoice> seen;
  while (std::optional<MacroChoice> macros = walk.next())
    EXPECT_TRUE(bench.first.allows(*macros) && seen.insert(*macros).second);
  EXPECT_TRUE(walk.isOver());
  EXPECT_EQ(seen.size(), 216u);
  EXPECT_EQ(walk.allowed(), 216);
}

TEST(TuneMacros, LearnsWhichValuesAndWhichFoldAreFast) {
  MacroBench bench(8, 5); // 390,625 configurations, of which about 70 can be tried.
  bench.cost = [](const Variant &variant) {
    const MacroChoice &at = variant.macros;
    double away = std::abs(at[0] - 3.0) + std::abs(at[2] - 1.0) + std::abs(at[5] - 4.0);
    return 1e-3 * (1 + away) * (variant.physical == size(1) && variant.jam == true ? 1 : 3);
  };
  Tuning tuning = bench.run(80);
  EXPECT_DOUBLE_EQ(tuning.winner()->seconds(), 1e-3);
  EXPECT_LE(bench.clock, 80);
}

TEST(TuneMacros, KeepsToRestrictionsInASpaceTooLargeToNumber) {
  MacroBench bench(30, 5);
  bench.first.allows = [](const MacroChoice &macros) { return macros[3] == macros[4]; };
  Tuning tuning = bench.run(25);
  EXPECT_GT(macrosOf(tuning).size(), 8u);
  EXPECT_TRUE(std::ranges::all_of(macrosOf(tuning), bench.first.allows));
  EXPECT_NE(formatTable(tuning).find(" of about "), std::string::npos);
}

TEST(TuneMacros, FoldsGroupsBeyondTheLimit) {
  MacroBench bench(1, 5);
  bench.first.limits = {.groupItems = 32};
  bench.cost = [](const Variant &variant) { return 1.0 / variant.logical.items() / 100; };
  Tuning tuning = bench.run(30);
  EXPECT_EQ(tuning.winner()->variant.logical, size(256));
  for (const Trial &trial : tuning.trials)
    EXPECT_LE(trial.variant.physical.items(), 32u);
}

TEST(TuneMacros, UsesUpASmallSpaceAndTriesWrongMacrosOnce) {
  MacroBench bench(2, 2);
  bench.first.fixed = {size(2), Layout::Strided, 1, {}, {}, true};
  bench.fate = [](const Variant &variant) { return variant.macros[1] ? Fate::Wrong : Fate::Valid; };
  Tuning tuning = bench.run(1000);
  EXPECT_EQ(tuning.end, Tuning::End::SpaceUsedUp);
  EXPECT_EQ(std::ranges::count(tuning.trials, Fate::MacroDependent, &Trial::fate), 2);
  EXPECT_EQ(std::ranges::count(tuning.trials, Fate::Valid, &Trial::fate), 4);
  EXPECT_EQ(tuning.trials.size(), 6u);
  EXPECT_NE(formatTable(tuning).find("4 of 4 configurations"), std::string::npos);
}

TEST(TuneMacros, BlamesTheFoldWhereTheMacrosHaveWorked) {
  MacroBench bench(1, 2);
  bench.first.fixed = {size(2), Layout::Strided, 1, {}, {}, true};
  bench.fate = [](const Variant &variant) {
    return variant.macros[0] && variant.jam == true ? Fate::Wrong : Fate::Valid;
  };
  EXPECT_EQ(std::ranges::count(bench.run(1000).trials, Fate::Wrong, &Trial::fate), 1);
}

TEST(TuneMacros, TriesNoMoreChoicesThanAskedFor) {
  MacroBench bench(3, 4);
  bench.first.mostChoices = 3;
  EXPECT_EQ(macrosOf(bench.run(30)).size(), 3u);
}

TEST(TuneMacros, AreKeysOfT4WithNumbersAsNumbers) {
  Tuning tuning{.trials = {{}}, .ranking = {0}};
  tuning.parameters = {{"N", {"1", "-16"}}, {"F", {"0.5"}}, {"T", {"16u"}}, {"unroll", {"4"}}};
  tuning.trials[0].variant.macros = {1, 0, 0, 0};
  tuning.trials[0].times = {1};
  OrderedJson keys = OrderedJson::parse(formatT4(tuning))["results"][0]["configuration"];
  EXPECT_EQ(keys["N"], -16);
  EXPECT_EQ(keys["F"], 0.5);
  EXPECT_EQ(keys["T"], "16u");
  EXPECT_EQ(keys["unroll"], 4);
  EXPECT_EQ(keys["clfold_unroll"], "default");
}

} // namespace
} // namespace clfold
