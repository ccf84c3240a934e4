// What the layer remembers of the program's own OpenCL objects. Their handles stay the driver's.
#pragma once

#include "Contexts.h"
#include "Table.h"
#include "clfold/Layer/Record.h"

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
  bool isDeferred = false; ///< Only a stand-in has this value yet.
  std::string bytes;
  PointerSetter setPointer = nullptr; ///< For shared virtual memory; `pointer` is then the value.
  const void *pointer = nullptr;
};

/// What runs in a kernel's place. It gets the arguments at each launch.
struct StandIn {
  std::shared_ptr<const Fold> fold;
  Owned<cl_kernel> kernel;
  cl_device_id device = nullptr;
  Size logical;
  std::atomic<uint64_t> stamp = 0; ///< It has all that was set up to then.
};

struct KernelState {
  cl_program programHandle = nullptr;
  std::shared_ptr<ProgramState> program;
  /// The one that ran last. Arguments go straight to it, which spares setting them twice.
  std::atomic<StandIn *> current = nullptr;
  std::atomic<bool> hasDeferred = false;

  /// For launches that change something here, since launches may be concurrent. OpenCL leaves it to
  /// the program to keep the setting of an argument apart from other uses of that kernel.
  std::mutex guard;
  uint64_t clock = 0;
  std::vector<KernelArgument> arguments;
  std::map<cl_kernel_exec_info, KernelArgument> executionInfo;
  std::map<std::pair<cl_device_id, Size>, std::unique_ptr<StandIn>> standIns;
  /// Replaced in `standIns`, though another thread may still be launching them.
  std::vector<std::unique_ptr<StandIn>> retired;

  /// Gives the kernel itself the arguments that only a stand-in has, before the driver launches it.
  cl_int passDeferredArguments(cl_kernel kernel) {
    return hasDeferred.load(std::memory_order_acquire) ? passEachDeferred(kernel) : CL_SUCCESS;
  }

private:
  cl_int passEachDeferred(cl_kernel kernel);
};

/// Each kernel holds a reference to its program, as in the driver.
Table<cl_program, ProgramState> &programs();
Table<cl_kernel, KernelState> &kernels();

} // namespace clfold::layer
