#include "clfold/Target/Selection.h"

#include "LaunchErrors.h"

namespace clfold {
namespace {

const DeviceInfo intel{"Xeon 1", "cpu", "Intel(R) OpenCL"};
const DeviceInfo pocl{"pthread-Xeon", "cpu", "Portable Computing Language"};
const DeviceInfo gpu{"Mali-G52", "gpu", "ARM Platform"};

TEST(Selection, PrefersAGpuAndThenPocl) {
  EXPECT_EQ(selectDevice({intel, pocl, gpu, gpu}, ""), 2U);
  EXPECT_EQ(selectDevice({intel, pocl}, ""), 1U);
  EXPECT_EQ(selectDevice({intel}, ""), 0U);
}

TEST(Selection, TakesAnIndexATypeOrAName) {
  std::pair<const char *, size_t> cases[] = {{"1", 1},    {"cpu", 1},  {"GPU", 2},
                                             {"PoCL", 1}, {"mali", 2}, {"intel", 0}};
  for (const auto &[selector, index] : cases)
    EXPECT_EQ(selectDevice({intel, pocl, gpu}, selector), index) << selector;
}

TEST(Selection, ListsTheDevicesWhenNoneMatches) {
  EXPECT_TRUE(failsWith([] { selectDevice({intel}, "1"); }, "0: Xeon 1 (Intel(R) OpenCL)"));
  EXPECT_TRUE(failsWith([] { selectDevice({}, ""); }, "install a driver"));
}

} // namespace
} // namespace clfold
