#include "clfold/LayerService/LayerService.h"

#include "Hollow.h"
#include "Inspect.h"
#include "Probe.h"
#include "Substitute.h"
#include "Units.h"
#include "clfold/Analysis/Kernels.h"
#include "clfold/Analysis/Signature.h"
#include "clfold/Device/WorkerCommand.h"
#include "clfold/Geometry/LaunchPlanJson.h"
#include "clfold/LayerService/Trimming.h"
#include "clfold/Support/Json.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Verify/Subject.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::StringRef;

/// The options as the host wrote them, since drivers differ in how they read quotes. The output
/// has its -include files pasted, and may earn warnings that the original did not.
std::string optionsForDriver(const Record &request) {
  std::string given = optionsOfUnit(request.text("unit"), request);
  std::string linked = request.text("link options");
  std::string options;
  bool skipsValue = false;
  for (StringRef word : llvm::split(given, ' '))
    if (!word.empty() && std::exchange(skipsValue, word == "-include"))
      continue;
    else if (word != "-Werror" && !word.starts_with("-include"))
      options += word.str() + " ";
  for (StringRef word : llvm::split(linked, ' '))
    if (word.starts_with("-cl-"))
      options += (word == "-cl-no-signed-zeroes" ? "-cl-no-signed-zeros" : word.str()) + " ";
  return StringRef(options).trim().str();
}

/// Those that cannot tell how they are grouped, whatever the device defines.
std::set<std::string> findBlindKernels(WholeProgram program, const std::vector<Kernel> &kernels,
                                       ProgramFacts &facts) {
  program.options = onlyReading(program.options);
  program.options.launch.followsPlan = true;
  for (const Kernel &kernel : kernels)
    if (!kernel.requiredSize && !kernel.declaresLocalMemory &&
        !callsSubGroups(facts, *kernel.definition))
      program.options.kernels.push_back(kernel.name);
  std::set<std::string> names;
  if (program.options.kernels.empty())
    return names;
  if (FoldResult result = fold(program.source, program.options); result.output)
    for (const FoldedKernel &kernel : result.unfolded)
      if (kernel.plan().grouping == LaunchPlan::GroupSize::Irrelevant)
        names.insert(kernel.name);
  return names;
}

bool hasConditionals(const Preprocessed &source) {
  return llvm::any_of(source.conditionals, [&](const Conditional &conditional) {
    return source.files[conditional.file].role != SourceFile::Role::System;
  });
}

void foldKernel(WholeProgram program, const Record &request, Record &answer);

/// Why clfold refuses those that it does, of the kernels whose size a program may take from the
/// limits. Folding all at once nearly always shows that there are none.
std::map<std::string, std::string> findRefusedFolds(const WholeProgram &program,
                                                    const std::vector<std::string> &kernels,
                                                    const Record &request) {
  constexpr uint64_t logical = 256, physical = 128;
  WholeProgram all = program;
  forgetEarlierFolds(all.source.text);
  all.options.kernels = kernels;
  all.options.localSize = Size{{logical, 1, 1}};
  all.options.limits = {physical};
  all.options.optimises = all.options.isLockstep = false;
  std::map<std::string, std::string> refusals;
  if (kernels.empty() || fold(all.source, all.options).output)
    return refusals;
  for (const std::string &kernel : kernels)
    try {
      Record trial, ignored;
      trial.add("kernel", kernel)
          .add("logical", std::to_string(logical))
          .add("group items", std::to_string(physical))
          .add("shrunk to", request.text("shrunk to"));
      foldKernel(program, trial, ignored);
    } catch (const Refusal &refusal) {
      refusals[kernel] = firstError(refusal.reasons);
    }
  return refusals;
}

void survey(const WholeProgram &program, const Record &request, Record &answer) {
  std::unique_ptr<ParsedUnit> unit = parseUnit(program);
  ProgramFacts facts(*unit);
  std::vector<Kernel> kernels = findKernels(*unit);
  std::vector<Signature> signatures = findSignatures(*unit);
  std::set<std::string> blind = findBlindKernels(program, kernels, facts);
  std::vector<std::string> unsized;
  for (const Kernel &kernel : kernels)
    if (!kernel.requiredSize && !blind.contains(kernel.name))
      unsized.push_back(kernel.name);
  std::map<std::string, std::string> refused = findRefusedFolds(program, unsized, request);
  for (auto [kernel, signature] : llvm::zip(kernels, signatures)) {
    Record record;
    record.add("name", kernel.name).add("parameters", lettersFor(signature));
    uint64_t localBytes = declaredLocalBytes(*unit, facts, kernel);
    if (isShrunk(request, localBytes))
      record.add("is shrunk", "yes").add("local bytes", std::to_string(localBytes));
    if (callsSubGroups(facts, *kernel.definition))
      record.add("calls sub-groups", "yes");
    if (kernel.requiredSubGroupSize)
      record.add("required width", std::to_string(*kernel.requiredSubGroupSize));
    if (blind.contains(kernel.name))
      record.add("is blind", "yes");
    if (refused.contains(kernel.name))
      record.add("fold's refusal", refused[kernel.name]);
    if (std::string state = stateOf(facts, kernel); !state.empty())
      record.add("refusal", state).add("has state", "yes");
    for (const clang::FunctionDecl *function : facts.reachableFrom(*kernel.definition))
      if (!facts.of(*function).obstacles.empty())
        record.add("refusal", firstError(facts.of(*function).obstacles));
    answer.add("kernel", record.encode());
  }
  bool isConcerned = concernsSubGroups(*unit, facts);
  if (isConcerned)
    answer.add("concerns sub-groups", "yes");
  if ((program.options.isLockstep || (program.options.subGroupSize && isConcerned)) &&
      hasConditionals(unit->tokens().source))
    answer.add("needs macros", "yes");
  answer.add("text", withHeaders(program));
}

