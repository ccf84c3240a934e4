#include "Substitute.h"

#include "Hollow.h"
#include "Inspect.h"
#include "clfold/Target/Features.h"
#include "clfold/Verify/Subject.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

bool requiresMore(const Kernel &kernel, uint64_t most) {
  return most && kernel.requiredSize && kernel.requiredSize->items() > most;
}

std::string withoutSizes(WholeProgram program, std::string text,
                         const std::set<std::string> &kernels) {
  if (kernels.empty())
    return text;
  program.source.text = std::move(text);
  program.options.build.forcedIncludes.clear();
  dropRequiredSizes(program, kernels);
  return std::move(program.source.text);
}

/// Why clfold refuses to fold these kernels, or nothing.
std::string tryFolding(WholeProgram program, std::vector<std::string> kernels) {
  forgetEarlierFolds(program.source.text);
  program.options.kernels = std::move(kernels);
  program.options.limits = {1};
  program.options.physicalSize.reset();
  program.options.optimises = false;
  FoldResult result = fold(program.source, program.options);
  return result.output ? "" : firstError(result.diagnostics);
}

/// One that cannot be folded keeps its size. The build then fails as it did, since a program that
/// tries smaller sizes in turn would otherwise stop at one that cannot run.
std::set<std::string> chooseUnsized(const WholeProgram &hollowed, std::vector<Kernel> kernels,
                                    ProgramFacts &facts, const Record &request, Record &answer) {
  std::erase_if(kernels, [&](const Kernel &kernel) {
    return !requiresMore(kernel, request.number("most required"));
  });
  std::vector<std::string> all;
  llvm::append_range(all,
                     llvm::map_range(kernels, [](const Kernel &kernel) { return kernel.name; }));
  bool foldsAll = all.empty() || tryFolding(hollowed, all).empty();
  std::set<std::string> names;
  for (const Kernel &kernel : kernels) {
    std::string obstacle = stateOf(facts, kernel);
    if (obstacle.empty() && !foldsAll)
      obstacle = tryFolding(hollowed, {kernel.name});
    if (!obstacle.empty()) {
      answer.add("keeps size", "'" + kernel.name + "' requires groups of " +
                                   kernel.requiredSize->str() +
                                   ", and cannot be folded: " + obstacle);
      continue;
    }
    names.insert(kernel.name);
    answer
        .add("required size",
             Record().add("name", kernel.name).add("size", kernel.requiredSize->str(",")).encode())
        .add("supplied", "the required size of " + kernel.name);
  }
  return names;
}

void writeHollowed(const WholeProgram &original, const Record &request, Record &answer,
                   Hollowing hollowing = {}) {
  WholeProgram program = original;
  std::vector<std::string> hollow = hollowOut(program, hollowing);
  if (!request.text("shrunk to").empty()) {
    program.source.text = shrinkOthers(program, request);
    program.options.build.forcedIncludes.clear();
  }
  // This defines the macros and supplies the built-ins. Lockstep depends on each launch.
  program.options.isLockstep = false;
  FoldResult result = fold(program.source, program.options);
  if (!result.output)
    throw Refusal(result.diagnostics);
  // A kernel with a required size is folded if only another build would call sub-group functions.
  size_t before = hollowing.others.size();
  for (const FoldedKernel &kernel : result.kernels)
    if (kernel.subGroupWidth)
      hollowing.others.insert(kernel.name);
  if (hollowing.others.size() != before)
    return writeHollowed(original, request, answer, std::move(hollowing));

  for (const std::string &function : result.suppliedBuiltins)
    answer.add("supplied", function);
  std::unique_ptr<ParsedUnit> unit = parseUnit(original);
  ProgramFacts facts(*unit);
  std::vector<Kernel> kernels = findKernels(*unit);
  std::vector<Signature> signatures = findSignatures(*unit);
  std::set<std::string> unsized = chooseUnsized(program, kernels, facts, request, answer);
  answer.add("text", withoutSizes(program, *result.output, unsized));
  for (auto [kernel, signature] : llvm::zip(kernels, signatures)) {
    if (callsLackedCollectives(facts, *kernel.definition, original.options.traits))
      answer.add("supplied", "collectives in " + kernel.name);
    if (llvm::is_contained(hollow, kernel.name))
      answer.add("hollow kernel",
                 Record()
                     .add("name", kernel.name)
                     .add("parameters", lettersFor(signature))
                     .add("local bytes", std::to_string(declaredLocalBytes(*unit, facts, kernel)))
                     .encode());
  }
  if (program.source.text == original.source.text && request.text("shrunk to").empty() &&
      result.suppliedBuiltins.empty() && unsized.empty() &&
      !(original.options.subGroupSize && concernsSubGroups(*unit, facts)))
    answer.add("is needless", "yes");
}

} // namespace

void distrustBuiltins(const Record &request, FoldOptions &options) {
  std::string distrusted = request.text("distrusts");
  for (std::string_view feature : suppliedFeatures)
    if (distrusted == "all" || (!distrusted.empty() && feature != collectivesFeature))
      options.traits.lackedFeatures.emplace(feature);
}

bool isShrunk(const Record &request, uint64_t localBytes) {
  return !request.text("shrunk to").empty() && localBytes > request.number("shrunk to");
}

std::string shrinkOthers(WholeProgram program, const Record &request) {
  std::unique_ptr<ParsedUnit> unit = parseUnit(program);
  ProgramFacts facts(*unit);
  FoldOptions options = onlyReading(program.options);
  options.traits = program.options.traits;
  options.traits.lackedFeatures.clear();
  options.pastesHeaders = true;
  for (const Kernel &kernel : findKernels(*unit))
    if (kernel.name != request.text("kernel") &&
        isShrunk(request, declaredLocalBytes(*unit, facts, kernel))) {
      if (std::string state = stateOf(facts, kernel); !state.empty())
        throw Refusal(
            Diagnostic{Diagnostic::Severity::Error, "in '" + kernel.name + "', " + state});
      options.kernels.push_back(kernel.name);
    }
  if (options.kernels.empty())
    return withHeaders(program);
  options.launch.spillsLocalMemory = true;
  options.limits.localBytes = request.number("shrunk to");
  forgetEarlierFolds(program.source.text);
  FoldResult result = fold(program.source, options);
  if (!result.output)
    throw Refusal(result.diagnostics);
  return *result.output;
}

std::string withoutLargeSizes(WholeProgram program, std::string text, const Record &request) {
  std::set<std::string> others;
  // Nobody has asked the driver of a profile, so it is taken to be as strict as any.
  uint64_t most = request.number(request.text("profile").empty() ? "most required" : "group items");
  if (most)
    for (const Kernel &kernel : findKernels(*parseUnit(program)))
      if (kernel.name != request.text("kernel") && requiresMore(kernel, most))
        others.insert(kernel.name);
  try {
    return withoutSizes(std::move(program), text, others);
  } catch (const Refusal &) {
    return text; // The driver is the judge.
  }
}

void writeSubstitute(WholeProgram program, const Record &request, Record &answer) {
  distrustBuiltins(request, program.options);
  writeHollowed(program, request, answer);
}

} // namespace clfold
