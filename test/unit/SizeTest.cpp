#include "clfold/Geometry/Size.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

TEST(Size, ReadsUpToThreeExtents) {
  EXPECT_EQ(parseSize("500"), (Size{{500, 1, 1}}));
  EXPECT_EQ(parseSize("32,8"), (Size{{32, 8, 1}}));
  EXPECT_EQ(parseSize("1,2,4294967295"), (Size{{1, 2, UINT32_MAX}}));
}

TEST(Size, RejectsAnythingElse) {
  for (const char *text : {"", "0", "-1", "+1", " 1", "1.5", "0x10", "8x8", "8,", ",8", "8,0",
                           "1,2,3,4", "4294967296"})
    EXPECT_FALSE(parseSize(text)) << text;
}

TEST(Size, BoundsACount) {
  EXPECT_EQ(parseCount("100", 100), 100U);
  EXPECT_FALSE(parseCount("101", 100));
  EXPECT_FALSE(parseCount("18446744073709551617", UINT64_MAX));
}

TEST(Size, PrintsWithoutTrailingOnes) {
  EXPECT_EQ(Size().str(), "1");
  EXPECT_EQ((Size{{32, 8, 1}}).str(), "32x8");
  EXPECT_EQ((Size{{1, 1, 4}}).str(","), "1,1,4");
}

TEST(Size, IsUnreasonableWhenItsProductIsLargeOrOverflows) {
  EXPECT_TRUE(isReasonable({{256, 256, 256}}));
  EXPECT_FALSE(isReasonable({{256, 256, 257}}));
  EXPECT_FALSE(isReasonable({{1U << 22, 1U << 21, 1U << 21}}));
  EXPECT_FALSE(isReasonable({{4, 0, 1}}));
}

TEST(Limits, BoundTheGroupAndEachExtent) {
  Limits limits{64, Size{{32, 8, 1}}};
  EXPECT_TRUE(limits.allows({{8, 8, 1}}));
  EXPECT_FALSE(limits.allows({{9, 8, 1}}));
  EXPECT_FALSE(limits.allows({{33, 1, 1}}));
  EXPECT_FALSE(limits.allows({{1, 1, 2}}));
  EXPECT_FALSE(Limits{.localBytes = 16}.limitsSize());
}

} // namespace
} // namespace clfold
