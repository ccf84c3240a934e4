#include "clfold/Geometry/LaunchPlan.h"

#include "LaunchErrors.h"

namespace clfold {
namespace {

using Misfit = LaunchPlan::Misfit;

TEST(LaunchPlan, KeepsGroupsAndOffsetAtAnotherSize) {
  Geometry logical{{1500, 14}, {500, 7}, {3, 4}};
  EXPECT_EQ(atRequiredSize(logical, {96, 1, 1}), (Geometry{{288, 2}, {96, 1}, {3, 4}}));
  EXPECT_TRUE(failsWith([&] { atRequiredSize(logical, {4, 4, 2}); }, "has no dimension 2"));
}

TEST(LaunchPlan, TakesAKernelForUnfoldedIfNoLocalSizeIsGiven) {
  EXPECT_EQ(atRequiredSize({{192}, {}, {0}}, {96, 1, 1}), (Geometry{{192}, {96}, {0}}));
  EXPECT_TRUE(
      failsWith([] { atRequiredSize({{100}, {}, {0}}, {96, 1, 1}); }, "round it up to 192"));
}

TEST(LaunchPlan, NamesWhatDoesNotFit) {
  LaunchPlan plan{{{16, 4, 1}}, {{32, 1, 1}}};
  PhysicalLaunch<uint32_t> launch;
  auto place = [&](std::vector<uint32_t> global) {
    return plan.place(global.size(), global.data(), launch);
  };
  EXPECT_EQ(place({32}), Misfit::TooFewDimensions);
  EXPECT_EQ(place({32, 6}), Misfit::PartialGroup);
  EXPECT_EQ(place({1U << 31, 4}), Misfit::Overflow);
  EXPECT_EQ(place({1U << 30, 8, 5}), Misfit::None);
  EXPECT_EQ(launch.globalSize, (std::array<uint32_t, 3>{1U << 31, 2, 5}));
  EXPECT_EQ(launch.localSize, (std::array<uint32_t, 3>{32, 1, 1}));
  EXPECT_TRUE(failsWith([&] { plan.place({{uint64_t{1} << 63, 4}}); }, "overflows"));
}

TEST(LaunchPlan, DividesFirstInGeneratedCode) {
  EXPECT_EQ(LaunchPlan::scaleInC("g[d]", "l", "p"), "g[d] / l * p");
}

} // namespace
} // namespace clfold
