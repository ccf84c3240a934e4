#include "LaunchOptions.h"

#include "DeviceOptions.h"
#include "Files.h"
#include "FoldOptions.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Launch/LaunchFile.h"
#include "clfold/Verify/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <iostream>
#include <numeric>

namespace clfold {

const char *const launchHelp = R"(The launch:
  --kernel NAME                    which kernel, if there are several
  --global-size X[,Y[,Z]]          as for the original kernel
  --global-offset X[,Y[,Z]]
  --local-size X[,Y[,Z]]           the size that it is written for, unless it declares one
  --arg NAME=VALUE                 one for each parameter; counts are in its element type:
      a scalar, vector or struct   7   0.5   1,2,3,4   bytes:HEX   file:PATH
      a buffer                     random:COUNT[:LOW..HIGH]   zeros:COUNT   iota:COUNT
                                   fill:COUNT:VALUE   values:A,B,...   file:PATH (raw or .npy)
                                   same:OTHER   null
      local memory                 local:COUNT
      an image                     random:64x64:RGBA:FLOAT, or another fill
      a sampler                    normalized,repeat,linear   clamp_to_edge,nearest
  --seed N                         other random data
  --launch FILE                    a launch file, which may name the source; flags override it

The device:
  --device DEVICE                  an index, a type such as gpu, or part of a name
  --worker COMMAND                 how to start clfold-device, as in 'ssh board clfold-device'
  --profile FILE|NAME              fold with the limits and macros of this saved device too
  --reference DEVICE               run the original on this device of this machine, or 'oclgrind'
                                   (default: on the device if it fits, else PoCL or Oclgrind)
  --timeout SECONDS                for one build or launch (default: 60)

The comparison (integers must be equal):
  --tolerance R                    floats may differ by R times the expected value
                                   (default: 1e-4; half 2e-3; double 1e-12)
  --absolute-tolerance A           or by A (default: R times the buffer's median magnitude)
  --ignore NAME                    do not compare this buffer; may be repeated
)";

namespace {

using llvm::StringRef;

Extents readExtents(const OptionValue &value, uint64_t least) {
  Extents extents;
  for (StringRef part : llvm::split(value.text, ','))
    if (part.getAsInteger(10, extents.emplace_back()) || extents.back() < least ||
        extents.size() > dimensionCount)
      value.reject(least ? "X[,Y[,Z]]: up to three positive numbers"
                         : "X[,Y[,Z]]: up to three whole numbers");
  return extents;
}

double readAmount(const OptionValue &value) {
  double amount = 0;
  if (!llvm::to_float(value.text, amount) || value.text.empty() || !std::isfinite(amount) ||
      amount < 0)
    value.reject("a number of at least 0");
  return amount;
}

SourceInput readDecodedSource(const std::string &path) {
  SourceInput input = readSource(path);
  std::optional<std::string> text = decodeSource(input.text);
  if (!text)
    throw Refusal(fold(input, {}).diagnostics);
  return {input.name, std::move(*text)};
}

Signature chooseKernel(std::vector<Signature> kernels, const std::string &name) {
  if (kernels.empty())
    throw LaunchError("the program defines no kernel");
  auto named = std::ranges::find(kernels, name, &Signature::kernel);
  if (named != kernels.end())
    return std::move(*named);
  if (name.empty() && kernels.size() == 1)
    return std::move(kernels.front());
  throw UsageError(
      (name.empty() ? "choose a kernel with --kernel" : "there is no kernel '" + name + "'") +
      "; the kernels are " +
      llvm::join(llvm::map_range(kernels, [](const Signature &s) { return s.kernel; }), ", "));
}

/// Joins the flags and the launch file to a kernel's parameters. It collects every mistake, so
/// that one corrected command line mends them all.
class Binder {
public:
  Binder(const LaunchOptions &options, Subject &subject, KernelLaunch stored)
      : options(options), subject(subject), signature(subject.signature),
        stored(std::move(stored)) {}

  void bind(std::string_view command, std::span<const std::string> commandLine) {
    subject.launch.kernel = signature.kernel;
    bindGeometry();
    bindArguments();
    if (mistakes.empty())
      return;
    for (const std::string &mistake : mistakes)
      report({{Diagnostic::Severity::Error, mistake}});
    std::cerr << "The kernel is:\n  " << signature.str()
              << "\nCheck the guessed values, and run:\n  "
              << shellLine(correct(command, commandLine)) << "\n";
    throw UsageError("nothing was launched");
  }

private:
  Size findLogicalSize() {
    std::optional<Size> given;
    if (!stored.geometry.localSize.empty()) {
      given.emplace();
      llvm::copy(stored.geometry.localSize, given->extents.begin());
    }
    if (options.fold.localSize && !signature.requiredSize)
      given = options.fold.localSize;
    if (options.fold.kernelSizes.contains(signature.kernel))
      given = options.fold.kernelSizes.at(signature.kernel);
    if (given && signature.requiredSize && given != signature.requiredSize)
      throw UsageError("the local size " + given->str() +
                       " contradicts this kernel's reqd_work_group_size of " +
                       signature.requiredSize->str());
    if (!given && !signature.requiredSize) {
      mistakes.push_back("the work-group size of '" + signature.kernel +
                         "' is unknown; pass --local-size");
      Extents global = options.globalSize.value_or(stored.geometry.globalSize);
      given = Size{{global.empty() ? 256 : std::gcd<uint64_t>(global[0], 256), 1, 1}};
      llvm::append_range(additions, std::array<std::string, 2>{"--local-size", given->str(",")});
    }
    Size logical = given ? *given : *signature.requiredSize;
    if (!isReasonable(logical))
      throw UsageError("a work-group has at most " + std::to_string(maxGroupItems) + " work-items");
    return logical;
  }

