#include "clfold/Geometry/PhysicalSize.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

/// Checks `holds(logical, limits)` for some 50,000 pairs, and names the first that fails.
template <typename Property> testing::AssertionResult alwaysHolds(Property holds) {
  for (uint64_t x = 1; x <= 1100; x += x < 70 ? 1 : 31)
    for (uint64_t y : {1, 2, 7, 16})
      for (uint64_t z : {1, 3, 8})
        for (uint64_t items : {1, 2, 7, 12, 16, 31, 64, 100, 256, 1024})
          for (Size extents :
               {Size{{1024, 1024, 64}}, Size{{1024, 1, 1}}, Size{{4, 4, 2}}, Size{{1, 20, 1}}})
            if (Size logical{{x, y, z}}; !holds(logical, Limits{items, extents}))
              return testing::AssertionFailure()
                     << logical.str() << " within " << items << " and " << extents.str();
  return testing::AssertionSuccess();
}

TEST(PhysicalSize, ObeysTheLimits) {
  EXPECT_TRUE(alwaysHolds([](const Size &logical, const Limits &limits) {
    return limits.allows(choosePhysicalSize(logical, limits)) &&
           limits.allows(choosePhysicalSize(logical, limits, 64)) &&
           limits.allows(chooseSizeForSubGroups(logical, limits));
  }));
}

TEST(PhysicalSize, IsTheLogicalSizeIfThatFits) {
  EXPECT_TRUE(alwaysHolds([](const Size &logical, const Limits &limits) {
    return !limits.allows(logical) || (choosePhysicalSize(logical, limits) == logical &&
                                       chooseSizeForSubGroups(logical, limits) == logical);
  }));
}

TEST(PhysicalSize, CoversEveryItemWithNoIdleLaneOrEmptyTrip) {
  EXPECT_TRUE(alwaysHolds([](const Size &logical, const Limits &limits) {
    Size physical = choosePhysicalSize(logical, limits);
    Size trips = Mapping{logical, physical}.trips();
    for (unsigned d = 0; d < dimensionCount; ++d)
      if (physical[d] > logical[d] || trips[d] * physical[d] < logical[d] ||
          (trips[d] - 1) * physical[d] >= logical[d])
        return false;
    return true;
  }));
}

TEST(PhysicalSize, FoldsRowsToAMultipleOf16WhereThereIsRoom) {
  EXPECT_TRUE(alwaysHolds([](const Size &logical, const Limits &limits) {
    uint64_t width = choosePhysicalSize(logical, limits)[0];
    return width == logical[0] || width % 16 == 0 || !limits.allows({{16, 1, 1}});
  }));
}

TEST(PhysicalSize, ForSubGroupsKeepsThem) {
  EXPECT_TRUE(alwaysHolds([](const Size &logical, const Limits &limits) {
    return limits.allows(logical) ||
           keepsSubGroups({logical, chooseSizeForSubGroups(logical, limits)});
  }));
}

TEST(PhysicalSize, SharesItemsEvenly) {
  EXPECT_EQ(choosePhysicalSize({{500, 1, 1}}, {100}).str(), "96");
  EXPECT_EQ(choosePhysicalSize({{300, 1, 1}}, {256}).str(), "160");
  EXPECT_EQ(choosePhysicalSize({{32, 32, 1}}, {256}).str(), "32x8");
}

TEST(Mapping, KeepsSubGroupsOnlyInWholeStridedTrips) {
  Size logical{{128, 1, 1}};
  EXPECT_TRUE(keepsSubGroups({logical, {{32, 1, 1}}}));
  EXPECT_FALSE(keepsSubGroups({logical, {{32, 1, 1}}, Layout::Blocked}));
  EXPECT_FALSE(keepsSubGroups({logical, {{48, 1, 1}}}));
  EXPECT_FALSE(keepsSubGroups({{{16, 16, 1}}, {{8, 4, 1}}}));
}

TEST(Mapping, KeepsWarpsThatFillItsRows) {
  Size logical{{256, 1, 1}};
  EXPECT_TRUE(keepsWarps({logical, {{96, 1, 1}}}, 32));
  EXPECT_FALSE(keepsWarps({logical, {{96, 1, 1}}}, 64));
  EXPECT_FALSE(keepsWarps({logical, {{64, 1, 1}}, Layout::Blocked}, 32));
  EXPECT_TRUE(keepsWarps({{{16, 16, 1}}, {{16, 4, 1}}}, 64));
}

} // namespace
} // namespace clfold
