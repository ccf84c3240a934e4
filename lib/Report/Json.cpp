// The report for programs. docs/report.md lists the keys.
#include "clfold/Report/Report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace clfold {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr int reportVersion = 1;

/// Sources and their names come in any encoding.
Value encode(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}
Value encode(uint64_t number) { return number; }
Value encode(const Size &size) { return Array(size.extents); }
Value encode(const SourceLine &line) {
  return line.number
             ? Value(Object{
                   {"file", encode(line.file)}, {"line", line.number}, {"text", encode(line.text)}})
             : nullptr;
}

Value encode(const SizedVariable &variable) {
  return Object{{"name", encode(variable.name)},
                {"type", encode(variable.type)},
                {"bytes", variable.bytes},
                {"declared", encode(variable.declaration)}};
}

Value encode(const Region &region) {
  return Object{{"start", encode(region.start)},
                {"end", encode(region.end)},
                {"ends_with", region.endsWith},
                {"in_loop", region.repeats}};
}

Value encode(const Breach &breach) {
  return Object{{"resource", breach.resource},
                {"error", breach.error},
                {"needed", breach.needed},
                {"limit", breach.limit},
                {"excess", breach.needed - breach.limit},
                {"folding_helps", breach.foldingHelps},
                {"message", encode(breach.message)}};
}

Value encode(const KernelInfo &kernel) {
  return Object{{"max_work_group_size", kernel.maxWorkGroupSize},
                {"local_memory_bytes", kernel.localMemoryBytes}};
}

Value encode(const GpuResources &gpu) {
  return Object{{"compiler", gpu.compiler},
                {"is_estimate", !gpu.caveat.empty()},
                {"caveat", gpu.caveat},
                {"registers", gpu.registers},
                {"max_registers", gpu.maxRegisters},
                {"scalar_registers", gpu.scalarRegisters},
                {"spill_bytes", gpu.spillBytes},
                {"scratch_bytes", gpu.scratchBytes},
                {"local_memory_bytes", gpu.localBytes},
                {"max_work_group_size", gpu.maxGroupItems},
                {"occupancy", gpu.maxResidentWaves
                                  ? Value(Object{{"waves", gpu.residentWaves},
                                                 {"max_waves", gpu.maxResidentWaves},
                                                 {"limited_by", gpu.occupancyLimit}})
                                  : nullptr},
                {"popcount_instruction", gpu.usesPopcountInstruction}};
}

Value encode(const Diagnostic &diagnostic) { return encode(diagnostic.str()); }

template <class Item> Value encode(const std::vector<Item> &items) {
  Array array;
  for (const Item &item : items)
    array.push_back(encode(item));
  return array;
}

template <class Item> Value encode(const std::optional<Item> &item) {
  return item ? encode(*item) : nullptr;
}

Value encode(const KernelVersion &version, std::optional<bool> fits) {
  const Footprint &footprint = version.footprint;
  return Object{{"size", encode(version.size)},
                {"fits", fits},
                {"breaches", encode(version.breaches)},
                {"regions", encode(footprint.regions)},
                {"local_memory_bytes", version.localBytes},
                {"local_variables", encode(footprint.localVariables)},
                {"private_bytes", footprint.peak.bytes},
                {"private_peak", Object{{"at", encode(footprint.peak.line)},
                                        {"calls", encode(footprint.peak.calls)},
                                        {"variables", encode(footprint.peak.variables)}}},
                {"driver", encode(version.driver)},
                {"gpu", encode(version.gpu)},
                {"notes", encode(version.notes)}};
}

Value encode(const KernelReport &kernel, const ReportRequest &request) {
  Array kept;
  for (const SizedVariable &variable : kernel.kept)
    kept.push_back(Object{{"name", encode(variable.name)},
                          {"bytes", variable.bytes * kernel.itemsPerLane},
                          {"bytes_per_item", variable.bytes},
                          {"declared", encode(variable.declaration)}});
  return Object{{"name", encode(kernel.name)},
                {"declared", encode(kernel.line)},
                {"logical_size", encode(kernel.before.size)},
                {"physical_size", encode(kernel.last().size)},
                {"global_size", encode(foldedGlobalSize(kernel, request))},
                {"items_per_work_item", kernel.itemsPerLane},
                {"flags", encode(kernel.flags)},
                {"unsized_arguments", encode(kernel.unsizedArguments)},
                {"before", encode(kernel.before, kernel.fits(kernel.before, request.fold.limits))},
                {"after", kernel.after ? encode(*kernel.after,
                                                kernel.fits(*kernel.after, request.fold.limits))
                                       : nullptr},
                {"kept", std::move(kept)},
                {"diagnostics", encode(kernel.diagnostics)}};
}

} // namespace

std::string reportAsJson(const Report &report, const ReportRequest &request) {
  Array kernels;
  for (const KernelReport &kernel : report.kernels)
    kernels.push_back(encode(kernel, request));
  const Limits &limits = request.fold.limits;
  Object device{{"name", encode(request.deviceName)},
                {"max_work_group_size", limits.groupItems},
                {"max_work_item_sizes", encode(limits.extents)},
                {"local_memory_bytes", limits.localBytes},
                {"constant_memory_bytes", request.constantBytes}};
  return llvm::formatv("{0:2}\n", Value(Object{{"version", reportVersion},
                                               {"device", std::move(device)},
                                               {"kernels", std::move(kernels)}}));
}

} // namespace clfold
