// PTX has unlimited registers, so the figures come from NVIDIA's assembler, where there is one.
#include "Toolchain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::StringRef;

/// What one multiprocessor can hold.
struct Multiprocessor {
  StringRef processor;
  uint64_t warps;
  uint64_t groups;
  uint64_t localKibibytes;

  /// Local memory comes in blocks, and from sm_80 on the driver takes 1 KiB more for each group.
  uint64_t localBytesOfGroup(uint64_t declared) const {
    return numberAfter(processor, "sm_") >= 80 ? 128 * divideUp(declared, 128) + 1024
                                               : 256 * divideUp(declared, 256);
  }
};

constexpr Multiprocessor multiprocessors[] = {
    {"sm_35", 64, 16, 48},  {"sm_50", 64, 32, 64},  {"sm_52", 64, 32, 96},  {"sm_60", 64, 32, 64},
    {"sm_61", 64, 32, 96},  {"sm_70", 64, 32, 96},  {"sm_75", 32, 16, 64},  {"sm_80", 64, 32, 164},
    {"sm_86", 48, 16, 100}, {"sm_87", 48, 16, 164}, {"sm_89", 48, 24, 100}, {"sm_90", 64, 32, 228},
};

constexpr uint64_t warpItems = 32;
constexpr const char *oldestAssembled = "sm_75";

/// A warp's registers come in blocks of 256, from four files of 16,384.
uint64_t warpsThatFit(uint64_t registers) {
  return 4 * (16'384 / (256 * divideUp(std::max<uint64_t>(registers, 1) * warpItems, 256)));
}

void addOccupancy(GpuResources &resources, const OfflineKernel &kernel, StringRef processor) {
  resources.maxRegisters = GpuTarget{GpuTarget::Vendor::Nvidia, processor.str()}.registers();
  resources.maxGroupItems = std::min<uint64_t>(1024, warpsThatFit(resources.registers) * warpItems);
  const auto *unit = std::ranges::find(multiprocessors, processor, &Multiprocessor::processor);
  if (unit == std::end(multiprocessors) || !kernel.groupSize)
    return;
  uint64_t groupWarps = divideUp(kernel.groupSize->items(), warpItems);
  uint64_t local = unit->localBytesOfGroup(resources.localBytes + kernel.argumentLocalBytes);
  std::pair<uint64_t, const char *> limits[] = {
      {std::min(unit->groups, unit->warps / groupWarps), "group size"},
      {warpsThatFit(resources.registers) / groupWarps, "registers"},
      {local ? unit->localKibibytes * 1024 / local : UINT64_MAX, "local memory"}};
  auto [groups, cause] =
      *std::ranges::min_element(limits, {}, [](const auto &limit) { return limit.first; });
  resources.residentWaves = groups * groupWarps;
  resources.maxResidentWaves = unit->warps;
  resources.occupancyLimit = resources.residentWaves < unit->warps ? cause : "";
}

/// LLVM drops reqd_work_group_size, which makes the driver's assembler ration registers.
void requireSizes(std::string &ptx, const std::vector<OfflineKernel> &kernels) {
  for (const OfflineKernel &kernel : kernels) {
    size_t body = ptx.find("\n{", ptx.find(".entry " + kernel.name + "("));
    if (kernel.isSizeRequired && kernel.groupSize->items() <= 1024 && body != std::string::npos)
      ptx.insert(body, "\n.reqntid " + kernel.groupSize->str(", "));
  }
}

uint64_t numberBefore(StringRef text, StringRef label) {
  uint64_t number = 0;
  return text.contains(label) &&
                 !text.split(label).first.rsplit(' ').second.getAsInteger(10, number)
             ? number
             : 0;
}

/// Returns nothing if there is no ptxas.
std::vector<GpuResources> assemble(const std::string &ptx, const std::string &processor,
                                   const std::vector<OfflineKernel> &kernels) {
  std::string ptxas = findPtxas();
  if (ptxas.empty())
    return {};
  bool lacksFunctions = StringRef(ptx).contains(".extern .func");
  auto run = [&](const std::string &target) {
    std::vector<std::string> arguments{"-v", "-arch=" + target};
    if (lacksFunctions)
      arguments.emplace_back("-c");
    return runTool(ptxas, std::move(arguments), ".ptx", ptx);
  };
  std::string target = processor;
  ToolOutput output = run(target);
  if (!output.succeeded && StringRef(output.messages).contains("gpu-name"))
    output = run(target = oldestAssembled);
  if (!output.succeeded)
    throw OfflineError("ptxas failed: " + StringRef(output.messages).split('\n').first.str());

  std::vector<GpuResources> all;
  for (const OfflineKernel &kernel : kernels) {
    StringRef figures = textBetween(
        output.messages, "Function properties for " + kernel.name + "\n", "Function properties");
    GpuResources resources{"ptxas for " + target};
    if (target != processor)
      resources.caveat = "this ptxas does not know " + processor;
    else if (lacksFunctions)
      resources.caveat = "the program calls a function that libclc lacks";
    resources.registers = numberAfter(figures, "Used");
    resources.spillBytes = numberBefore(figures, " bytes spill stores");
    resources.scratchBytes = numberBefore(figures, " bytes stack frame");
    resources.localBytes = numberBefore(figures, " bytes smem");
    all.push_back(std::move(resources));
  }
  return all;
}

} // namespace

std::vector<GpuResources> compileForNvidia(const SourceInput &source, const BuildOptions &options,
                                           const std::string &processor,
                                           const std::vector<OfflineKernel> &kernels) {
  // libclc has no offsets for NVIDIA.
  SourceInput text{source.name,
                   "#define get_global_offset(dimension) ((size_t)0)\n#line 1\n" + source.text};
  std::string ptx = runClang(text, options, {"-march=" + processor},
                             {{"nvptx64--nvidiacl.bc", "nvptx64--nvidiacl"}})
                        .product;
  for (const OfflineKernel &kernel : kernels)
    if (!StringRef(ptx).contains(".entry " + kernel.name + "("))
      throw OfflineError("for " + processor + ", the program has no kernel '" + kernel.name + "'");
  requireSizes(ptx, kernels);
  std::vector<GpuResources> all = assemble(ptx, processor, kernels);
  if (all.empty()) {
    all = compileForAmd(source, options, "gfx906", kernels);
    for (GpuResources &resources : all) {
      resources.caveat = "ptxas was not found, so these are the registers of a comparable AMD GPU";
      resources.scalarRegisters.reset();
      resources.maxResidentWaves = resources.residentWaves = 0;
      resources.occupancyLimit.clear();
    }
  }
  for (auto [kernel, resources] : llvm::zip(kernels, all)) {
    StringRef body = textBetween(ptx, ".entry " + kernel.name + "(", "\n}");
    resources.usesPopcountInstruction = usesInstruction(body, ptx, "call.uni", "popc.b");
    addOccupancy(resources, kernel, processor);
  }
  return all;
}

} // namespace clfold