  void bindGeometry() {
    Size logical = findLogicalSize();
    subject.fold.kernelSizes = {{signature.kernel, logical}};
    Geometry geometry{options.globalSize.value_or(stored.geometry.globalSize),
                      {},
                      options.globalOffset.value_or(stored.geometry.globalOffset)};
    if (geometry.globalSize.empty()) {
      Size guess = logical;
      guess[0] *= 4;
      mistakes.emplace_back("--global-size is missing");
      llvm::append_range(additions, std::array<std::string, 2>{"--global-size", guess.str(",")});
      geometry.globalSize.assign(guess.extents.begin(), guess.extents.begin() + guess.dimensions());
    }
    while (!geometry.globalOffset.empty() && geometry.globalOffset.back() == 0)
      geometry.globalOffset.pop_back();
    if (geometry.globalOffset.size() > geometry.globalSize.size())
      throw UsageError("the global offset has more dimensions than the global size");
    geometry.globalOffset.resize(geometry.globalSize.size());
    try {
      subject.launch.geometry =
          geometry.withLocalSize({logical.extents.begin(), logical.extents.end()});
    } catch (const LaunchError &error) {
      throw UsageError(error.what());
    }
  }

  /// The value for each parameter that has one. A misspelt name lends its value to the guess.
  std::map<std::string, std::string> matchNames() {
    std::map<std::string, std::string> values(options.arguments.rbegin(), options.arguments.rend());
    for (const auto &[name, value] : values) {
      if (std::ranges::count(signature.parameters, name, &Parameter::name))
        continue;
      dropped.insert(name);
      mistakes.push_back("'" + name + "' is no parameter of '" + signature.kernel + "'");
      for (const Parameter &parameter : signature.parameters)
        if (!values.contains(parameter.name) &&
            StringRef(name).edit_distance_insensitive(parameter.name) <= 1 + name.size() / 4 &&
            meant.emplace(parameter.name, value).second) {
          mistakes.back() += "; did you mean '" + parameter.name + "'?";
          break;
        }
    }
    return values;
  }

  void guess(const Parameter &parameter) {
    uint64_t items = 1;
    for (uint64_t extent : subject.launch.geometry.globalSize)
      items = llvm::SaturatingMultiply(items, extent);
    std::string value = meant.contains(parameter.name)
                            ? meant[parameter.name]
                            : guessArgument(parameter, items, subject.logicalSize().items());
    dropped.insert(parameter.name);
    llvm::append_range(additions,
                       std::array<std::string, 2>{"--arg", parameter.name + "=" + value});
  }

  void bindArguments() {
    size_t count = signature.parameters.size();
    if (stored.arguments.size() > count)
      throw UsageError(options.launchFile + " has " + std::to_string(stored.arguments.size()) +
                       " arguments, but the kernel is " + signature.str());
    std::map<std::string, std::string> values = matchNames();
    ArgumentSetting setting{options.seed << 16, subject.device.info.maxBufferBytes};
    std::vector<Argument> &arguments = subject.launch.arguments;
    arguments.resize(count);
    for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
      auto given = values.find(parameter.name);
      try {
        if (given != values.end()) {
          arguments[index] = parseArgument(signature, index, given->second, setting);
        } else if (index < stored.arguments.size()) {
          checkArgument(parameter, stored.arguments[index]);
          arguments[index] = std::move(stored.arguments[index]);
        } else {
          if (!meant.contains(parameter.name))
            mistakes.push_back("--arg " + parameter.name + " is missing");
          guess(parameter);
        }
      } catch (const LaunchError &error) {
        mistakes.push_back(given != values.end()
                               ? "--arg " + parameter.name + "=" + given->second + ": " +
                                     error.what()
                               : options.launchFile + ": the argument for '" +
                                     parameter.declaration + "': " + error.what());
        guess(parameter);
      }
    }
    for (auto [argument, parameter] : llvm::zip(arguments, signature.parameters))
      if (argument.kind == Argument::Kind::Alias && !arguments[argument.target].ownsMemory() &&
          !dropped.contains(signature.parameters[argument.target].name)) {
        mistakes.push_back("--arg " + parameter.name + ": '" +
                           signature.parameters[argument.target].name +
                           "' has no memory of its own to share");
        guess(parameter);
      }
  }

