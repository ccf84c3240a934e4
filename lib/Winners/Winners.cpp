#include "clfold/Winners/Winners.h"

#include "clfold/Fold/Shapes.h"
#include "clfold/Frontend/Encoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;

std::vector<MacroOption> macrosOf(const std::vector<Winner> &winners) {
  std::vector<MacroOption> macros;
  for (const Winner &winner : winners)
    for (const MacroOption &macro : winner.macros)
      if (!std::ranges::count(macros, macro.name, &MacroOption::name))
        macros.push_back(macro);
  return macros;
}

Diagnostic sayAt(const Winner &winner, Severity severity, std::string message) {
  return {severity, std::move(message), winner.place.file, winner.place.line, winner.place.column};
}

std::optional<Size> sizeGivenTo(const std::string &kernel, const FoldOptions &options) {
  auto named = options.kernelSizes.find(kernel);
  return named == options.kernelSizes.end() ? options.localSize : named->second;
}

/// One of `macros` to which the source itself gives another value, as it may since it was tuned.
std::optional<MacroOption> findOverridden(const Subject &program,
                                          const std::vector<MacroOption> &macros) {
  std::optional<MacroOption> found;
  runOnLargeStack([&] {
    std::unique_ptr<ParsedUnit> unit = parseAsFolded(program.source, program.fold);
    const Preprocessed &read = unit->tokens().source;
    for (const Directive &directive : read.directives) {
      auto macro = std::ranges::find(macros, directive.text, &MacroOption::name);
      if (directive.kind != Directive::Kind::Define || macro == macros.end())
        continue;
      llvm::StringRef definition = read.textAt(read.macros[directive.subject].definition);
      if (definition.substr(macro->name.size()).trim() != macro->value())
        found = *macro;
    }
  });
  return found;
}

class WinnerChooser {
public:
  WinnerChooser(const Winners &saved, const SourceInput &source, const FoldOptions &options)
      : saved(saved), source(source), options(options) {}

  WinnersInForce choose(const TunedDevice &device) {
    for (const Winner &winner : saved.all)
      if (winner.device == device &&
          (options.kernels.empty() || llvm::is_contained(options.kernels, winner.kernel))) {
        std::erase_if(chosen.winners,
                      [&](const Winner &old) { return old.kernel == winner.kernel; });
        chosen.winners.push_back(winner);
      }
    std::erase_if(chosen.winners,
                  [&](const Winner &each) { return passesOver(each, each.macros); });
    dropClashes();
    // One kernel's macros may change another's size.
    do
      chosen.macros = macrosOf(chosen.winners);
    while (std::erase_if(chosen.winners,
                         [&](const Winner &each) { return passesOver(each, chosen.macros); }));
    for (Winner &winner : chosen.winners) {
      winner.shape = withoutChoicesOf(winner.shape, saved.typedShape);
      if (winner.logical && !findKernel(winner, chosen.macros)->requiredSize &&
          sizeGivenTo(winner.kernel, options) != winner.logical)
        chosen.sizes[winner.kernel] = *winner.logical;
    }
    return std::move(chosen);
  }

private:
  Subject programWith(const std::vector<MacroOption> &macros) const {
    Subject program{{source.name, decodeSource(source.text).value_or("")}, options};
    llvm::append_range(program.fold.build.macros, macros);
    return program;
  }

  /// Null if the source has no such kernel under these macros.
  const Signature *findKernel(const Winner &winner, const std::vector<MacroOption> &macros) {
    auto [entry, isNew] = parsed.try_emplace(llvm::join(
        llvm::map_range(macros, [](const MacroOption &macro) { return macro.argument; }), "\n"));
    if (isNew && decodeSource(source.text)) {
      try {
        entry->second = readKernels(programWith(macros));
      } catch (const Refusal &) {
        isBroken = macros.empty();
      }
    }
    for (const Launchable &kernel : entry->second)
      if (kernel.signature.kernel == winner.kernel)
        return &kernel.signature;
    return nullptr;
  }

  std::string findObstacleInSize(const Winner &winner, const Signature &kernel) const {
    const AnyLaunch &launch = options.launch;
    bool choosesSize = !kernel.requiredSize &&
                       (launch.anyUpTo.contains("") || launch.anyUpTo.contains(winner.kernel) ||
                        launch.moreSizes.contains(winner.kernel));
    if (choosesSize != !winner.logical)
      return choosesSize ? "it was tuned for one local size"
                         : "it was tuned for several local sizes";
    std::optional<Size> given =
        kernel.requiredSize ? kernel.requiredSize : sizeGivenTo(winner.kernel, options);
    if (choosesSize || !given || given == winner.logical ||
        (given == winner.replaced && !kernel.requiredSize &&
         !sizeGivenTo(winner.kernel, saved.typed)))
      return "";
    return "it is for the local size " + winner.logical->str() + ", not " + given->str();
  }

