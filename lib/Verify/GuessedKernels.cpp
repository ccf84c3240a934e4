#include "clfold/Verify/Guess.h"

#include "clfold/Support/UsageError.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

/// A name applies to every kernel that has such a parameter.
void checkNames(const LaunchOptions &flags, const std::vector<KernelToGuess> &chosen) {
  auto check = [&](const char *option, const std::string &name) {
    if (llvm::none_of(chosen, [&](const KernelToGuess &each) {
          return std::ranges::count(each.kernel.signature.parameters, name, &Parameter::name);
        }))
      throw UsageError(std::string(option) + " '" + name + "' names no parameter of any kernel");
  };
  for (const std::string &name : llvm::make_first_range(flags.arguments))
    check("--arg", name);
  for (const std::string &name : flags.ignoredArguments)
    check("--ignore", name);
}

} // namespace

Subject KernelToGuess::subjectIn(const Subject &program) const {
  Subject subject = program;
  subject.signature = kernel.signature;
  subject.hints = kernel.hints;
  subject.fold.kernels = {name()};
  std::erase_if(subject.ignoredArguments, [&](const std::string &ignored) {
    return !std::ranges::count(subject.signature.parameters, ignored, &Parameter::name);
  });
  return subject;
}

std::string KernelToGuess::flagsFor(const WrittenLaunch &launch) const {
  std::vector<std::string> words{"--local-size", launch.logicalSize.str(","), "--global-size",
                                 withCommas(launch.geometry.globalSize)};
  if (!given.globalOffset.empty())
    words.insert(words.end(), {"--global-offset", withCommas(given.globalOffset)});
  for (auto [parameter, value] : llvm::zip(kernel.signature.parameters, launch.values))
    words.insert(words.end(), {"--arg", parameter.name + "=" + value});
  return shellLine(words);
}

std::vector<KernelToGuess> chooseKernelsToGuess(const LaunchOptions &flags,
                                                const Subject &program) {
  std::vector<Launchable> kernels = readKernels(program);
  if (kernels.empty())
    throw LaunchError("the program defines no kernel");
  for (const std::string &name : flags.fold.kernels)
    chooseKernel(kernels, name);
  for (const std::string &name : llvm::make_first_range(flags.fold.kernelSizes))
    chooseKernel(kernels, name);
  for (const std::string &name : llvm::make_first_range(flags.fold.kernelShapes))
    chooseKernel(kernels, name);
  std::vector<KernelToGuess> chosen;
  for (Launchable &kernel : kernels) {
    if (!flags.fold.kernels.empty() &&
        !llvm::is_contained(flags.fold.kernels, kernel.signature.kernel))
      continue;
    GivenLaunch given{flags.logicalSizeOf(kernel.signature, std::nullopt),
                      flags.globalSize.value_or(Extents{}),
                      flags.globalOffset.value_or(Extents{}),
                      {flags.arguments.rbegin(), flags.arguments.rend()},
                      flags.seed};
    chosen.push_back({std::move(kernel), std::move(given)});
  }
  checkNames(flags, chosen);
  return chosen;
}

} // namespace clfold