void readFoldRequest(const Record &request, const Signature &signature, FoldOptions &options) {
  const std::string &name = signature.kernel;
  options.dropsOtherSubGroupKernels = true;
  options.kernels = {name};
  if (std::optional<Size> logical = parseSize(request.text("logical")))
    options.kernelSizes = {{name, *logical}};
  if (uint64_t bound = request.number("any up to"))
    options.launch.anyUpTo = {{name, bound}};
  // A launch that lockstep affects comes with its size.
  if (options.kernelSizes.empty() && options.launch.anyUpTo.empty())
    options.isLockstep = false;
  if (uint64_t items = request.number("group items"))
    options.limits = {items, parseSize(request.text("extents"))};
  options.launch.isNonUniform = !request.text("is ragged").empty();
  options.launch.maxGroups = request.number("max groups");
  if (request.text("local bytes").empty())
    return;
  options.launch.spillsLocalMemory = true;
  options.limits.localBytes = request.number("local bytes");
  for (auto [parameter, bytes] : llvm::zip(signature.parameters, request.all("argument bytes")))
    if (letterFor(parameter) == 'l')
      options.launch.argumentBytes[parameter.name] = parseCount(bytes, UINT64_MAX).value_or(1);
}

/// As in "blur from 16x16 to 12, spilling tile".
std::string summarise(const FoldedKernel &kernel, bool isLockstep) {
  LaunchPlan plan = kernel.plan();
  std::string text = kernel.name;
  if (plan.grouping != LaunchPlan::GroupSize::Folded)
    text += " at its own size";
  else
    text +=
        " from " +
        (plan.anyUpTo ? "any size up to " + std::to_string(plan.anyUpTo) : plan.logical().str()) +
        " to " + plan.physical.str();
  if (kernel.needsWidth)
    text += ", with sub-groups of " + std::to_string(kernel.subGroupWidth) +
            (isLockstep ? " in lockstep" : "");
  if (plan.isNonUniform)
    text += ", with short groups";
  if (plan.maxGroups)
    text += ", in batches of " + std::to_string(plan.maxGroups);
  const char *separator = ", spilling ";
  for (const SpilledVariable &variable : kernel.spilled)
    text += std::exchange(separator, " and ") + variable.name;
  return text;
}

/// One without a size is in neither list if it needs no change.
FoldedKernel findResult(const FoldResult &result, const std::string &name) {
  for (const FoldedKernel &kernel :
       llvm::concat<const FoldedKernel>(result.kernels, result.unfolded))
    if (kernel.name == name)
      return kernel;
  FoldedKernel unchanged{name};
  unchanged.otherPlan.emplace().grouping = LaunchPlan::GroupSize::AsLaunched;
  return unchanged;
}

Signature signatureOf(const ParsedUnit &unit, const std::string &kernel) {
  std::vector<Signature> signatures = findSignatures(unit);
  auto signature = std::ranges::find(signatures, kernel, &Signature::kernel);
  if (signature == signatures.end())
    throw Refusal(Diagnostic{Diagnostic::Severity::Error, "clfold does not find it in the source"});
  return std::move(*signature);
}

/// If the fold is refused, so is the launch's own, which then says why.
bool needsLockstep(WholeProgram program, const Record &request) {
  forgetEarlierFolds(program.source.text);
  readFoldRequest(request, signatureOf(*parseUnit(program), request.text("kernel")),
                  program.options);
  FoldResult result = fold(program.source, program.options);
  return !result.output || findResult(result, request.text("kernel")).needsWidth;
}

/// The host has been told `width`. Where the kernel cannot have that, it gets what the device gives
/// a smaller group.
FoldResult foldAtDriversWidth(const WholeProgram &program, uint64_t width, Record &answer) {
  WholeProgram widened = program;
  widened.options.subGroupSize = width;
  std::string obstacle = "it tests for sub-group extensions that the device lacks";
  try {
    if (readAlike(program, widened)) {
      FoldResult result = fold(widened.source, widened.options);
      if (!result.output)
        throw Refusal(result.diagnostics);
      answer.add("driver's width", std::to_string(width));
      return result;
    }
  } catch (const Refusal &refusal) {
    obstacle = firstError(refusal.reasons);
  }
  answer.add("warning",
             "its sub-groups may not be those that clGetKernelSubGroupInfo tells: " + obstacle);
  return fold(program.source, program.options);
}

