// One launch of one kernel, with all of its data in memory.
#pragma once

#include "clfold/Geometry/IndexSpace.h"
#include "clfold/Launch/Image.h"

namespace clfold {

/// The part of a buffer's data that a kernel's pointer refers to. Anything less than the whole
/// becomes a sub-buffer, so `offset` must be a multiple of the device's `subBufferAlignment`.
struct Window {
  uint64_t offset = 0;
  uint64_t bytes = 0; ///< Zero: up to the end.

  auto operator<=>(const Window &) const = default;
};

struct Argument {
  enum class Kind {
    Value,  ///< A scalar, vector or struct.
    Buffer, ///< For a `__global` or `__constant` pointer.
    Local,
    Image,
    Sampler,
    Null, ///< A null `__global` or `__constant` pointer.
    Alias ///< The memory of another argument, which is a Buffer or an Image.
  };

  Kind kind = Kind::Value;
  std::string name;        ///< Optional. If given, it must be the kernel parameter's name.
  Bytes data;              ///< A value, or what a buffer or an image holds before the launch.
  uint64_t localBytes = 0; ///< The size of a `__local` argument.
  /// Of a value, or of the elements of memory. Structs have none. Workers never see it.
  std::optional<ElementType> type;
  /// Of a Buffer, in its own data; of an Alias, in its target's data. By default a Buffer has all
  /// of its data, and an Alias has exactly what its target has.
  std::optional<Window> window;
  size_t target = 0; ///< The index of the argument that an Alias refers to.
  Image image;
  Sampler sampler;

  bool operator==(const Argument &) const = default;

  /// Whether all of `data` comes back after a launch, in `LaunchResponse::buffers`.
  bool ownsMemory() const { return kind == Kind::Buffer || kind == Kind::Image; }
};

/// Throws LaunchError for an alias without a target, a window beyond its data, or an image whose
/// data do not match its size.
void checkArguments(const std::vector<Argument> &arguments);

/// Puts `guard` in front of a Buffer's data, and moves its window and those of its aliases to
/// match. The guard's size must be a multiple of the device's `subBufferAlignment`.
void prependGuard(std::vector<Argument> &arguments, size_t index, const Bytes &guard);

struct KernelLaunch {
  std::string kernel;
  Geometry geometry; ///< Logical: what the original kernel is launched with.
  std::vector<Argument> arguments;

  bool operator==(const KernelLaunch &) const = default;
};

} // namespace clfold
