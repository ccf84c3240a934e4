#include "clfold/Analysis/Builtins.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace clfold {
namespace {

using llvm::StringRef;

bool startsWithAny(StringRef name, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

/// Compiler built-ins for particular GPUs that are plain arithmetic or reach the lanes.
bool isLaneIntrinsic(StringRef name) {
  static const llvm::Regex pattern(
      "workitem|workgroup|grid_size|dispatch|barrier|bar_|sreg|syncthreads|lane|permute|swizzle|"
      "dpp|mbcnt|ballot|shfl|vote|wave|mfma|wmma|exec|local_id|local_size|global_id|global_size");
  return name.starts_with("__") && pattern.match(name);
}

} // namespace

Builtin classifyBuiltin(std::string_view name) {
  Builtin known = llvm::StringSwitch<Builtin>(name)
                      .Case("barrier", Builtin::Barrier)
                      .Case("work_group_barrier", Builtin::Barrier)
                      .Case("async_work_group_copy", Builtin::AsyncCopy)
                      .Case("async_work_group_strided_copy", Builtin::AsyncCopy)
                      .Case("wait_group_events", Builtin::WaitForCopies)
                      .Case("work_group_all", Builtin::Collective)
                      .Case("work_group_any", Builtin::Collective)
                      .Case("work_group_broadcast", Builtin::Collective)
                      .Case("get_local_id", Builtin::LocalId)
                      .Case("get_global_id", Builtin::GlobalId)
                      .Case("get_local_size", Builtin::LocalSize)
                      .Case("get_enqueued_local_size", Builtin::LocalSize)
                      .Case("get_global_size", Builtin::GlobalSize)
                      .Case("get_local_linear_id", Builtin::LocalLinearId)
                      .Case("get_global_linear_id", Builtin::GlobalLinearId)
                      .Case("get_sub_group_id", Builtin::SubGroupId)
                      .Case("get_num_sub_groups", Builtin::SubGroupCount)
                      .Case("get_enqueued_num_sub_groups", Builtin::SubGroupCount)
                      .Case("get_max_sub_group_size", Builtin::MaxSubGroupSize)
                      .Default(Builtin::Other);
  if (known != Builtin::Other)
    return known;
  if (startsWithAny(name, {"work_group_reduce_", "work_group_scan_"}))
    return Builtin::Collective;
  if (startsWithAny(name, {"work_group_", "async_work_group_", "intel_work_group_"}) ||
      name == "enqueue_kernel" || isLaneIntrinsic(name))
    return Builtin::Unsupported;
  if (startsWithAny(name, {"sub_group_", "get_sub_group_", "intel_sub_group_"}))
    return Builtin::SubGroupOperation;
  return Builtin::Other;
}

bool isAtomicBuiltin(std::string_view name) { return startsWithAny(name, {"atomic_", "atom_"}); }

std::optional<Effects> effectsOfBuiltin(std::string_view name) {
  switch (classifyBuiltin(name)) {
  case Builtin::Barrier:
  case Builtin::AsyncCopy:
  case Builtin::WaitForCopies:
  case Builtin::Collective:
  case Builtin::Unsupported: return Effect::Barrier;
  case Builtin::LocalId:
  case Builtin::GlobalId:
  case Builtin::LocalLinearId:
  case Builtin::GlobalLinearId: return Effect::AsksIds | Effect::Varies;
  case Builtin::LocalSize:
  case Builtin::GlobalSize: return Effect::AsksIds;
  case Builtin::SubGroupId: return Effect::AsksIds | Effect::SubGroup | Effect::Varies;
  case Builtin::SubGroupCount:
  case Builtin::MaxSubGroupSize: return Effect::AsksIds | Effect::SubGroup;
  case Builtin::SubGroupOperation:
    return Effect::SubGroup | Effect::Varies | Effect::WritesMemory | Effect::Ordered;
  case Builtin::Other: break;
  }
  if (startsWithAny(name, {"vload", "read_image"}))
    return Effect::ReadsMemory;
  if (startsWithAny(name, {"vstore", "write_image"}) || name == "printf" || name == "prefetch")
    return Effect::ReadsMemory | Effect::WritesMemory | Effect::Varies;
  if (isAtomicBuiltin(name) || name.ends_with("mem_fence"))
    return Effect::ReadsMemory | Effect::WritesMemory | Effect::Varies | Effect::Ordered;
  return std::nullopt;
}

bool isVendorBuiltin(std::string_view name) {
  return startsWithAny(name, {"amd_", "arm_", "qcom_", "intel_", "__builtin_", "__nv_", "__ocml_"});
}

bool assemblyUsesLanes(std::string_view text) {
  static const llvm::Regex pattern(
      "%n?tid|%lane|%n?warpid|bar\\.|barrier|shfl|vote\\.|match\\.|redux\\.|activemask|mma\\.|"
      "ldmatrix|permute|swizzle|_dpp|lane_|permlane|mbcnt|mfma|quad_perm|row_(sh|ro|bc|mi)|exec");
  return pattern.match(text);
}

} // namespace clfold
