#include "clfold/Verify/LaunchOptions.h"

#include "Binder.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Frontend/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {

namespace {

using llvm::StringRef;

SourceInput readDecodedSource(const std::string &path) {
  SourceInput input = readSource(path);
  std::optional<std::string> text = decodeSource(input.text);
  if (!text)
    throw Refusal(fold(input, {}).diagnostics);
  return {input.name, std::move(*text)};
}

void checkIgnored(const Subject &subject) {
  std::set<std::string> unknown = subject.ignoredArguments;
  for (auto [argument, parameter] :
       llvm::zip(subject.launch.arguments, subject.signature.parameters))
    if (argument.ownsMemory())
      unknown.erase(parameter.name);
  if (!unknown.empty())
    throw UsageError("--ignore '" + *unknown.begin() + "' names no buffer or image of " +
                     subject.signature.str());
}

WorkerCommand readWorker(const LaunchOptions &options) {
  try {
    return workerCommand(options.worker, options.device);
  } catch (const LaunchError &error) {
    throw UsageError(std::string("--worker: ") + error.what());
  }
}

} // namespace

Subject LaunchOptions::open(const std::vector<std::string> &words, const LaunchFile &file) const {
  for (const std::string &word : words)
    if (auto [name, value] = StringRef(word).split('=');
        words.size() > 1 && !value.empty() &&
        llvm::is_contained(llvm::make_first_range(arguments), name))
      throw UsageError("'" + word +
                       "' stands alone; quote a value with braces or spaces, as in --arg '" +
                       name.str() + "={.a=1, .b=2}'");
  WorkerCommand start = readWorker(*this);
  Subject subject;
  subject.source = readDecodedSource(words.empty() && !file.source.empty() ? file.source.string()
                                                                           : onlyInput(words));
  subject.fold = fold;
  if (!fold.subGroupSize)
    subject.fold.subGroupSize = file.subGroupSize;
  subject.fold.isLockstep |= file.isLockstep && !turnsLockstepOff;
  // They would keep a driver without sub-groups from building the program.
  subject.fold.dropsOtherSubGroupKernels = subject.fold.subGroupSize.has_value();
  subject.timeout = timeout;
  subject.interrupted = interrupted;
  subject.tolerance = tolerance;
  subject.ignoredArguments = ignoredArguments;
  subject.referenceDevice = referenceDevice;

  std::vector<std::string> allWords;
  if (!StringRef(file.options).trim().empty())
    allWords = splitCommand(file.options);
  llvm::append_range(allWords, buildWords);
  setBuildOptions(subject, allWords, !worker.empty());
  subject.device = openTarget(std::move(start), interrupted);
  fitToDevice(subject.fold, profileOf(subject.device, subject.source, subject.fold.build));
  if (!profile.empty())
    standInFor(subject, loadProfile(profile, device));
  if (fold.launch.anyUpTo.empty())
    subject.fold.localSize.reset();
  applyTarget(subject.fold.traits);
  return subject;
}

std::optional<Size> LaunchOptions::logicalSizeOf(const Signature &kernel,
                                                 std::optional<Size> stored) const {
  std::optional<Size> given = fold.localSize && !kernel.requiredSize ? fold.localSize : stored;
  if (fold.kernelSizes.contains(kernel.kernel))
    given = fold.kernelSizes.at(kernel.kernel);
  if (auto more = fold.launch.moreSizes.find(kernel.kernel);
      more != fold.launch.moreSizes.end() && stored && llvm::is_contained(more->second, *stored))
    given = stored;
  if (given && kernel.requiredSize && given != kernel.requiredSize)
    throw UsageError("the local size " + given->str() +
                     " contradicts this kernel's reqd_work_group_size of " +
                     kernel.requiredSize->str());
  if (!given)
    given = kernel.requiredSize;
  if (given && !isReasonable(*given))
    throw UsageError("a work-group has at most " + std::to_string(maxGroupItems) + " work-items");
  return given;
}

void LaunchOptions::chooseLaunched(Subject &subject, const std::string &stored) const {
  if (fold.kernels.size() > 1)
    throw UsageError("one --kernel at a time");
  std::vector<Launchable> kernels = readKernels(subject);
  for (const std::string &name : llvm::make_first_range(fold.kernelSizes))
    chooseKernel(kernels, name);
  for (const std::string &name : llvm::make_first_range(fold.kernelShapes))
    chooseKernel(kernels, name);
  for (const std::string &name : llvm::make_first_range(fold.launch.anyUpTo))
    if (!name.empty())
      chooseKernel(kernels, name);
  const Launchable &kernel = chooseKernel(kernels, fold.kernels.empty() ? stored : fold.kernels[0]);
  subject.signature = kernel.signature;
  subject.hints = kernel.hints;
  subject.fold.kernels = {subject.signature.kernel};
}

void LaunchOptions::bind(Subject &subject, KernelLaunch stored, const TypedCommand *typed) const {
  bindLaunch(*this, subject, std::move(stored), typed);
  subject.sizeLocalArguments();
  checkIgnored(subject);
}

Subject LaunchOptions::prepare(const TypedCommand &typed) const {
  LaunchFile file =
      launchFile.empty() ? LaunchFile{} : readLaunchFile(launchFile, fold.launch.isNonUniform);
  Subject subject = open(typed.operands, file);
  chooseLaunched(subject, file.launch.kernel);
  bind(subject, std::move(file.launch), &typed);
  return subject;
}

const Launchable &chooseKernel(const std::vector<Launchable> &kernels, const std::string &name) {
  if (kernels.empty())
    throw LaunchError("the program defines no kernel");
  std::vector<std::string> names;
  for (const Launchable &kernel : kernels) {
    if (kernel.signature.kernel == name || (name.empty() && kernels.size() == 1))
      return kernel;
    names.push_back(kernel.signature.kernel);
  }
  throw UsageError(
      (name.empty() ? "choose a kernel with --kernel" : "there is no kernel '" + name + "'") +
      "; the kernels are " + llvm::join(names, ", "));
}

std::string withCommas(const Extents &extents) {
  return llvm::join(llvm::map_range(extents, [](uint64_t each) { return std::to_string(each); }),
                    ",");
}

} // namespace clfold
