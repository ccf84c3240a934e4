#include "Rebuild.h"

#include "clfold/Settings/SettingsFile.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Target/TargetName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <iostream>

namespace clfold {
namespace {

using Words = std::vector<std::string>;

Words sizeFlags(const Subject &subject, const Variant &variant) {
  if (subject.signature.requiredSize)
    return {};
  if (!subject.choosesSize())
    return {"--local-size", variant.logical.str(",")};
  const FoldOptions &fold = subject.fold;
  const std::string &kernel = subject.launch.kernel;
  Words flags;
  auto add = [&](const std::string &name, const std::string &size) {
    flags.insert(flags.end(), {"--local-size", name.empty() ? size : name + "=" + size});
  };
  if (fold.localSize)
    add("", fold.localSize->str(","));
  if (fold.kernelSizes.contains(kernel))
    add(kernel, fold.kernelSizes.at(kernel).str(","));
  if (fold.launch.moreSizes.contains(kernel))
    for (const Size &size : fold.launch.moreSizes.at(kernel))
      add(kernel, size.str(","));
  for (const auto &[name, most] : fold.launch.anyUpTo)
    if (name.empty() || name == kernel)
      add(name, "any:" + std::to_string(most));
  return flags;
}

Words launchFlags(const Subject &subject) {
  const AnyLaunch &launch = subject.fold.launch;
  Words flags;
  if (subject.fold.subGroupSize)
    flags.insert(flags.end(), {"--sub-group-size", std::to_string(*subject.fold.subGroupSize)});
  if (subject.fold.isLockstep)
    flags.emplace_back("--lockstep");
  if (launch.isNonUniform)
    flags.emplace_back("--non-uniform");
  if (launch.maxGroups)
    flags.insert(flags.end(), {"--max-groups", std::to_string(launch.maxGroups)});
  if (std::optional<uint64_t> limit = subject.fold.limits.localBytes;
      limit && launch.spillsLocalMemory)
    flags.insert(flags.end(),
                 {"--spill-local-memory", "--max-local-memory", std::to_string(*limit)});
  return flags;
}

Words argumentFlags(const Subject &subject) {
  const AnyLaunch &launch = subject.fold.launch;
  Words flags;
  for (const Parameter &parameter : subject.signature.parameters)
    if (auto bytes = launch.argumentBytes.find(parameter.name); bytes != launch.argumentBytes.end())
      flags.insert(
          flags.end(),
          {"--arg", parameter.name + "=local:" +
                        std::to_string(llvm::divideCeil(bytes->second, parameter.type.bytes))});
  return flags;
}

Words traitFlags(const Traits &traits) {
  Words flags;
  if (nameTarget(traits) != nameTarget({}))
    flags.insert(flags.end(), {"--target", nameTarget(traits)});
  if (const std::set<DriverFault> &absent = traits.absentFaults; !absent.empty())
    flags.insert(flags.end(),
                 {"--absent-faults", absent == allDriverFaults() ? "all" : listFaults(absent)});
  return flags;
}

Words deviceFlags(const LaunchOptions &launch, const Subject &subject) {
  Words flags;
  if (!launch.profile.empty())
    flags = {"--profile", launch.profile};
  else if (!launch.worker.empty())
    flags = {"--worker", launch.worker};
  if (launch.profile.empty() || !launch.device.empty())
    flags.insert(flags.end(),
                 {"--device", launch.device.empty() ? subject.device.info.name : launch.device});
  if (launch.target)
    flags.insert(flags.end(), {"--target", nameTarget(*launch.target)});
  return flags;
}

/// `flags` as they are written for one kernel among several.
Words naming(const std::string &kernel, Words flags) {
  for (auto flag = flags.begin(); flag != flags.end(); ++flag)
    if (flag + 1 == flags.end() || flag[1].starts_with("--"))
      *flag += "=" + kernel;
    else if ((++flag)->find('=') == std::string::npos)
      flag->insert(0, kernel + "=");
  return flags;
}

/// Nothing if a winner rests on the device's functions.
std::optional<Traits> traitsOfAll(std::span<const TunedKernel *const> kernels) {
  Traits all;
  for (const TunedKernel *kernel : kernels) {
    if (!kernel->traits)
      return std::nullopt;
    if (nameTarget(*kernel->traits) != nameTarget({}))
      all = withFaultsOf(all, *kernel->traits);
    all.absentFaults.insert(kernel->traits->absentFaults.begin(),
                            kernel->traits->absentFaults.end());
  }
  return all;
}

Words foldFlags(std::span<const TunedKernel *const> kernels) {
  Words flags;
  for (const TunedKernel *kernel : kernels) {
    auto addOwn = [&](const Words &own) {
      llvm::append_range(flags, kernels.size() > 1 ? naming(kernel->name(), own) : own);
    };
    flags.insert(flags.end(), {"--kernel", kernel->name()});
    addOwn(sizeFlags(kernel->winnerSubject(), kernel->winner()));
    if (kernel == kernels.front())
      llvm::append_range(flags, launchFlags(kernel->winnerSubject()));
    llvm::append_range(flags, argumentFlags(kernel->winnerSubject()));
    addOwn({"--physical-size", kernel->winner().physical.str(",")});
    addOwn(kernel->winner().shapeFlags());
  }
  return flags;
}

} // namespace

std::string printRebuildCommand(std::span<const TunedKernel *const> kernels,
                                const FoldResult &result, const LaunchOptions &launch,
                                const std::string &input, const std::string &suffix,
                                const std::string &output) {
  const Subject &subject = kernels.front()->winnerSubject();
  std::optional<Traits> traits = traitsOfAll(kernels);
  Words words{"clfold", input != "-" && input.starts_with('-') ? "./" + input : input};
  llvm::append_range(words, foldFlags(kernels));
  llvm::append_range(words, traits ? traitFlags(*traits) : deviceFlags(launch, subject));
  llvm::append_range(words, result.deviceOptions);
  llvm::append_range(words, subject.buildWords);
  for (const std::string &name : kernels.front()->pinnedMacros())
    words.insert(words.end(), {"--pin", name});
  if (subject.fold.addsLineDirectives)
    words.emplace_back("--line-directives");
  if (subject.fold.isWholeProgram)
    words.emplace_back("--whole-program");
  if (!suffix.empty())
    words.insert(words.end(), {"--kernel-suffix", suffix});
  if (!findSettingsFile(input).empty())
    words.emplace_back("--no-config");
  if (output != "-")
    words.insert(words.end(), {"-o", output});
  std::cerr << (traits ? "Rebuild it without a device:\n    "
                       : "It rests on the functions that this device has. Rebuild it with:\n    ")
            << shellLine(words) << "\n";
  return shellLine(words);
}

} // namespace clfold
