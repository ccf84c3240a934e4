#include "clfold/Verify/Subject.h"

#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Fold/SubGroupMacros.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Survey/Survey.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Target/Features.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>

namespace clfold {
namespace {

using llvm::StringRef;

/// Drivers split their options at white space, and do not agree on quotes.
bool survivesSplitting(StringRef word) {
  return word.find_first_of(" \t\r\n\"'\\") == StringRef::npos;
}

std::string directiveFor(const MacroOption &macro) {
  std::string undefine = "#undef " + macro.name + "\n";
  if (!macro.defines)
    return undefine;
  return llvm::join_items("", undefine, "#define ", StringRef(macro.argument).split('=').first, " ",
                          macro.value(), "\n");
}

/// Absolute, since a driver may compile in a folder of its own.
std::vector<std::string> headerFolders(const Subject &subject) {
  namespace fs = std::filesystem;
  std::vector<std::string> folders{fs::absolute(subject.source.name).parent_path().string()};
  for (const std::string &folder : subject.fold.build.includeFolders)
    folders.push_back(fs::absolute(folder.empty() ? "." : folder).string());
  return folders;
}

bool mayIncludeFiles(const SourceInput &input, const BuildOptions &build) {
  return !build.forcedIncludes.empty() || StringRef(input.text).contains("include");
}

std::vector<MacroOption> macrosOf(const DeviceInfo &device, unsigned languageVersion) {
  std::vector<MacroOption> macros;
  auto define = [&](const std::string &name, const std::string &value) {
    macros.push_back({name, name + "=" + value});
  };
  std::vector<std::string> offered = device.extensions;
  // What the parser assumes unless it is told otherwise.
  std::vector<std::string> assumed{"cl_khr_fp64", "__IMAGE_SUPPORT__"};
  if (device.hasImages)
    offered.emplace_back("__IMAGE_SUPPORT__");
  if (languageVersion >= 300 && !device.features.empty()) {
    llvm::append_range(offered, device.features);
    assumed.insert(assumed.end(), {"__opencl_c_fp64", "__opencl_c_images", "__opencl_c_int64"});
  }
  for (const std::string &name : offered)
    if (!name.empty() && llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
      define(name, "1");
  // A profile that lists no extension says nothing about them.
  for (const std::string &name : assumed)
    if (!llvm::is_contained(offered, name) && !device.extensions.empty())
      macros.push_back({name, name, false});
  StringRef version = device.version;
  unsigned major = 0;
  unsigned minor = 0;
  if (version.consume_front("OpenCL ") && !version.consumeInteger(10, major) &&
      version.consume_front(".") && !version.consumeInteger(10, minor))
    define("__OPENCL_VERSION__", std::to_string(100 * major + 10 * minor));
  return macros;
}

} // namespace

Size Subject::logicalSize() const {
  return launchedSize ? *launchedSize : fold.kernelSizes.at(signature.kernel);
}

bool Subject::choosesSize() const {
  const AnyLaunch &any = fold.launch;
  return !signature.requiredSize &&
         (any.anyUpTo.contains("") || any.anyUpTo.contains(signature.kernel) ||
          any.moreSizes.contains(signature.kernel));
}

void Subject::launchAt(const Size &size) {
  launchedSize = size;
  if (!choosesSize())
    fold.kernelSizes[signature.kernel] = size;
}

void Subject::sizeLocalArguments() {
  for (auto [parameter, argument] : llvm::zip(signature.parameters, launch.arguments))
    if (fold.launch.spillsLocalMemory && argument.kind == Argument::Kind::Local)
      fold.launch.argumentBytes[parameter.name] = argument.localBytes;
}

PlannedProgram Subject::candidate(const std::string &text) const {
  for (const FoldedKernel &record : readHeaders(text))
    if (record.name == signature.kernel || record.originalName == signature.kernel)
      return {program(text), record.otherPlan};
  // No header tells of a kernel that was left alone because it cannot tell how it is grouped.
  if (choosesSize() || fold.launch.isNonUniform)
    for (const FoldedKernel &kernel : clfold::fold(source, fold).unfolded)
      if (kernel.name == signature.kernel && kernel.plan().hiddenArguments().empty())
        return {program(text), kernel.otherPlan};
  return {program(text)};
}

void setBuildOptions(Subject &subject, std::span<const std::string> words, bool isRemote) {
  BuildOptions &build = subject.fold.build;
  build = {};
  std::vector<std::string> forDriver;
  while (!words.empty()) {
    size_t count = build.take(words);
    StringRef word = words.front();
    if (!llvm::any_of(std::array{"-D", "-U", "-I", "-include"},
                      [&](StringRef option) { return word.starts_with(option); }))
      forDriver.push_back(word.str());
    llvm::append_range(subject.buildWords, words.first(count));
    words = words.subspan(std::max<size_t>(count, 1));
  }
  for (const MacroOption &macro : build.macros) {
    if (&macro != build.findMacro(macro.name))
      continue;
    if (macro.defines && survivesSplitting(macro.argument))
      forDriver.push_back("-D" + macro.argument);
    else
      subject.prelude += directiveFor(macro);
  }
  if (!subject.prelude.empty())
    subject.prelude += "#line 1\n";
  std::vector<std::string> folders = headerFolders(subject);
  subject.fold.pastesHeaders = mayIncludeFiles(subject.source, build) &&
                               (isRemote || !llvm::all_of(folders, survivesSplitting));
  if (!isRemote)
    for (const std::string &folder : llvm::make_filter_range(folders, survivesSplitting))
      forDriver.push_back("-I" + folder);
  subject.driverOptions = llvm::join(forDriver, " ");
}

void defineMacro(Subject &subject, const std::string &name, const std::string &value) {
  const std::string &word = subject.buildWords.emplace_back("-D" + name + "=" + value);
  subject.fold.build.take({&word, 1});
  if (survivesSplitting(word))
    subject.driverOptions += (subject.driverOptions.empty() ? "" : " ") + word;
  else
    subject.prelude += directiveFor(subject.fold.build.macros.back()) + "#line 1\n";
}

void fitToDevice(FoldOptions &fold, const Profile &profile) {
  const DeviceInfo &device = profile.device;
  Limits &limits = fold.limits;
  limits.groupItems = std::min({limits.groupItems.value_or(UINT64_MAX), device.maxWorkGroupSize,
                                profile.barrierGroupItems.value_or(UINT64_MAX)});
  if (device.localMemoryBytes)
    limits.localBytes = std::min(limits.localBytes.value_or(UINT64_MAX), device.localMemoryBytes);
  if (!device.maxWorkItemSizes.empty()) {
    Size extents = limits.extents.value_or(Size{{UINT32_MAX, UINT32_MAX, UINT32_MAX}});
    for (unsigned d = 0; d < dimensionCount; ++d)
      extents[d] = std::clamp<uint64_t>(
          d < device.maxWorkItemSizes.size() ? device.maxWorkItemSizes[d] : 1, 1, extents[d]);
    limits.extents = extents;
  }
  fold.traits = traitsOf(profile);
  fold.deviceMacros = macrosOf(device, fold.build.version);
  // The program's own fallbacks win, though the parser must declare these built-ins.
  for (std::string feature : suppliedFeatures)
    if (feature != popcountFeature && lacksFeature(profile, feature))
      fold.deviceMacros.push_back({feature, feature, false});
  // A program that names no version gets the device's own, up to 1.2.
  if (lacksFeature(profile, popcountFeature) && fold.build.version == BuildOptions().version)
    fold.deviceMacros.push_back({"__OPENCL_C_VERSION__", lacksFeature(profile, "OpenCL C 1.1")
                                                             ? "__OPENCL_C_VERSION__=100"
                                                             : "__OPENCL_C_VERSION__=110"});
  if (fold.build.version < BuildOptions().version)
    fold.traits.lackedFeatures.emplace(popcountFeature);
  for (const std::string &definition : profile.vendorMacros)
    fold.deviceMacros.push_back({StringRef(definition).split('=').first.str(), definition});
}

Profile profileOf(const TargetDevice &target, const SourceInput &source,
                  const BuildOptions &build) {
  constexpr Seconds patience(60);
  Profile profile{"", target.info};
  std::string text = decodeSource(source.text).value_or("");
  if (mayIncludeFiles({source.name, text}, build) || mentionsVendorMacro(text))
    profile.vendorMacros = probeVendorMacros(*target.client, patience);
  return profile;
}

void standInFor(Subject &subject, const Profile &profile) {
  std::vector<MacroOption> live = subject.fold.deviceMacros;
  fitToDevice(subject.fold, profile);
  makeSafeOn(subject.fold.traits, subject.device.info);
  std::vector<MacroOption> &macros = subject.fold.deviceMacros;
  for (const MacroOption &macro : live)
    if (!std::ranges::count(macros, macro.name, &MacroOption::name) &&
        (!profile.device.extensions.empty() || macro.name.starts_with("__OPENCL_")))
      macros.push_back(
          macro.name.starts_with("__OPENCL_") ? macro : MacroOption{macro.name, macro.name, false});
  std::string directives;
  for (const MacroOption &macro : macros)
    if (!subject.fold.build.findMacro(macro.name))
      directives += directiveFor(macro);
  subject.prelude = directives + subject.prelude + "#line 1\n";
}

FoldOptions onlyReading(const FoldOptions &options) {
  FoldOptions reading{options.build, options.deviceMacros};
  reading.popcount = PopcountForm::AsWritten;
  reading.subGroupSize = options.subGroupSize;
  assumeSubGroups(reading);
  reading.subGroupSize.reset();
  return reading;
}

std::unique_ptr<ParsedUnit> parseAsFolded(const SourceInput &source, const FoldOptions &options) {
  FoldOptions reading = onlyReading(options);
  reading.build.macros.insert(reading.build.macros.begin(), reading.deviceMacros.begin(),
                              reading.deviceMacros.end());
  return ParsedUnit::parse(source, reading.build);
}

std::string standaloneText(const Subject &subject, const SourceInput &input, PopcountForm counts) {
  FoldOptions options = onlyReading(subject.fold);
  bool lacksHeaders = subject.fold.pastesHeaders || !options.build.forcedIncludes.empty() ||
                      input.name != subject.source.name;
  if (counts == PopcountForm::AsWritten && !(lacksHeaders && mayIncludeFiles(input, options.build)))
    return input.text;
  options.build.includeFolders = headerFolders(subject);
  options.kernels = subject.fold.kernels;
  options.popcount = counts;
  options.pastesHeaders = true;
  FoldResult result = fold(input, options);
  if (!result.output)
    throw Refusal(result.diagnostics);
  return *result.output;
}

std::vector<Launchable> readKernels(const Subject &subject) {
  std::vector<Launchable> kernels;
  runOnLargeStack([&] {
    std::unique_ptr<ParsedUnit> unit = parseAsFolded(subject.source, subject.fold);
    for (auto [signature, hints] : llvm::zip_equal(findSignatures(*unit), findLaunchHints(*unit)))
      kernels.push_back({std::move(signature), std::move(hints)});
  });
  return kernels;
}

std::string describe(const DeviceInfo &device) {
  return device.name + " (" + device.platform + ")";
}

} // namespace clfold
