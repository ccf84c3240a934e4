#include "clfold/Products/FoldFile.h"

#include "clfold/Fold/PinnedOptions.h"
#include "clfold/Fold/Warnings.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Report/Report.h"

#include "llvm/ADT/STLExtras.h"

#include <filesystem>
#include <iostream>

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;

/// Each limit repeats most of what the first has said.
void addNew(const Diagnostics &more, Diagnostics &diagnostics) {
  for (const Diagnostic &diagnostic : more)
    if (llvm::none_of(diagnostics,
                      [&](const Diagnostic &said) { return said.str() == diagnostic.str(); }))
      diagnostics.push_back(diagnostic);
}

/// Folds one source, with and without what tuning has found for it.
class ProgramFolder {
public:
  ProgramFolder(const FoldSetup &setup, const FoldJob &job, const SourceInput &source,
                std::optional<GpuTarget> gpu)
      : setup(setup), job(job), source(source), gpu(std::move(gpu)) {}

  struct Outcome {
    LimitFolds folds;
    Diagnostics diagnostics;
    bool isRefused = false;
  };

  const Outcome &plain() {
    if (!untuned)
      untuned = foldForEachLimit(setup, {});
    return *untuned;
  }

  /// For devices without winners. Under a limit, a kernel that has no size would not be folded, so
  /// it gets the one that its tuning began with.
  Outcome untunedBeside(const std::vector<TunedDevice> &devices) {
    if (setup.fold.localSize || (job.products.limits.empty() && !setup.fold.limits.limitsSize()))
      return plain();
    FoldSetup sized = setup;
    for (const TunedDevice &device : devices) {
      WinnersInForce chosen = chooseWinners(job.winners, device, source, setup.fold);
      for (const Winner &winner : chosen.winners)
        if (chosen.macros.empty() && chosen.sizes.contains(winner.kernel))
          sized.fold.kernelSizes.try_emplace(winner.kernel,
                                             winner.replaced.value_or(*winner.logical));
    }
    Outcome outcome = foldForEachLimit(sized, {});
    return outcome.isRefused ? plain() : outcome;
  }

  /// The plain fold, if the winners would make it fail. `staysOnDevice` lets it leave out the
  /// workarounds that the device has no need of.
  Outcome tunedFor(const TunedDevice &device, bool staysOnDevice) {
    WinnersInForce chosen = chooseWinners(job.winners, device, source, setup.fold);
    FoldSetup tuned = setup;
    chosen.applyTo(tuned);
    for (const Winner &winner : chosen.winners)
      if (staysOnDevice)
        tuned.fold.traits.absentFaults.insert(winner.absentFaults.begin(),
                                              winner.absentFaults.end());
    Outcome outcome = foldForEachLimit(tuned, chosen.diagnostics, chosen.macros);
    if (!outcome.isRefused || (chosen.macros.empty() && chosen.sizes.empty()) || plain().isRefused)
      return outcome;
    auto error = std::ranges::find(outcome.diagnostics, Severity::Error, &Diagnostic::severity);
    // A host may have been changed to match those sizes and macros.
    chosen.diagnostics.push_back(
        {Severity::Warning,
         "the winners for " + device.str() +
             " are not used, nor are their local sizes and macros, with which " + error->message,
         source.name});
    return foldForEachLimit(setup, chosen.diagnostics);
  }

private:
  Outcome foldForEachLimit(const FoldSetup &own, Diagnostics said,
                           const std::vector<MacroOption> &tunedMacros = {}) const {
    const std::vector<uint64_t> &limits = job.products.limits;
    Outcome outcome{{{}, own.fold, own.buildWords, tunedMacros}};
    std::vector<std::string> pinned = job.pinnedMacros;
    for (const MacroOption &macro : tunedMacros)
      if (!llvm::is_contained(pinned, macro.name))
        pinned.push_back(macro.name);
    std::vector<FoldResult> &results = outcome.folds.results;
    FoldOptions options = own.fold;
    said.insert(said.begin(), job.usageWarnings.begin(), job.usageWarnings.end());
    do {
      if (!limits.empty())
        options.limits.groupItems =
            std::min(limits[results.size()], options.limits.groupItems.value_or(UINT64_MAX));
      FoldResult &result = results.emplace_back(fold(source, options));
      if (result.output)
        result.output = pinOptions(*result.output, options.build, pinned);
      std::cerr << result.trace;
      if (gpu && result.output)
        llvm::append_range(result.diagnostics, warnOfSpills(source, options, result, *gpu));
      if (results.size() == 1)
        result.diagnostics.insert(result.diagnostics.begin(), said.begin(), said.end());
      treatWarnings(result, options);
      outcome.isRefused = !result.output;
      if (results.size() == 1 || outcome.isRefused)
        llvm::append_range(outcome.diagnostics, result.diagnostics);
      else
        addNew(result.diagnostics, outcome.diagnostics);
    } while (!outcome.isRefused && results.size() < limits.size());
    return outcome;
  }

