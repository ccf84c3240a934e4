// What the layer remembers of the program's own OpenCL objects. Their handles stay the driver's.
#pragma once

#include "Fold.h"
#include "Table.h"
#include "clfold/Support/Record.h"

#include <atomic>
#include <map>
#include <mutex>
#include <span>

namespace clfold::layer {

/// How a program was made for a device.
struct Recipe {
  std::vector<std::string> units; ///< Encoded Records; several after a link.
  std::string linkOptions;
  std::string folder; ///< Where relative includes start; empty if there are none.
  uint64_t builtAt = 0;
  std::vector<std::string> headers; ///< What `findHeaders` saw then.
  /// Kernels that declare more bytes of local memory than this had to be spilled for it to build.
  std::string shrunkTo;
  /// Encoded Records of the kernels that its substitute has without their bodies.
  std::vector<std::string> hollowKernels;
  bool showsSubGroups = false; ///< Its substitute has the macros of --sub-group-size.
  bool isPlaceholder = false;  ///< An object or a library of which the driver has nothing.
  /// An encoded Record of what its substitute does for a driver that builds less than it claims. It
  /// has a `required size` for each kernel that has lost that attribute.
  std::string remedies;

  /// Whether the source, its options or the headers that were found hold one of the words.
  bool mentions(std::span<const char *const> words) const;
};

class KernelHistory;
struct Trial;

/// Tells a program from others, in this run and in later ones.
struct ProgramName {
  std::shared_ptr<const Recipe> recipe; ///< What it was made from; null without source.
  std::string checksum;
  std::string label; ///< For the user.
};

struct KernelFolds {
  std::map<std::string, std::shared_ptr<const Fold>> byRequest; ///< Refusals too.
  /// By the local size of the launch; null where there is none.
  std::map<std::optional<Size>, std::shared_ptr<const Fold>> winners;
  bool refusesAnySize = false;
};

/// What clfold knows of a program on one device.
struct Knowledge {
  std::optional<Record> survey;
  std::optional<std::vector<std::string>> macros; ///< Once the device has been asked for them.
  std::map<std::string, KernelFolds> folds;       ///< By the kernel's name.
};

struct ProgramState {
  std::optional<std::string> text; ///< If it was created from source.

  /// Held while folding, so that threads do not repeat each other's work.
  std::mutex guard;
  std::map<cl_device_id, std::shared_ptr<const Recipe>> recipes;
  std::map<cl_device_id, Knowledge> knowledge;
  ProgramName name;

  std::atomic<unsigned> kernelCount = 0;

  /// See Substitutes.h. The two atomics can be read without `guard`.
  Owned<cl_program> substitute;
  std::unique_ptr<HiddenReference> substituteReference;
  std::atomic<cl_program> substituteHandle = nullptr;
  std::atomic<cl_device_id> substitutedFor = nullptr; ///< Also of a substitute's binary.

  /// Null if there is no source. The caller holds `guard`.
  std::shared_ptr<const Recipe> recipeFor(cl_device_id device) const;
};

/// A kernel object of a fold.
struct FoldInstance {
  Owned<cl_kernel> kernel;
  std::atomic<uint64_t> stamp = 0; ///< It has all that was set up to then.
};

/// What runs in a kernel's place. It gets the arguments at each launch. The kernel itself has them
/// too, since command buffers and vendors' functions launch it without our knowledge.
struct StandIn {
  std::shared_ptr<const Fold> fold;
  cl_device_id device = nullptr;
  LaunchPlan plan;     ///< The fold's, one load nearer.
  FoldInstance shared; ///< For a plain plan.
  /// Hidden arguments differ between launches, so each launch takes one of these for itself. A lock
  /// would not do: the driver may call the program back meanwhile.
  std::vector<std::unique_ptr<FoldInstance>> idle;
};

/// How launches with one demand have run before.
struct Route {
  StandIn *standIn = nullptr; ///< If null, the original runs at a size within `limits`.
  Limits limits;
};

/// A route without a stand-in that needs no more checks.
struct Regrouping {
  Demand demand;
  Limits limits;
};

struct KernelState {
  cl_program programHandle = nullptr;
  std::shared_ptr<ProgramState> program;
  Owned<cl_program> replacedProgram; ///< In the driver, the kernel holds only the substitute.
  std::atomic<StandIn *> current = nullptr;             ///< The plain one that ran last.
  std::atomic<const Regrouping *> regrouping = nullptr; ///< The last one used.
  std::atomic<bool> hasRoutes = false;
  static constexpr unsigned trialBits = 3;
  std::array<std::atomic<Trial *>, 1 << trialBits>
      trials{};                                   ///< The last ones, by their local size.
  std::atomic<KernelHistory *> history = nullptr; ///< On the last device.

  bool mayLackLocalMemory = false;
  /// The kernel itself must not run: an argument is withheld, or it is a spilled copy.
  bool isIncomplete = false;
  bool isHollow = false;              ///< The driver's kernel has no body.
  bool mustFold = false;              ///< Only a fold gives the right results, whatever the launch.
  std::optional<Size> requiredSize;   ///< Only if the driver does not know it.
  uint64_t requiredWidth = 0;         ///< Known only if the user has set a width.
  cl_uint ownArguments = CL_UINT_MAX; ///< Of a spilled or hollow copy, whose others are hidden.
  uint64_t declaredLocalBytes = 0;
  uint64_t leastLocalLimit = UINT64_MAX; ///< Of the program's devices.

  /// For launches that change something here, since launches may be concurrent. OpenCL leaves it to
  /// the program to keep the setting of an argument apart from other uses of that kernel.
  std::mutex guard;
  uint64_t clock = 0;
  KernelArguments arguments;
  std::map<cl_kernel_exec_info, ExecutionInfo> executionInfo;
  /// None is ever removed, since another thread may be launching it.
  std::map<std::pair<const Fold *, cl_device_id>, std::unique_ptr<StandIn>> standIns;
  std::map<Demand, Route> routes;
  std::map<std::pair<Demand, uint64_t>, Regrouping> regroupings; ///< None is ever changed.
  std::map<Demand, bool> needsLockstep;

  bool hasHiddenArguments() const { return ownArguments != CL_UINT_MAX; }
  bool isSpilledCopy() const { return hasHiddenArguments() && !isHollow; }
};

inline bool hides(const KernelState *state, cl_uint index) {
  return state && index >= state->ownArguments;
}

/// These two call the driver's or a vendor's `setter`, and remember what it accepts.
cl_int setPointerWith(KernelArgument::PointerSetter setter, cl_kernel kernel, cl_uint index,
                      const void *pointer);
cl_int setExecutionInfoWith(ExecutionInfo::Setter setter, cl_kernel kernel,
                            cl_kernel_exec_info name, size_t size, const void *value);

/// The name of a function that changes kernels behind our back, once the program has its address.
/// No stand-in can be trusted from then on.
inline std::atomic<const std::string *> unfollowedSetter = nullptr;

/// Each kernel holds a reference to its program, as in the driver.
Table<cl_program, ProgramState> &programs();
Table<cl_kernel, KernelState> &kernels();

} // namespace clfold::layer