/// The user's one size is for all kernels, so it is only a bound.
void fitPhysicalSize(FoldOptions &options) {
  if (!options.physicalSize || !options.limits.limitsSize()) {
    options.physicalSize.reset();
    return;
  }
  Size &size = *options.physicalSize;
  for (unsigned d = 0; d < dimensionCount && !options.kernelSizes.empty(); ++d)
    size[d] = std::min(size[d], options.kernelSizes.begin()->second[d]);
  while (!options.limits.allows(size))
    *std::ranges::max_element(size.extents) /= 2;
}

void foldKernel(WholeProgram program, const Record &request, Record &answer) {
  distrustBuiltins(request, program.options);
  std::string name = request.text("kernel");
  std::unique_ptr<ParsedUnit> unit = parseUnit(program);
  ProgramFacts facts(*unit);
  Signature signature = signatureOf(*unit, name);
  std::vector<Kernel> kernels = findKernels(*unit);
  const Kernel &kernel = *std::ranges::find(kernels, name, &Kernel::name);
  if (std::string state = stateOf(facts, kernel); !state.empty())
    throw Refusal(Diagnostic{Diagnostic::Severity::Error, state});
  if (llvm::any_of(findDefinitions(*unit), [&](const clang::FunctionDecl *function) {
        return callsLackedCollectives(facts, *function, program.options.traits);
      })) {
    hollowOut(program, {name});
    program.options.isWholeProgram = true;
  }
  if (!request.text("shrunk to").empty()) {
    program.source.text = shrinkOthers(program, request);
    program.options.build.forcedIncludes.clear();
  }
  forgetEarlierFolds(program.source.text);
  readFoldRequest(request, signature, program.options);

  fitPhysicalSize(program.options);

  bool hasSubGroups = callsSubGroups(facts, *kernel.definition);
  answer.add("calls sub-groups", hasSubGroups ? "yes" : "");
  uint64_t width = hasSubGroups ? request.number("driver's width") : 0;
  FoldResult result =
      width ? foldAtDriversWidth(program, width, answer) : fold(program.source, program.options);
  if (!result.output)
    throw Refusal(result.diagnostics);
  result.output = withoutLargeSizes(program, *result.output, request);
  FoldedKernel folded = findResult(result, name);
  LaunchPlan plan = folded.plan();
  checkInvariant(plan.grouping != LaunchPlan::GroupSize::AsLaunched ||
                     !program.options.limits.limitsSize(),
                 "the kernel was not folded");
  checkInvariant(plan.maxGroups == program.options.launch.maxGroups,
                 "the kernel does not run in batches");
  program.source.text = *result.output;
  program.options.build.forcedIncludes.clear();
  answer.add("text", withoutOtherKernels(program.source, program.options, name))
      .add("plan", formatJson(writeLaunchPlan(plan)))
      .add("parameters", lettersFor(signature))
      .add("summary", summarise(folded, program.options.isLockstep));
  if (program.options.limits.localBytes == 0)
    answer.add("spills all", "yes");
  for (const Diagnostic &warning : result.diagnostics)
    answer.add("warning", oneLine(warning));
}

} // namespace

Record answerLayer(const Record &request, const FlagReader &readFlags) {
  Record answer;
  std::optional<Surroundings> surroundings;
  try {
    if (!request.text("probe").empty())
      return answer.add("text", runProbe(request));
    surroundings.emplace(request);
    runOnLargeStack([&] {
      WholeProgram program = linkUnits(readUnits(request, *surroundings));
      answer.add("absent faults", listFaults(program.options.traits.absentFaults));
      if (std::string flags = request.text("fold flags"); !flags.empty())
        readFlags(splitCommand(flags), request.text("kernel"), program.options);
      if (!request.text("wants substitute").empty())
        writeSubstitute(program, request, answer);
      else if (request.text("kernel").empty())
        survey(program, request, answer);
      else if (!request.text("asks lockstep").empty())
        answer.add("is needless", needsLockstep(std::move(program), request) ? "" : "yes");
      else
        foldKernel(std::move(program), request, answer);
    });
    answer.add("options", optionsForDriver(request));
  } catch (const Refusal &refusal) {
    answer = Record().add("refusal", firstError(refusal.reasons));
  } catch (const std::exception &error) {
    answer = Record().add("refusal", error.what()).add("is transient", "yes");
  }
  if (!surroundings)
    return answer;
  if (std::string header = surroundings->findUnreachedHeader(); !header.empty())
    answer = Record().add(
        "refusal", "it includes '" + header +
                       "' by an absolute path; put the board's file there on the workstation");
  surroundings->describe(answer);
  return answer;
}

} // namespace clfold
