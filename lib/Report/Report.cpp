#include "clfold/Report/Report.h"

#include "Breaches.h"
#include "MissingFeatures.h"
#include "Sources.h"
#include "Widths.h"
#include "clfold/Analysis/Signature.h"
#include "clfold/Fold/Shapes.h"
#include "clfold/Fold/SubGroupMacros.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Geometry/LaunchPlan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

/// What `--arg` says about one kernel's parameters.
struct ArgumentSizes {
  uint64_t localBytes = 0;
  std::map<unsigned, uint64_t> locals; ///< By index.
  std::vector<std::pair<std::string, uint64_t>> constants;
};

/// What the fold says of the one kernel that it was asked for, if anything.
const FoldedKernel *summaryIn(const FoldResult &result) {
  return !result.kernels.empty()    ? &result.kernels[0]
         : !result.unfolded.empty() ? &result.unfolded[0]
                                    : nullptr;
}

class Reporter {
public:
  Reporter(const SourceInput &input, const ReportRequest &given)
      : input(input), request(given), options(given.fold), limits(given.fold.limits) {
    // The report names this limit itself, where a fold would refuse.
    if (!options.launch.spillsLocalMemory)
      options.limits.localBytes.reset();
    options.kernelSuffix.clear();
    assumeSubGroups(options);
    // A live device's build says the rest, but not what clfold could do about it.
    if (request.build && !request.lacksFeature)
      request.lacksFeature = [lacked = options.traits.lackedFeatures](std::string_view feature) {
        return lacked.contains(feature);
      };
    BuildOptions build = options.build;
    build.macros.insert(build.macros.begin(), options.deviceMacros.begin(),
                        options.deviceMacros.end());
    unit = ParsedUnit::parse(input, build);
  }

  Report run() {
    std::vector<Kernel> kernels = findKernels(*unit);
    std::vector<Signature> signatures = findSignatures(*unit);
    checkNames(signatures);
    Program program(*unit);
    findMissingElsewhere();
    Report report;
    for (auto [kernel, signature] : llvm::zip(kernels, signatures))
      if (request.fold.kernels.empty() || llvm::is_contained(request.fold.kernels, kernel.name))
        report.kernels.push_back(describe(kernel, signature, program));
    return report;
  }

private:
  /// Only a fold of the whole program tells whether any sub-group function is left.
  void findMissingElsewhere() {
    missingElsewhere = findMissingInProgram(*unit, request);
    if (!missingElsewhere || !isSubGroupExtension(missingElsewhere->feature))
      return;
    FoldOptions whole = options;
    whole.kernels.clear();
    if (FoldResult result = fold(input, whole);
        result.output &&
        !findMissingInProgram(*unit->parseReplacement(*result.output, nullptr), request))
      missingElsewhere.reset();
    else if (!options.subGroupSize)
      missingElsewhere->flag = "--sub-group-size";
  }

  void checkNames(const std::vector<Signature> &signatures) const {
    std::vector<std::string> named = options.kernels;
    llvm::append_range(named, llvm::make_first_range(options.kernelSizes));
    std::string known;
    for (const Signature &signature : signatures)
      known += (known.empty() ? " " : "; ") + signature.str();
    if (signatures.empty())
      throw Refusal(
          Diagnostic{Diagnostic::Severity::Error, "the program defines no kernel", input.name});
    for (const std::string &name : named)
      if (!std::ranges::count(signatures, name, &Signature::kernel))
        throw std::invalid_argument(
            llvm::join_items("", "the program has no kernel '", name, "', only:", known));
    for (const std::string &name : llvm::make_first_range(request.elementCounts))
      if (llvm::none_of(signatures, [&](const Signature &s) {
            return std::ranges::count(s.parameters, name, &Parameter::name);
          }))
        throw std::invalid_argument(
            llvm::join_items("", "--arg names '", name, "', which is no parameter of:", known));
  }