  std::vector<std::string> correct(std::string_view command,
                                   std::span<const std::string> commandLine) const {
    auto isDropped = [&](StringRef value) {
      return dropped.contains(value.split('=').first.str());
    };
    std::vector<std::string> words{"clfold", std::string(command)};
    size_t at = 0;
    for (; at < commandLine.size() && commandLine[at] != "--"; ++at) {
      StringRef word = commandLine[at];
      if (word == "--arg" && at + 1 < commandLine.size() && isDropped(commandLine[at + 1]))
        ++at;
      else if (!word.consume_front("--arg=") || !isDropped(word))
        words.push_back(commandLine[at]);
    }
    llvm::append_range(words, additions);
    llvm::append_range(words, commandLine.subspan(at));
    return words;
  }

  const LaunchOptions &options;
  Subject &subject;
  const Signature &signature;
  KernelLaunch stored;
  std::vector<std::string> mistakes;
  std::map<std::string, std::string> meant;
  std::set<std::string> dropped;      ///< The names whose --arg the corrected command lacks.
  std::vector<std::string> additions; ///< And the words that it adds.
};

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

void LaunchOptions::addTo(Options &options) {
  settings.takesOneKernel = true;
  settings.addTo(options);
  addFoldOptions(options, fold);
  options.addBuildOptions(fold.build, &buildWords);
  options.addValue("--global-size",
                   [&](const OptionValue &value) { globalSize = readExtents(value, 1); });
  options.addValue("--global-offset",
                   [&](const OptionValue &value) { globalOffset = readExtents(value, 0); });
  options.addValue("--arg", [&](const OptionValue &value) {
    auto [name, text] = StringRef(value.text).split('=');
    if (name.empty() || name == value.text)
      value.reject("NAME=VALUE");
    arguments.emplace_back(name, text);
  });
  options.addValue("--seed",
                   [&](const OptionValue &value) { seed = value.text == "0" ? 0 : value.count(); });
  options.addValue("--launch", [&](const OptionValue &value) { launchFile = value.nonEmpty(); });
  options.addValue("--device", [&](const OptionValue &value) { device = value.nonEmpty(); });
  options.addValue("--worker", [&](const OptionValue &value) { worker = value.nonEmpty(); });
  addProfileOption(options, profile);
  options.addValue("--reference",
                   [&](const OptionValue &value) { referenceDevice = value.nonEmpty(); });
  options.addValue("--timeout", [&](const OptionValue &value) {
    double seconds = readAmount(value);
    if (seconds == 0 || seconds > 1e6)
      value.reject("a positive number of seconds, up to a million");
    timeout = std::chrono::ceil<std::chrono::milliseconds>(Seconds(seconds));
  });
  options.addValue("--tolerance",
                   [&](const OptionValue &value) { tolerance.relative = readAmount(value); });
  options.addValue("--absolute-tolerance",
                   [&](const OptionValue &value) { tolerance.absolute = readAmount(value); });
  options.addValue("--ignore",
                   [&](const OptionValue &value) { ignoredArguments.insert(value.text); });
}

Subject LaunchOptions::prepare(const std::vector<std::string> &words, std::string_view command,
                               std::span<const std::string> commandLine) const {
  if (fold.kernels.size() > 1)
    throw UsageError("one --kernel at a time");
  WorkerCommand start = readWorker(*this);
  LaunchFile file = launchFile.empty() ? LaunchFile{} : readLaunchFile(launchFile);
  Subject subject;
  subject.source = readDecodedSource(words.empty() && !file.source.empty() ? file.source.string()
                                                                           : onlyInput(words));
  subject.fold = fold;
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

  std::vector<Signature> kernels = readSignatures(subject);
  for (const std::string &name : llvm::make_first_range(fold.kernelSizes))
    chooseKernel(kernels, name);
  subject.signature =
      chooseKernel(std::move(kernels), fold.kernels.empty() ? file.launch.kernel : fold.kernels[0]);
  subject.fold.kernels = {subject.signature.kernel};
  subject.fold.localSize.reset();
  Binder(*this, subject, std::move(file.launch)).bind(command, commandLine);
  checkIgnored(subject);
  return subject;
}

std::string shellLine(std::span<const std::string> words) {
  std::string line;
  for (const std::string &word : words) {
    line += line.empty() ? "" : " ";
    if (!word.empty() && word[0] != '=' && llvm::all_of(word, [](char c) {
          return llvm::isAlnum(c) || StringRef("_-+=:,./@%").contains(c);
        }))
      line += word;
    else
      line += "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  }
  return line;
}

} // namespace clfold
