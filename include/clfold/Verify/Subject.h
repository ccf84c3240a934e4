// A kernel, a launch of it and a device: what is verified or tuned.
#pragma once

#include "clfold/Device/Messages.h"
#include "clfold/Fold/Fold.h"
#include "clfold/Verify/Compare.h"

#include <chrono>
#include <set>

namespace clfold {

class WorkerClient;

/// A device, and the worker that drives it.
struct Target {
  std::shared_ptr<WorkerClient> client;
  DeviceInfo info;
};

struct Subject {
  SourceInput source; ///< Decoded.
  /// Folds the launched kernel, and no other, for the device: it has the logical size in
  /// `kernelSizes`, the device's macros, and the lower of the user's and the device's limits.
  FoldOptions fold;
  std::vector<std::string>
      buildWords;            ///< The build options, as the user or a launch file gave them.
  std::string driverOptions; ///< For clBuildProgram, with the source's own folder.
  Signature signature;
  KernelLaunch launch; ///< Logical, and without guard bytes.
  Target device;
  std::chrono::milliseconds timeout{}; ///< For one build or launch.

  Tolerance tolerance;
  std::set<std::string> ignoredArguments; ///< Their contents are not compared.
  std::string referenceDevice;            ///< Where the original must run; empty for anywhere.

  Size logicalSize() const;
  ProgramSource program(std::string text) const { return {std::move(text), driverOptions}; }
};

} // namespace clfold