  std::string findObstacle(const Winner &winner, const std::vector<MacroOption> &macros) {
    for (const MacroOption &macro : winner.macros)
      if (const MacroOption *typed = saved.typed.build.findMacro(macro.name);
          typed && (!typed->defines || typed->value() != macro.value()))
        return "it needs -D" + macro.argument + ", and the command line says otherwise";
    // Without these, a physical size that was right may split a warp.
    if (winner.subGroupSize != options.subGroupSize || winner.isLockstep != options.isLockstep)
      return "it was tuned with another --sub-group-size or --lockstep";
    const Signature *kernel = findKernel(winner, macros);
    if (!kernel)
      return "the program has no such kernel";
    if (std::optional<MacroOption> macro = winner.macros.empty()
                                               ? std::nullopt
                                               : findOverridden(programWith(macros), winner.macros))
      return "it needs -D" + macro->argument + ", and the source defines that macro otherwise";
    return findObstacleInSize(winner, *kernel);
  }

  bool passesOver(const Winner &winner, const std::vector<MacroOption> &macros) {
    std::string obstacle = findObstacle(winner, macros);
    if (!obstacle.empty() && !isBroken)
      chosen.diagnostics.push_back(
          sayAt(winner, Severity::Note,
                "the winner for '" + winner.kernel + "' is not used: " + obstacle));
    return !obstacle.empty();
  }

  /// Neither kernel has been checked with the other's value, so the source keeps its own.
  void dropClashes() {
    std::set<std::string> clashing;
    for (auto [index, one] : llvm::enumerate(chosen.winners))
      for (const Winner &other : llvm::drop_begin(chosen.winners, index + 1))
        if (std::optional<Diagnostic> clash = findClash(one, other)) {
          chosen.diagnostics.push_back(*clash);
          clashing.insert({one.kernel, other.kernel});
        }
    std::erase_if(chosen.winners,
                  [&](const Winner &each) { return clashing.contains(each.kernel); });
  }

  const Winners &saved;
  const SourceInput &source;
  const FoldOptions &options;
  std::map<std::string, std::vector<Launchable>> parsed; ///< By the macros that were added.
  bool isBroken = false; ///< The fold will say what is wrong with the source.
  WinnersInForce chosen;
};

} // namespace

std::vector<TunedDevice> Winners::devices() const {
  std::vector<TunedDevice> found;
  for (const Winner &winner : all)
    if (!llvm::is_contained(found, winner.device))
      found.push_back(winner.device);
  return found;
}

std::optional<TunedDevice> Winners::findDevice(const Profile &profile) const {
  TunedDevice exact = tunedDeviceOf(profile);
  for (const TunedDevice &wanted : {exact, TunedDevice{exact.name, "", exact.profile}})
    if (llvm::is_contained(devices(), wanted))
      return wanted;
  return std::nullopt;
}

TunedDevice tunedDeviceOf(const Profile &profile) {
  if (!profile.id.empty() && std::ranges::count(builtInProfiles(), profile.id, &Profile::id))
    return {.profile = profile.id};
  return {llvm::StringRef(profile.device.name).trim().str(),
          llvm::StringRef(profile.device.platform).trim().str()};
}

void WinnersInForce::applyTo(FoldSetup &setup) const {
  for (const Winner &winner : winners)
    setup.fold.tunedShapes[winner.kernel] = winner.shape;
  for (const auto &[kernel, size] : sizes)
    setup.fold.kernelSizes[kernel] = size;
  for (const MacroOption &macro : macros) {
    setup.fold.build.macros.push_back(macro);
    setup.buildWords.push_back("-D" + macro.argument);
  }
}

WinnersInForce chooseWinners(const Winners &winners, const TunedDevice &device,
                             const SourceInput &source, const FoldOptions &options) {
  return WinnerChooser(winners, source, options).choose(device);
}

std::optional<Diagnostic> findClash(const Winner &one, const Winner &other) {
  for (const MacroOption &mine : one.macros)
    for (const MacroOption &theirs : other.macros)
      if (mine.name == theirs.name && mine.value() != theirs.value())
        return sayAt(
            other, Severity::Warning,
            llvm::join_items("", "the winner for '", one.kernel, "' needs -D", mine.argument,
                             " and that for '", other.kernel, "' needs -D", theirs.argument,
                             ", so a fold of both uses neither; fold each with --kernel, or tune '",
                             other.kernel, "' again with --param ", mine.argument));
  return std::nullopt;
}

} // namespace clfold