  ArgumentSizes sizeArguments(const Signature &signature, KernelReport &report) const {
    ArgumentSizes sizes;
    for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
      auto count = request.elementCounts.find(parameter.name);
      uint64_t bytes =
          count == request.elementCounts.end() ? 0 : count->second * parameter.type.bytes;
      if (auto file = request.fileBytes.find(parameter.name); file != request.fileBytes.end())
        bytes = file->second;
      if (parameter.space == Parameter::Space::Constant)
        sizes.constants.emplace_back(parameter.name, bytes);
      else if (parameter.space == Parameter::Space::Local && !bytes)
        report.unsizedArguments.push_back(parameter.name);
      else if (parameter.space == Parameter::Space::Local)
        sizes.localBytes += sizes.locals[index] = bytes;
    }
    return sizes;
  }

  KernelReport describe(const Kernel &kernel, const Signature &signature, Program &program) {
    ProgramFacts &facts = program.facts;
    KernelReport report{
        kernel.name, lineOf(unit->tokens().diagnose(Diagnostic::Severity::Note,
                                                    unit->tokens().placeOf(kernel.nameToken), ""))};
    ArgumentSizes arguments = sizeArguments(signature, report);
    FoldOptions own = options;
    std::map<std::string, uint64_t> sizedArguments;
    own.kernels = {kernel.name};
    own.dropsOtherSubGroupKernels = options.subGroupSize || options.isLockstep ||
                                    options.traits.lackedFeatures.contains("cl_khr_subgroups") ||
                                    options.traits.lackedFeatures.contains(collectivesFeature);
    for (auto [index, bytes] : arguments.locals)
      sizedArguments[signature.parameters[index].name] = bytes;
    if (own.launch.spillsLocalMemory)
      own.launch.argumentBytes = sizedArguments;
    own.pastesHeaders = request.build || request.gpu;
    auto named = options.kernelSizes.find(kernel.name);
    report.before.size = kernel.requiredSize                  ? kernel.requiredSize
                         : named != options.kernelSizes.end() ? named->second
                                                              : options.localSize;
    report.before.footprint = footprintOf(*unit, facts, kernel);
    if (request.requiredGroupItems && kernel.requiredSize)
      own.limits.groupItems = request.requiredGroupItems;
    if (request.barrierGroupItems && report.before.footprint.regions.size() > 1)
      own.limits.groupItems =
          std::min(*request.barrierGroupItems, own.limits.groupItems.value_or(UINT64_MAX));
    request.fold.limits.groupItems = own.limits.groupItems;
    FoldResult result = fold(input, own);
    BuildOptions build = optionsForOutput(own, result);
    if (own.pastesHeaders && !original)
      original = standaloneOriginal(input, options);
    measure(report, report.before, original.value_or(""), build, kernel.requiredSize.has_value(),
            arguments);
    addMissingFeatures(report.before, *unit, facts, kernel, input.name);
    if (kernel.requiredSize && own.limits.allows(*kernel.requiredSize) &&
        !options.limits.allows(*kernel.requiredSize))
      report.before.notes.push_back(
          "this size is over the device's default limit, which a fold keeps to; the driver allows "
          "it because the kernel declares it");

    // A kernel's own limit may be below the device's, and folding may lower it again.
    constexpr unsigned mostAttempts = 6;
    for (unsigned attempt = 0; attempt < mostAttempts; ++attempt) {
      std::optional<uint64_t> ownLimit = ownLimitOf(report.last());
      if (ownLimit && !fixesPhysicalSize(own, kernel.name)) {
        own.limits.groupItems = ownLimit;
        report.flags = {"--max-work-group-size", std::to_string(*ownLimit)};
        result = fold(input, own);
      } else if (attempt) {
        break;
      }
      report.after.reset();
      report.diagnostics = result.diagnostics;
      const FoldedKernel *summary = summaryIn(result);
      report.plan = summary ? summary->otherPlan : std::nullopt;
      if (report.plan && report.plan->isPlain())
        report.plan.reset();
      report.spilled = summary ? summary->spilled : std::vector<SpilledVariable>();
      bool launchesOtherwise = report.plan && (!report.plan->hiddenArguments().empty() ||
                                               !report.before.breaches.empty());
      report.supplied = suppliedTo(kernel, facts, result);
      bool hasOwnSubGroups = summary && summary->subGroupHome != SubGroupHome::Device;
      if (!result.output ||
          !(result.mapsCounts || launchesOtherwise || hasOwnSubGroups || !report.supplied.empty() ||
            (!result.kernels.empty() && result.kernels[0].mapping.physical != report.before.size)))
        break;
      describeOutput(report, result, build, arguments);
    }
    if (report.after && report.itemsPerLane > 1)
      listKeptVariables(report, own, result);
    report.isRefused = !result.output;
    if (!report.isRefused && report.last().breaches.empty())
      askTheFold(report, own);
    noteCures(report);
    own.launch.argumentBytes = sizedArguments;
    suggestFlags(report, own);
    describeWidth(report, input, program, kernel, own, result);
    noteWidthFlags(report);
    return report;
  }

  /// The helpers of the whole program, and the kernel's own collectives.
  std::vector<std::string> suppliedTo(const Kernel &kernel, ProgramFacts &facts,
                                      const FoldResult &result) const {
    std::set<std::string> names(result.suppliedBuiltins.begin(), result.suppliedBuiltins.end());
    if (!result.kernels.empty() && options.traits.lackedFeatures.contains(collectivesFeature))
      for (const clang::FunctionDecl *function : facts.reachableFrom(*kernel.definition))
        for (const clang::CallExpr *call : facts.of(*function).calls)
          if (classifyBuiltin(builtinNameOf(*call)) == Builtin::Collective)
            names.emplace(builtinNameOf(*call));
    return result.output ? std::vector(names.begin(), names.end()) : std::vector<std::string>();
  }

  void noteWidthFlags(KernelReport &report) const {
    report.programFlag = missingElsewhere ? missingElsewhere->flag : "";
    for (KernelVersion *version : {&report.before, report.after ? &*report.after : &report.before})
      for (Breach &breach : version->breaches)
        if (report.subGroups && isSubGroupExtension(breach.feature))
          breach.flag = llvm::join(report.subGroups->flags, " ");
  }

  /// Names a flag only if a fold with it succeeds.
  void suggestFlags(KernelReport &report, const FoldOptions &own) const {
    auto suggest = [&](std::string_view resource, const std::string &flag,
                       const FoldOptions &with) {
      if (!std::ranges::count(report.last().breaches, resource, &Breach::resource) ||
          !fold(input, with).output)
        return;
      for (KernelVersion *version :
           {&report.before, report.after ? &*report.after : &report.before})
        for (Breach &breach : version->breaches)
          if (breach.resource == resource)
            breach.flag = flag;
    };
    FoldOptions spilling = own;
    spilling.limits.localBytes = limits.localBytes;
    if (!std::exchange(spilling.launch.spillsLocalMemory, true))
      suggest("local_memory", "--spill-local-memory", spilling);
    FoldOptions ragged = own;
    if (!std::exchange(ragged.launch.isNonUniform, true) && report.before.size &&
        request.globalSize && report.before.size->dimensions() <= request.globalSize->size())
      suggest("global_size", "--non-uniform", ragged);
  }

  /// A fold has one limit for all kernels, and its own count of local memory.
  void askTheFold(KernelReport &report, FoldOptions own) const {
    uint64_t most = std::min({own.limits.groupItems.value_or(UINT64_MAX),
                              limits.groupItems.value_or(UINT64_MAX),
                              request.barrierGroupItems.value_or(UINT64_MAX)});
    if (!limits.localBytes && most == own.limits.groupItems.value_or(UINT64_MAX))
      return;
    own.limits.localBytes = limits.localBytes;
    if (most != UINT64_MAX)
      own.limits.groupItems = most;
    if (FoldResult result = fold(input, own); !result.output) {
      report.isRefused = true;
      report.diagnostics = std::move(result.diagnostics);
    }
  }

  void addMissingFeatures(KernelVersion &version, const ParsedUnit &parsed, ProgramFacts &facts,
                          const Kernel &kernel, const std::string &mainName) const {
    std::vector<Breach> missing =
        findMissingFeatures(parsed, facts.reachableFrom(*kernel.definition), request, mainName);
    // A driver may build more than it lists.
    if (version.driver && (!missing.empty() || &parsed == unit.get()))
      return;
    if (missing.empty() && missingElsewhere) {
      version.buildFails = true;
      version.notes.push_back("the program does not build: " + missingElsewhere->message);
    }
    version.breaches.insert(version.breaches.begin(), missing.begin(), missing.end());
  }

  void describeOutput(KernelReport &report, const FoldResult &result, const BuildOptions &build,
                      ArgumentSizes arguments) {
    for (unsigned index : report.plan ? report.plan->spilledArguments : std::vector<unsigned>())
      arguments.localBytes = arguments.localBytes - arguments.locals[index] + 1;
    std::unique_ptr<ParsedUnit> output = unit->parseReplacement(*result.output, nullptr);
    ProgramFacts facts(*output);
    std::vector<Kernel> kernels = findKernels(*output);
    const Kernel &kernel = *std::ranges::find(kernels, report.name, &Kernel::name);
    KernelVersion &after = report.after.emplace(
        KernelVersion{kernel.requiredSize, footprintOf(*output, facts, kernel)});
    if (!after.size && !report.isGroupBlind())
      after.size = report.before.size;
    auto inOutput = [&](SourceLine &line) {
      line.file = line.file == input.name ? "<output>" : line.file;
    };
    for (Region &region : after.footprint.regions)
      inOutput(region.start), inOutput(region.end);
    for (auto *list : {&after.footprint.localVariables, &after.footprint.peak.variables})
      for (SizedVariable &variable : *list)
        inOutput(variable.declaration);
    llvm::for_each(after.footprint.peak.calls, inOutput);
    inOutput(after.footprint.peak.line);
    report.itemsPerLane = result.kernels.empty() ? 1 : result.kernels[0].mapping.trips().items();
    measure(report, after, *result.output, build, kernel.requiredSize.has_value(), arguments);
    addMissingFeatures(after, *output, facts, kernel, "<output>");
  }

  void listKeptVariables(KernelReport &report, FoldOptions own, const FoldResult &result) const {
    // After helpers are added, lines are no longer the user's. A fold without them has those.
    own.kernelShapes[own.kernels.front()].popcount = PopcountForm::AsWritten;
    std::erase_if(own.traits.lackedFeatures, [](const std::string &feature) {
      return feature != collectivesFeature && !isSubGroupExtension(feature);
    });
    std::vector<FoldedKernel> plain = result.mapsCounts || !result.suppliedBuiltins.empty()
                                          ? fold(input, own).kernels
                                          : result.kernels;
    for (const KeptVariable &variable : result.kernels[0].kept) {
      report.kept.push_back({variable.name, "", variable.bytes});
      for (const FoldedKernel &kernel : plain)
        if (auto same = std::ranges::find(kernel.kept, variable.name, &KeptVariable::name);
            same != kernel.kept.end())
          report.kept.back().declaration = lineOf(same->place);
    }
    sortBySize(report.kept);
  }

  void measure(const KernelReport &report, KernelVersion &version, const std::string &text,
               const BuildOptions &build, bool isSizeRequired,
               const ArgumentSizes &arguments) const {
    version.localBytes = version.footprint.localBytes + arguments.localBytes;
    try {
      for (const KernelInfo &kernel :
           request.build ? request.build(text) : std::vector<KernelInfo>())
        if (kernel.name == report.name)
          version.driver = kernel;
    } catch (const LaunchError &error) {
      version.buildFails = true;
      version.notes.push_back(std::string("the driver gives no figures: ") + error.what());
    }
    std::string refusal;
    try {
      if (request.gpu)
        version.gpu =
            compileOffline({input.name, text}, build, *request.gpu,
                           {{report.name, version.size, isSizeRequired, arguments.localBytes}})[0];
    } catch (const OfflineError &error) {
      version.notes.push_back(std::string("no register counts: ") + error.what());
      refusal = error.isOverLimit() ? error.what() : "";
    }
    version.breaches = findBreaches(version, report.before.size,
                                    &version == &report.before ? std::nullopt : report.plan,
                                    request, arguments.constants);
    if (!refusal.empty() &&
        llvm::all_of(version.breaches, [](const Breach &breach) { return breach.foldingHelps; }))
      version.breaches.push_back(
          {"compiler", "CL_BUILD_PROGRAM_FAILURE", 0, 0, refusal, &version != &report.before});
  }

  const SourceInput &input;
  ReportRequest request; ///< With the limits of the kernel in hand.
  FoldOptions options;
  Limits limits; ///< As they were given.
  std::unique_ptr<ParsedUnit> unit;
  std::optional<std::string> original;
  std::optional<Breach> missingElsewhere;
};

} // namespace

