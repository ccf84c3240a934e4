// A kernel, a launch of it and a device: what is verified or tuned.
#pragma once

#include "clfold/Analysis/LaunchHints.h"
#include "clfold/Device/Messages.h"
#include "clfold/Device/WorkerCommand.h"
#include "clfold/Fold/Fold.h"
#include "clfold/Target/Profile.h"
#include "clfold/Verify/Compare.h"

#include <atomic>
#include <chrono>
#include <set>

namespace clfold {

class Simulator;
class WorkerClient;

/// A device, and the worker that drives it.
struct TargetDevice {
  std::shared_ptr<WorkerClient> client;
  DeviceInfo info;
};

/// Starts a worker and asks for its device. Throws LaunchError.
TargetDevice openTarget(WorkerCommand command, const std::atomic<bool> *interrupted = nullptr);

std::shared_ptr<Simulator> makeSimulator();

/// A program, and how to launch the subject's kernel in it.
struct PlannedProgram {
  ProgramSource source;
  std::optional<LaunchPlan> plan; ///< Absent if that is a plain one.
};

/// What a buffer must hold after the original has run.
struct KnownResult {
  size_t argument = 0;
  Bytes data;
  Tolerance tolerance;
};

struct Subject {
  SourceInput source; ///< Decoded.
  /// Folds the launched kernel, and no other, for the device: it has the logical size in
  /// `kernelSizes`, the device's macros, and the lower of the user's and the device's limits.
  FoldOptions fold;
  std::vector<std::string>
      buildWords;            ///< The build options, as the user or a launch file gave them.
  std::string driverOptions; ///< For clBuildProgram, with the source's own folder.
  std::string prelude;       ///< Directives for the options that no driver would take.
  Signature signature;
  LaunchHints hints;
  KernelLaunch launch; ///< Logical, and without guard bytes.
  TargetDevice device;
  std::chrono::milliseconds timeout{};            ///< For one build or launch.
  const std::atomic<bool> *interrupted = nullptr; ///< As for a WorkerClient.

  Tolerance tolerance;
  std::set<std::string> ignoredArguments; ///< Their contents are not compared.
  std::string referenceDevice;            ///< Where the original must run; empty for anywhere.

  /// Copies of the subject share it, so that Oclgrind builds each program once.
  std::shared_ptr<Simulator> simulator = makeSimulator();

  std::shared_ptr<const std::vector<KnownResult>> knownResults; ///< May be null.

  /// Unless it is the kernel's size in `fold`.
  std::optional<Size> launchedSize;

  Size logicalSize() const;
  /// Whether the user's flags give the kernel several sizes, or any.
  bool choosesSize() const;
  /// Sets the logical size, which becomes the fold's unless that `choosesSize`.
  void launchAt(const Size &size);
  /// Tells a fold that spills how large the launch's local arguments are.
  void sizeLocalArguments();

  /// With the plan that its header comment holds.
  PlannedProgram candidate(const std::string &text) const;
  ProgramSource program(const std::string &text) const { return {prelude + text, driverOptions}; }
};

/// Sets the fold's and the driver's build options from `words`, after `subject.source`.
/// Headers are pasted if the worker `isRemote`, or if no -I could name their folder.
void setBuildOptions(Subject &subject, std::span<const std::string> words, bool isRemote);

/// Adds a -D to the build options, of a macro that they do not name yet.
void defineMacro(Subject &subject, const std::string &name, const std::string &value);

/// Lowers the limits to the device's, and sets its macros and traits. The build options come first.
void fitToDevice(FoldOptions &fold, const Profile &profile);

/// Asks the driver for its vendor's macros only if `source` might use one, since that costs a
/// build.
Profile profileOf(const TargetDevice &target, const SourceInput &source, const BuildOptions &build);

/// Folds for the profile, and makes the subject's driver take the branches that it would take.
/// The fold runs on that driver, so it works round the faults of both.
void standInFor(Subject &subject, const Profile &profile);

/// Options under which `fold` reads a source as under `options`, but changes no kernel.
FoldOptions onlyReading(const FoldOptions &options);

/// The source as `fold` sees it. Throws a Refusal.
std::unique_ptr<ParsedUnit> parseAsFolded(const SourceInput &source, const FoldOptions &options);

/// The text of `input`, with the headers that the subject's driver cannot read. Nothing else
/// changes, unless `counts` says so. Throws a Refusal.
std::string standaloneText(const Subject &subject, const SourceInput &input,
                           PopcountForm counts = PopcountForm::AsWritten);

struct Launchable {
  Signature signature;
  LaunchHints hints;
};

/// The kernels of the subject's source, as its device sees them. Throws a Refusal.
std::vector<Launchable> readKernels(const Subject &subject);

/// The device's name and platform, for reports.
std::string describe(const DeviceInfo &device);

} // namespace clfold
