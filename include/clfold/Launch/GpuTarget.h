// A GPU that LLVM can compile for without the device.
#pragma once

#include <string>

namespace clfold {

struct GpuTarget {
  enum class Vendor { Amd, Nvidia };

  Vendor vendor = Vendor::Amd;
  std::string processor; ///< As in "gfx600" or "sm_75".
};

} // namespace clfold
