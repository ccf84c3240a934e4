// What a device says of itself.
#pragma once

#include "clfold/Geometry/IndexSpace.h"

namespace clfold {

struct DeviceInfo {
  std::string name;
  std::string type; ///< "gpu", "cpu", "accelerator" or "other".
  std::string platform;
  std::string platformVersion;
  std::string version;
  std::string languageVersion;
  std::string driverVersion;
  uint64_t maxWorkGroupSize = 0;
  Extents maxWorkItemSizes;
  uint64_t localMemoryBytes = 0;
  uint64_t constantMemoryBytes = 0;
  uint64_t maxBufferBytes = 0;
  uint64_t computeUnits = 0;
  uint64_t addressBits = 0;
  uint64_t subBufferAlignment = 0; ///< In bytes. Zero if the device has no sub-buffers.
  uint64_t vectorWidth = 0;        ///< Of its instructions, in ints. Profile files do not hold it.
  bool hasImages = false;
  std::vector<uint64_t>
      subGroupSizes;        ///< Or the width of a warp or wavefront, where that is known.
  std::string architecture; ///< As in "gfx1100" or "sm_89", for the GPUs of AMD and NVIDIA.
  std::vector<std::string> extensions;
  std::vector<std::string> features; ///< OpenCL C 3.0 feature macros.
};

} // namespace clfold
