#include "clfold/ProgramTune/Slices.h"

#include <gtest/gtest.h>

#include <vector>

namespace clfold {
namespace {

std::vector<double> slicesOf(std::vector<Prospect> prospects, double seconds) {
  std::vector<double> slices;
  for (std::span rest = prospects; !rest.empty() && seconds > 1e-9; rest = rest.subspan(1))
    seconds -= slices.emplace_back(firstSlice(rest, seconds));
  return slices;
}

TEST(Slices, FollowTheSharesAndUseTheBudget) {
  std::vector<double> slices = slicesOf({{0.8}, {0.15}, {0.05}}, 120);
  ASSERT_EQ(slices.size(), 3U);
  EXPECT_GT(slices[0], slices[1]);
  EXPECT_GT(slices[1], slices[2]);
  EXPECT_GE(slices[2], leastSlice);
  EXPECT_NEAR(slices[0] + slices[1] + slices[2], 120, 1e-6);
}

TEST(Slices, ASmallBudgetGoesToFewKernels) {
  EXPECT_EQ(slicesOf({{0.4}, {0.3}, {0.3}}, 10), std::vector{10.0});
  EXPECT_EQ(slicesOf(std::vector<Prospect>(100, {0.01}), 3 * leastSlice).size(), 3U);
}

TEST(Slices, AKernelThatWasSearchedYieldsToAFreshOne) {
  EXPECT_LT((Prospect{0.7, 60}.weight()), (Prospect{0.3, 0}.weight()));
}

} // namespace
} // namespace clfold
