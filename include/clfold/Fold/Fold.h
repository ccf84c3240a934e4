// From source text to folded source text. Files and exit codes belong to the caller.
#pragma once

#include "clfold/Frontend/BuildOptions.h"
#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Frontend/SourceInput.h"
#include "clfold/Geometry/LaunchPlan.h"
#include "clfold/Geometry/SubGroups.h"
#include "clfold/Popcount/PopcountForm.h"
#include "clfold/Target/Traits.h"

#include <map>

namespace clfold {

inline constexpr uint64_t defaultAnyUpTo = 1024;

/// What the output serves beyond one local size that divides the global size. Most of these add
/// hidden arguments, so hosts must follow `FoldedKernel::plan`.
struct AnyLaunch {
  /// By kernel name: sizes beside the one in `FoldOptions::kernelSizes`.
  std::map<std::string, std::vector<Size>> moreSizes;
  /// The most items of a size that is chosen at run time. The empty name is for all other kernels.
  std::map<std::string, uint64_t> anyUpTo;
  bool isNonUniform = false;
  uint64_t maxGroups = 0;         ///< 0 for no limit.
  bool spillsLocalMemory = false; ///< What does not fit `Limits::localBytes`.
  /// How large the local arguments are, by parameter name: in elements, or in bytes.
  std::map<std::string, uint64_t> argumentElements;
  std::map<std::string, uint64_t> argumentBytes;
  /// The host follows the plan. So a kernel that cannot tell how it is grouped is left as it is,
  /// even if it has been given a size.
  bool followsPlan = false;
};

/// What one kernel has in place of the fields of these names in FoldOptions.
struct ShapeChoices {
  std::optional<Size> physicalSize;
  std::optional<Layout> layout;
  std::optional<uint64_t> unroll;
  std::optional<bool> jam;
  std::optional<PopcountForm> popcount;
  std::optional<bool> optimises;
  std::optional<Traits> target; ///< Only its hardware counts; the driver stays the same.
};

struct FoldOptions {
  BuildOptions build;
  /// What a device predefines (-D) or lacks (-U). Those that the program mentions count as options
  /// in front of `build`'s.
  std::vector<MacroOption> deviceMacros;
  Limits limits;
  std::optional<Size> localSize;           ///< For kernels that have no other.
  std::map<std::string, Size> kernelSizes; ///< By kernel name.
  std::vector<std::string> kernels;        ///< If any are named, only those are touched.

  std::optional<Size> physicalSize;
  Layout layout = Layout::Strided;
  std::optional<uint64_t> unroll; ///< Item loops of up to this many trips are unrolled.
  std::optional<bool> jam;
  PopcountForm popcount = PopcountForm::Builtin;
  bool pastesHeaders = false; ///< The output then includes no file that this parse read.
  bool addsLineDirectives = false;
  bool remarks = false;
  bool tracesPasses = false;
  std::string kernelSuffix;       ///< Ends the name of each kernel that has a logical size.
  bool warningsAreErrors = false; ///< Wins over `hidesWarnings`.
  bool hidesWarnings = false;
  Traits traits;
  /// No other unit will be linked with the output, so a dead helper goes even if it is not static.
  bool isWholeProgram = false;
  bool optimises = true; ///< Else the fold is the plain one, with no pass over its loop nest.
  AnyLaunch launch;
  /// The width of the sub-groups of each kernel that requires no other. The source is then read as
  /// for a device with all of `subGroupExtensions`, and the output needs none of them.
  std::optional<uint64_t> subGroupSize;
  bool isLockstep = false; ///< A sub-group runs each statement as a whole, loads before stores.
  /// Kernels that `kernels` does not name leave the output if they call sub-group functions.
  bool dropsOtherSubGroupKernels = false;
  std::map<std::string, ShapeChoices> kernelShapes; ///< By kernel name.
  /// These yield to `kernelShapes`, and one whose physical size is over `limits` is passed over.
  std::map<std::string, ShapeChoices> tunedShapes;
};

/// A variable of which a lane keeps one copy for each of its items.
struct KeptVariable {
  std::string name;
  uint64_t bytes = 0; ///< Of one copy.
  Diagnostic place;   ///< Without a line if clfold added the variable.
};

/// A local variable or argument that has moved to the scratch.
struct SpilledVariable {
  std::string name;
  uint64_t bytes = 0; ///< 0 for an argument of unknown size.
  bool isArgument = false;
};

struct FoldedKernel {
  std::string name;
  Mapping mapping; ///< Of its first size.
  uint64_t addedLocalBytes = 0;
  std::vector<KeptVariable> kept;
  Diagnostic place;              ///< Of its name, for a message about it.
  std::string originalName;      ///< Empty unless a suffix has changed `name`.
  bool lacksWorkarounds = false; ///< Its traits left out some that PoCL would need for it.
  /// How to launch it, unless that is the plain plan of `mapping`.
  std::optional<LaunchPlan> otherPlan;
  std::vector<SpilledVariable> spilled;
  uint64_t subGroupWidth = 0; ///< That which the output makes sure of, or 0.
  SubGroupHome subGroupHome = SubGroupHome::Device;
  bool needsWidth = false; ///< It calls sub-group functions, or lockstep has given it a barrier.

  LaunchPlan plan() const { return otherPlan.value_or(LaunchPlan::of(mapping)); }
};

struct FoldResult {
  std::optional<std::string> output; ///< Absent if the input was refused.
  std::vector<FoldedKernel> kernels;
  bool mapsCounts = false;
  std::vector<std::string> deviceOptions; ///< The -D and -U flags that stand for `deviceMacros`.
  Diagnostics diagnostics;
  std::string trace; ///< Each kernel after each pass, if that was asked for.
  /// Kernels that have a plan but no physical size. Their `mapping` has the size that they were
  /// given, if any.
  std::vector<FoldedKernel> unfolded;
  /// The built-ins that the device lacks, and that helpers in the output stand in for. Sorted.
  std::vector<std::string> suppliedBuiltins;
};

/// `input.text` holds the bytes of the file: an encoding that extends ASCII, or UTF-16 with a byte
/// order mark.
FoldResult fold(const SourceInput &input, const FoldOptions &options);

} // namespace clfold
