// LLVM's back end for AMD is the one that the drivers use, and it reports its own figures.
#include "Toolchain.h"

namespace clfold {
namespace {

using llvm::StringRef;

/// What one SIMD, or the four that share local memory, can hold.
struct Generation {
  uint64_t waves = 10;
  uint64_t waveItems = 64;
  uint64_t localBytes = 65'536;
  bool isFirst = false; ///< A group can have only half of the local memory.
};

Generation generationOf(StringRef processor) {
  StringRef number = processor.drop_front(3);
  if (number.size() == 4)
    return {number.starts_with("101") ? 20U : 16U, 32, 131'072};
  if (number == "90a" || number.starts_with("94"))
    return {8, 64};
  return {.isFirst = number.starts_with("6")};
}

/// For the first generation, LLVM's own figure takes a group's share of local memory for the whole.
uint64_t wavesThatFitFirstGeneration(const GpuResources &resources, const Generation &generation) {
  constexpr uint64_t scalarRegisters = 512;
  auto byFile = [](uint64_t file, uint64_t used, uint64_t block) {
    return file / (block * divideUp(std::max<uint64_t>(used, 1), block));
  };
  return std::min({generation.waves, byFile(resources.maxRegisters, resources.registers, 4),
                   byFile(scalarRegisters, *resources.scalarRegisters, 8)});
}

/// LLVM's occupancy knows neither the launch's size nor its __local arguments.
void limitOccupancy(GpuResources &resources, const OfflineKernel &kernel,
                    const Generation &generation) {
  constexpr uint64_t simds = 4;
  constexpr uint64_t assumedGroup = 256;
  constexpr uint64_t barriers = 16; // Each group of several wavefronts takes one.
  uint64_t block = generation.isFirst ? 256 : 512;
  uint64_t local = block * divideUp(resources.localBytes + kernel.argumentLocalBytes, block);
  uint64_t groupWaves =
      divideUp(kernel.groupSize ? kernel.groupSize->items() : assumedGroup, generation.waveItems);
  uint64_t byLocalMemory =
      local ? divideUp(generation.localBytes / local * groupWaves, simds) : UINT64_MAX;
  uint64_t byBarriers = UINT64_MAX;
  if (generation.isFirst) {
    resources.residentWaves = wavesThatFitFirstGeneration(resources, generation);
    byBarriers = groupWaves > 1 ? barriers * groupWaves / simds : UINT64_MAX;
  }
  resources.residentWaves = std::min({resources.residentWaves, byLocalMemory, byBarriers});
  if (resources.residentWaves < generation.waves)
    resources.occupancyLimit =
        byLocalMemory <= resources.residentWaves + (generation.waveItems == 32) ? "local memory"
        : byBarriers == resources.residentWaves                                 ? "group size"
                                                                                : "registers";
}

} // namespace

std::vector<GpuResources> compileForAmd(const SourceInput &source, const BuildOptions &options,
                                        const std::string &processor,
                                        const std::vector<OfflineKernel> &kernels) {
  std::vector<std::pair<std::string, std::string>> libraries{
      {"amdgcn--amdhsa.bc", "amdgcn--amdhsa"}};
  // The first generation lacks the flat addresses that HSA needs.
  if (processor.size() == 6 && processor[3] == '6')
    libraries = {{"tahiti-amdgcn-mesa-mesa3d.bc", "amdgcn-mesa-mesa3d"}};
  // A libclc from another LLVM links only if the choice of the object's version is left to it.
  ToolOutput output = runClang(source, options,
                               {"-mcpu=" + processor, "-Rpass-analysis=kernel-resource-usage",
                                "-Xclang", "-mcode-object-version=none"},
                               libraries);
  Generation generation = generationOf(processor);
  std::vector<GpuResources> all;
  for (const OfflineKernel &kernel : kernels) {
    StringRef remarks =
        textBetween(output.messages, "Function Name: " + kernel.name + " ", "Function Name: ");
    if (remarks.empty())
      throw OfflineError("for " + processor + ", the program has no kernel '" + kernel.name + "'");
    StringRef body = textBetween(output.product, "\n" + kernel.name + ":", ".Lfunc_end");
    GpuResources resources{clangName() + " for " + processor};
    if (body.contains("s_swappc"))
      resources.caveat = "it calls a function that is not inlined, or that libclc lacks";
    resources.registers = numberAfter(remarks, " VGPRs:") + numberAfter(remarks, " AGPRs:");
    resources.maxRegisters = GpuTarget{GpuTarget::Vendor::Amd, processor}.registers();
    resources.scalarRegisters = numberAfter(remarks, "SGPRs:");
    resources.spillBytes = 4 * numberAfter(remarks, "VGPRs Spill:");
    resources.scratchBytes = numberAfter(remarks, "ScratchSize [bytes/lane]:");
    resources.localBytes = numberAfter(remarks, "LDS Size [bytes/block]:");
    resources.maxGroupItems = 1024; // The compiler spills until the group fits.
    resources.residentWaves = numberAfter(remarks, "Occupancy [waves/SIMD]:");
    resources.maxResidentWaves = generation.waves;
    resources.usesPopcountInstruction = usesInstruction(body, output.product, "s_swappc", "_bcnt");
    limitOccupancy(resources, kernel, generation);
    all.push_back(std::move(resources));
  }
  return all;
}

} // namespace clfold