Report makeReport(const SourceInput &input, const ReportRequest &request) {
  std::optional<std::string> text = decodeSource(input.text);
  if (!text)
    throw Refusal(fold(input, request.fold).diagnostics);
  SourceInput decoded{input.name, std::move(*text)};
  Report report;
  runOnLargeStack([&] { report = Reporter(decoded, request).run(); });
  return report;
}

bool KernelReport::hasUnsizedArguments(const KernelVersion &version) const {
  return llvm::any_of(unsizedArguments, [&](const std::string &name) {
    return &version == &before || !std::ranges::count(spilled, name, &SpilledVariable::name);
  });
}

std::optional<bool> KernelReport::fits(const KernelVersion &version, const Limits &limits) const {
  if (!version.breaches.empty())
    return false;
  bool isKnown = (version.size || isGroupBlind()) && limits.limitsSize() && !version.buildFails &&
                 !isRefused && (!hasUnsizedArguments(version) || !limits.localBytes);
  return isKnown ? std::optional(true) : std::nullopt;
}

std::optional<Extents> foldedGlobalSize(const KernelReport &kernel, const ReportRequest &request) {
  if (!request.globalSize ||
      (kernel.plan && kernel.plan->grouping != LaunchPlan::GroupSize::Folded))
    return request.globalSize;
  Extents asked = *request.globalSize;
  std::optional<Size> logical =
      kernel.plan ? namedSizeFor(*kernel.plan, asked) : kernel.before.size;
  if (!logical || !kernel.last().size)
    return std::nullopt;
  if (kernel.plan)
    asked = roundUpToGroups(asked, extentsOf(*logical));
  PhysicalLaunch<uint64_t> launch;
  if (LaunchPlan{*logical, *kernel.last().size}.place(asked.size(), asked.data(), launch) !=
      LaunchPlan::Misfit::None)
    return std::nullopt;
  return Extents(launch.globalSize.begin(), launch.globalSize.begin() + asked.size());
}

} // namespace clfold
