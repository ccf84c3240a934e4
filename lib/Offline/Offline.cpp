#include "Toolchain.h"

namespace clfold {

std::vector<GpuResources> compileOffline(const SourceInput &source, const BuildOptions &options,
                                         const GpuTarget &target,
                                         const std::vector<OfflineKernel> &kernels) {
  auto *compile = target.vendor == GpuTarget::Vendor::Amd ? compileForAmd : compileForNvidia;
  return compile(source, options, target.processor, kernels);
}

} // namespace clfold
