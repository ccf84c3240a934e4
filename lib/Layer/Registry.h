// What the layer remembers of the program's own OpenCL objects. Their handles stay the driver's.
#pragma once

#include "Driver.h"
#include "clfold/Layer/Record.h"

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace clfold::layer {

/// How a program was made for a device.
struct Recipe {
  std::vector<std::string> units; ///< Encoded Records; several after a link.
  std::string linkOptions;
  std::string folder; ///< Where relative includes start; empty if there are none.
  uint64_t builtAt = 0;
};

/// A kernel, folded for one logical size.
struct Fold {
  Owned<cl_program> program; ///< Null if it was refused.
  Size physical;
  std::string refusal;
  bool isTransient = false; ///< The refusal may not hold next time.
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

/// What runs in a kernel's place. It gets the arguments at each launch.
struct StandIn {
  std::shared_ptr<const Fold> fold;
  Owned<cl_kernel> kernel;
  uint64_t stamp = 0; ///< It has all that was set up to then.
};

struct KernelState {
  cl_program programHandle = nullptr;
  std::shared_ptr<ProgramState> program;
  std::atomic<bool> hasStandIns = false;

  std::mutex guard;
  uint64_t clock = 0;
  std::vector<KernelArgument> arguments;
  std::map<cl_kernel_exec_info, KernelArgument> executionInfo;
  std::map<std::pair<cl_device_id, Size>, StandIn> standIns;
};

/// Counts references itself, since a driver's own count includes its internal ones.
template <class Handle, class State> class Table {
public:
  void add(Handle handle, std::shared_ptr<State> state) {
    std::unique_lock lock(guard);
    entries[handle] = {std::move(state), 1};
  }

  std::shared_ptr<State> find(Handle handle) const {
    std::shared_lock lock(guard);
    auto entry = entries.find(handle);
    return entry == entries.end() ? nullptr : entry->second.state;
  }

  void retain(Handle handle) {
    std::unique_lock lock(guard);
    if (auto entry = entries.find(handle); entry != entries.end())
      ++entry->second.references;
  }

  /// Returns the state if that was the last reference. Call it before the driver reuses the handle.
  std::shared_ptr<State> release(Handle handle) {
    std::unique_lock lock(guard);
    auto entry = entries.find(handle);
    if (entry == entries.end() || --entry->second.references)
      return nullptr;
    return std::move(entries.extract(entry).mapped().state);
  }

private:
  struct Entry {
    std::shared_ptr<State> state;
    size_t references = 0;
  };

  mutable std::shared_mutex guard;
  std::unordered_map<Handle, Entry> entries;
};

/// Each kernel holds a reference to its program, as in the driver.
Table<cl_program, ProgramState> &programs();
Table<cl_kernel, KernelState> &kernels();

} // namespace clfold::layer
