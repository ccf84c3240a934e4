// What the layer remembers of the program's own OpenCL objects. Their handles stay the driver's.
#pragma once

#include "Contexts.h"
#include "Table.h"
#include "clfold/Geometry/LaunchPlan.h"
#include "clfold/Support/Record.h"

#include <atomic>
#include <map>
#include <mutex>

namespace clfold::layer {

/// How a program was made for a device.
struct Recipe {
  std::vector<std::string> units; ///< Encoded Records; several after a link.
  std::string linkOptions;
  std::string folder; ///< Where relative includes start; empty if there are none.
  uint64_t builtAt = 0;
  std::vector<std::string> headers; ///< What `findHeaders` saw then.
};

/// A kernel, folded for one logical size.
struct Fold {
  Owned<cl_program> program; ///< Null if it was refused.
  Size physical;
  std::string refusal;
  bool isTransient = false; ///< The refusal may not hold next time.
  std::unique_ptr<HiddenReference> reference;
};

/// What clfold knows of a program on one device.
struct Knowledge {
  std::optional<Record> survey;
  std::optional<std::vector<std::string>> macros; ///< Once the device has been asked for them.
  std::map<std::pair<std::string, Size>, std::shared_ptr<const Fold>> folds;
};

struct ProgramState {
  std::optional<std::string> text; ///< If it was created from source.

  /// Held while folding, so that threads do not repeat each other's work.
  std::mutex guard;
  std::map<cl_device_id, std::shared_ptr<const Recipe>> recipes;
  std::map<cl_device_id, Knowledge> knowledge;

  /// Null if there is no source. The caller holds `guard`.
  std::shared_ptr<const Recipe> recipeFor(cl_device_id device) const;
};

struct KernelArgument {
  using PointerSetter = cl_int(CL_API_CALL *)(cl_kernel, cl_uint, const void *);

  uint64_t stamp = 0; ///< When it was last set; zero for never.
  size_t size = 0;
  bool isNull = false;
  std::string bytes;
  PointerSetter setPointer = nullptr; ///< For shared virtual memory; `pointer` is then the value.
  const void *pointer = nullptr;
};

struct ExecutionInfo : KernelArgument {
  using Setter = cl_int(CL_API_CALL *)(cl_kernel, cl_kernel_exec_info, size_t, const void *);

  Setter set = nullptr;
};

/// What runs in a kernel's place. It gets the arguments at each launch. The kernel itself always
/// has them too, since command buffers and vendors' functions launch it without our knowledge.
struct StandIn {
  std::shared_ptr<const Fold> fold;
  Owned<cl_kernel> kernel;
  cl_device_id device = nullptr;
  LaunchPlan plan;
  std::atomic<uint64_t> stamp = 0; ///< It has all that was set up to then.
};

struct KernelState {
  cl_program programHandle = nullptr;
  std::shared_ptr<ProgramState> program;
  std::atomic<StandIn *> current = nullptr; ///< The one that ran last.

  /// For launches that change something here, since launches may be concurrent. OpenCL leaves it to
  /// the program to keep the setting of an argument apart from other uses of that kernel.
  std::mutex guard;
  uint64_t clock = 0;
  std::vector<KernelArgument> arguments;
  std::map<cl_kernel_exec_info, ExecutionInfo> executionInfo;
  std::map<std::pair<cl_device_id, Size>, std::unique_ptr<StandIn>> standIns;
  /// Replaced in `standIns`, though another thread may still be launching them.
  std::vector<std::unique_ptr<StandIn>> retired;
};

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
