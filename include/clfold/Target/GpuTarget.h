// A GPU that LLVM can compile for without the device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clfold {

struct GpuTarget {
  enum class Vendor { Amd, Nvidia };

  Vendor vendor = Vendor::Amd;
  std::string processor; ///< As in "gfx600" or "sm_75".

  /// Nothing unless `processor` has one of those two forms.
  static std::optional<GpuTarget> named(std::string_view processor);

  /// The most registers of 32 bits that one work-item can have.
  uint64_t registers() const;
};

/// The processor of an AMD GPU, if its CL_DEVICE_NAME tells it; or an empty string.
std::string amdProcessorIn(std::string_view deviceName);

/// The processor of an NVIDIA GPU with this compute capability.
std::string nvidiaProcessor(unsigned major, unsigned minor);

} // namespace clfold