  const FoldSetup &setup;
  const FoldJob &job;
  const SourceInput &source;
  std::optional<GpuTarget> gpu;
  std::optional<Outcome> untuned;
};

/// No driver calls a device what a built-in profile does.
HostDevice hostDeviceOf(const TunedDevice &device) {
  if (device.profile.empty())
    return {device.name, device.platform};
  const DeviceInfo &known =
      std::ranges::find(builtInProfiles(), device.profile, &Profile::id)->device;
  return {"", known.platform, known.maxWorkGroupSize};
}

/// The folds for any device, and then those for each of `devices`. Empty if one is refused.
std::vector<LimitFolds> foldForEachDevice(ProgramFolder &folder,
                                          const std::vector<TunedDevice> &devices,
                                          Diagnostics &diagnostics) {
  std::vector<ProgramFolder::Outcome> outcomes{folder.untunedBeside(devices)};
  // A source may have no value of its own for a macro that was tuned.
  if (outcomes[0].isRefused)
    outcomes[0] = folder.tunedFor(devices.front(), /*staysOnDevice=*/false);
  for (const TunedDevice &device : devices)
    outcomes.emplace_back(folder.tunedFor(device, !device.platform.empty())).folds.device =
        hostDeviceOf(device);
  std::vector<LimitFolds> all;
  for (ProgramFolder::Outcome &outcome : outcomes) {
    addNew(outcome.diagnostics, diagnostics);
    if (outcome.isRefused)
      return {};
    all.push_back(std::move(outcome.folds));
  }
  return all;
}

bool foldAndWrite(FoldSetup &setup, const FoldJob &job, const std::string &input,
                  Diagnostics &diagnostics) {
  FoldOptions &options = setup.fold;
  const Products &products = job.products;
  SourceInput source = readSource(input);
  if (input == "-" && !job.assumedName.empty())
    source.name = job.assumedName;
  std::set<std::string> filesLookedFor;
  source.filesLookedFor = &filesLookedFor;
  options.hidesWarnings = llvm::is_contained(setup.buildWords, "-w");
  options.pastesHeaders = products.needsHeadersPasted();
  options.launch.followsPlan = products.isHeaderAlone() && !options.physicalSize;
  std::optional<ChosenDevice> chosen = setup.chooseDevice(source);
  std::optional<GpuTarget> gpu = chosen ? chosen->profile.gpuTarget() : std::nullopt;

  ProgramFolder folder(setup, job, source, gpu);
  std::vector<TunedDevice> devices = job.winners.devices();
  bool choosesAtRunTime = !chosen && !devices.empty() && !products.header.empty();
  std::optional<TunedDevice> device = chosen            ? job.winners.findDevice(chosen->profile)
                                      : devices.empty() ? std::nullopt
                                                        : std::optional(devices.front());
  LimitFolds folds;
  if (!choosesAtRunTime || !products.isHeaderAlone()) {
    ProgramFolder::Outcome outcome =
        device ? folder.tunedFor(*device, /*staysOnDevice=*/false) : folder.plain();
    if (!chosen && devices.size() > 1)
      diagnostics.push_back({Severity::Note,
                             "several devices have winners, and this fold takes those for " +
                                 device->str() + "; choose with --device or --profile",
                             job.settingsFile});
    llvm::append_range(diagnostics, outcome.diagnostics);
    if (outcome.isRefused)
      return false;
    folds = std::move(outcome.folds);
  }
  std::vector<LimitFolds> forHeader;
  if (choosesAtRunTime) {
    forHeader = foldForEachDevice(folder, devices, diagnostics);
    if (forHeader.empty())
      return false;
  }

  filesLookedFor.insert({input, setup.profile, job.settingsFile});
  std::vector<std::string> inputs;
  llvm::copy_if(filesLookedFor, std::back_inserter(inputs), [](const std::string &path) {
    std::error_code ignored;
    return path != "-" && std::filesystem::is_regular_file(path, ignored);
  });
  return products.write(source, folds, forHeader, inputs);
}

} // namespace

bool foldFile(FoldSetup setup, const FoldJob &job, const std::vector<std::string> &operands) {
  std::string input = operands.empty() && !job.assumedName.empty() ? "-" : onlyInput(operands);
  job.products.check(input);

  Diagnostics diagnostics;
  bool isDone = false;
  try {
    isDone = foldAndWrite(setup, job, input, diagnostics);
  } catch (const Refusal &refusal) {
    llvm::append_range(diagnostics, refusal.reasons);
  }
  if (job.writesSarif)
    std::cerr << writeSarif(diagnostics);
  else
    report(diagnostics);
  return isDone;
}

} // namespace clfold
