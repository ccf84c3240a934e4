#include "Saving.h"

#include "clfold/Frontend/Files.h"
#include "clfold/Settings/SettingsFile.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Target/TargetName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <iostream>

namespace clfold {
namespace {

using Options = std::vector<std::vector<std::string>>;

void addShape(const TunedKernel &kernel, Options &options) {
  const Variant &winner = kernel.winner();
  options.push_back({"--physical-size", winner.physical.str(",")});
  for (const std::string &word : winner.shapeFlags())
    (word.starts_with("--") ? options.emplace_back() : options.back()).push_back(word);
  // A default that the user asked for may stand against a setting of the file.
  if (kernel.fixed.layout == Layout::Strided)
    options.push_back({"--layout", "strided"});
  if (kernel.fixed.optimises.value_or(false))
    options.push_back({"--optimize"});
  if (kernel.fixed.popcount == PopcountForm::Builtin)
    options.push_back({"--popcount-form", "builtin"});
}

Options optionsOf(const TunedKernel &kernel, const LaunchOptions &launch) {
  const Subject &subject = kernel.winnerSubject();
  const Variant &winner = kernel.winner();
  Options options;
  if (!subject.choosesSize())
    options.push_back({"--local-size", winner.logical.str(",")});
  if (const Size &before = kernel.tuning.baseline.logical;
      before != winner.logical && !subject.signature.requiredSize)
    options.push_back({std::string(replacedSizeOption), before.str(",")});
  addShape(kernel, options);
  if (subject.fold.subGroupSize)
    options.push_back({"--sub-group-size", std::to_string(*subject.fold.subGroupSize)});
  if (subject.fold.isLockstep)
    options.push_back({"--lockstep"});
  Traits traits = kernel.traits.value_or(subject.fold.traits);
  if (launch.target || nameTarget(traits) != nameTarget({}))
    options.push_back({"--target", nameTarget(launch.target.value_or(traits))});
  if (!traits.absentFaults.empty())
    options.push_back({"--absent-faults", listFaults(traits.absentFaults)});
  for (const std::string &name : kernel.pinnedMacros())
    options.push_back({"-D" + subject.fold.build.findMacro(name)->argument});
  return options;
}

/// A macro holds for the whole source.
void warnOfMacros(const TunedKernel &kernel, const TunedDevice &device, const Winners &earlier) {
  const Subject &subject = kernel.winnerSubject();
  std::vector<MacroOption> macros;
  for (const std::string &name : kernel.pinnedMacros())
    macros.push_back(*subject.fold.build.findMacro(name));
  if (!macros.empty() && readKernels(subject).size() > 1)
    report({{Diagnostic::Severity::Note,
             "later folds define the winner's macros for all kernels of the source, and only '" +
                 kernel.name() + "' was validated with them"}});
  for (const Winner &other : earlier.all)
    if (other.device == device && other.kernel != kernel.name())
      if (std::optional<Diagnostic> clash =
              findClash(other, {.kernel = kernel.name(), .macros = macros}))
        report({*clash});
}

/// No fold can tell that its host still computes the sizes for other values.
void warnOfLaunch(const TunedKernel &kernel) {
  std::vector<std::string> values;
  for (const std::string &name : kernel.macrosOfLaunch())
    values.push_back(kernel.winnerSubject().fold.build.findMacro(name)->argument);
  if (!values.empty())
    report({{Diagnostic::Severity::Warning,
             "later folds of '" + kernel.name() + "' need the sizes and arguments for " +
                 llvm::join(values, ", ") +
                 ", and may give wrong results with others; change the host, which gets each "
                 "device's values from NAME_macros in a --header"}});
}

} // namespace

std::string chooseSettingsFile(const std::string &source, const TuneOptions &options) {
  if (source == "-")
    throw UsageError("--save keeps winners under the name of their source, so it needs a file");
  // A new file must not hide one that later folds would have read.
  std::string path = options.settingsFile.empty() ? findSettingsFile(source) : options.settingsFile;
  if (path.empty())
    path = std::filesystem::path(source).replace_filename(".clfold");
  checkNothingIsReplaced({options.output, options.results, options.report}, {path});
  checkWritable(path);
  return path;
}

void saveWinnersOf(std::span<const TunedKernel *const> kernels, const LaunchOptions &launch,
                   const std::string &source, const TuneOptions &options) {
  TunedDevice device =
      tunedDeviceOf(launch.profile.empty() ? Profile{"", kernels.front()->subject.device.info}
                                           : loadProfile(launch.profile, launch.device));
  std::vector<SavedWinner> winners;
  for (const TunedKernel *kernel : kernels) {
    winners.push_back({"", kernel->name(), device, optionsOf(*kernel, launch)});
    warnOfMacros(*kernel, device, options.earlierWinners);
    warnOfLaunch(*kernel);
  }
  std::string path = chooseSettingsFile(source, options);
  bool isNew = !std::filesystem::exists(path);
  saveWinners(path, source, std::move(winners), options.keys);
  std::cerr << "Saved in " << path << ", for " << device.str()
            << (isNew ? ". No depfile lists this new file yet, so make your build fold again.\n"
                      : ".\n");
}

} // namespace clfold
