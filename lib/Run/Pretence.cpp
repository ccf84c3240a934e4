#include "clfold/Run/Pretence.h"

#include "clfold/Layer/Environment.h"
#include "clfold/Support/Json.h"

#include <algorithm>

namespace clfold {

void pretendToBe(Profile profile, RunOptions &options) {
  const DeviceInfo &device = profile.device;
  auto lower = [&](const char *name, uint64_t limit) {
    std::string &text = options.variables[name];
    text = std::to_string(std::min(limit, parseCount(text, INT64_MAX).value_or(INT64_MAX)));
  };
  lower(environment::groupLimit,
        std::min(device.maxWorkGroupSize, profile.barrierGroupItems.value_or(UINT64_MAX)));
  if (device.localMemoryBytes)
    lower(environment::localLimit, device.localMemoryBytes);
  if (!device.maxWorkItemSizes.empty()) {
    std::string &text = options.variables[environment::extentLimit];
    Size extents = parseSize(text).value_or(Size{{maxGroupItems, maxGroupItems, maxGroupItems}});
    for (unsigned d = 0; d < dimensionCount; ++d)
      extents[d] =
          std::min(extents[d], d < device.maxWorkItemSizes.size() ? device.maxWorkItemSizes[d] : 1);
    text = extents.str(",");
  }
  profile.note.clear();
  profile.sources.clear();
  options.variables[environment::profile] =
      Json::parse(writeProfiles({profile})).dump(); // On one line, for --print-env.
}

} // namespace clfold
