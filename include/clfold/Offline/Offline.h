// What a kernel takes of a GPU, found by compiling it for that GPU here.
#pragma once

#include "clfold/Frontend/ParsedUnit.h"
#include "clfold/Geometry/Size.h"
#include "clfold/Target/GpuTarget.h"

namespace clfold {

struct OfflineKernel {
  std::string name;
  std::optional<Size> groupSize; ///< Of the launch, if it is known.
  bool isSizeRequired = false;   ///< By reqd_work_group_size, so the compiler makes it fit.
  uint64_t argumentLocalBytes = 0;
};

struct GpuResources {
  std::string compiler;   ///< As in "LLVM 19 for gfx600" or "ptxas 13.0 for sm_75".
  std::string caveat;     ///< If not empty, the figures are estimates, for this reason.
  uint64_t registers = 0; ///< Of 32 bits, for each work-item.
  uint64_t maxRegisters = 0;
  std::optional<uint64_t> scalarRegisters;
  uint64_t spillBytes = 0;   ///< For each work-item: values that did not fit in registers.
  uint64_t scratchBytes = 0; ///< For each work-item: all private memory outside registers.
  uint64_t localBytes = 0;   ///< That the kernel declares.
  /// The largest group whose registers fit one compute unit.
  uint64_t maxGroupItems = 0;
  uint64_t residentWaves = 0;    ///< At this launch: wavefronts on a SIMD, or warps on an SM.
  uint64_t maxResidentWaves = 0; ///< Zero if this GPU's figures are unknown.
  std::string occupancyLimit;    ///< "registers", "local memory", "group size", or empty if full.
  bool usesPopcountInstruction = false;
};

/// The kernel cannot be compiled here. The message says why, and what to install.
class OfflineError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;

  /// Whether the compiler refused the kernel for needing more than the GPU has.
  bool isOverLimit() const {
    std::string_view text = what();
    return text.find("exceeds limit") != std::string_view::npos ||
           text.find("too much") != std::string_view::npos;
  }
};

/// Returns the figures of each of `kernels`, in order. `source` must need no file that -I cannot
/// find.
std::vector<GpuResources> compileOffline(const SourceInput &source, const BuildOptions &options,
                                         const GpuTarget &target,
                                         const std::vector<OfflineKernel> &kernels);

} // namespace clfold
