#include "Hollow.h"

#include "clfold/Analysis/References.h"
#include "clfold/Analysis/SizeAttributes.h"
#include "clfold/Rewrite/Output.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

TokenEdit replace(TokenRange range, const char *text) {
  return {range, range.empty() ? Code(text) : Code(text).standingFor(range)};
}

void addParameter(const ParsedUnit &unit, const Kernel &kernel, std::vector<TokenEdit> &edits) {
  for (TokenRange list : parameterListsOf(unit, kernel))
    edits.push_back(parameterCountOf(kernel) ? replace({list.end, list.end}, ", int clfold_hollow")
                                             : replace(list, "int clfold_hollow"));
}

void apply(Draft draft, Program &program, WholeProgram &whole) {
  if (draft.edits.empty())
    return;
  draft.pastesHeaders = true;
  draft.preamble = [](const Pins &) { return std::string(); };
  draft.check = [&](const std::string &text) {
    program.unit.parseReplacement(text, nullptr);
    return Diagnostics();
  };
  whole.source.text = writeChecked(program, std::move(draft), nullptr);
  whole.options.build.forcedIncludes.clear();
}

} // namespace

bool callsSubGroups(ProgramFacts &facts, const clang::FunctionDecl &definition) {
  return facts.of(definition).effects.has(Effect::SubGroup);
}

bool callsLackedCollectives(ProgramFacts &facts, const clang::FunctionDecl &definition,
                            const Traits &traits) {
  return traits.lackedFeatures.contains(collectivesFeature) &&
         llvm::any_of(facts.reachableFrom(definition), [&](const clang::FunctionDecl *function) {
           return llvm::any_of(facts.of(*function).calls, [](const clang::CallExpr *call) {
             return classifyBuiltin(builtinNameOf(*call)) == Builtin::Collective;
           });
         });
}

std::vector<std::string> hollowOut(WholeProgram &whole, const Hollowing &hollowing) {
  std::unique_ptr<ParsedUnit> unit = parseUnit(whole);
  Program program(*unit);
  const FoldOptions &options = whole.options;
  std::vector<Kernel> kernels = findKernels(*unit);
  std::vector<const clang::FunctionDecl *> staying;
  if (auto kernel = std::ranges::find(kernels, hollowing.kept, &Kernel::name);
      kernel != kernels.end())
    staying = program.facts.reachableFrom(*kernel->definition);
  auto isHollow = [&](const clang::FunctionDecl *function) {
    return !llvm::is_contained(staying, function) &&
           (hollowing.others.contains(nameOf(*function)) ||
            (options.subGroupSize && callsSubGroups(program.facts, *function)) ||
            callsLackedCollectives(program.facts, *function, options.traits));
  };

  Draft draft;
  // Nothing calls such a helper any more. It never returns, so it needs no value.
  for (const clang::FunctionDecl *function : findDefinitions(*unit))
    if (isHollow(function))
      draft.edits.push_back(
          replace(bodyOf(*unit, *function), isKernel(*function) ? "{}" : "{ for (;;) {} }"));
  std::vector<std::string> names;
  for (const Kernel &kernel : kernels) {
    // A driver refuses to build a width that it lacks.
    if (options.subGroupSize && !llvm::is_contained(staying, kernel.definition))
      for (TokenRange attribute : kernel.widthAttributes)
        draft.edits.push_back({attribute, {}});
    if (!isHollow(kernel.definition))
      continue;
    addParameter(*unit, kernel, draft.edits);
    names.push_back(kernel.name);
  }
  apply(std::move(draft), program, whole);
  return names;
}

void dropRequiredSizes(WholeProgram &whole, const std::set<std::string> &kernels) {
  std::unique_ptr<ParsedUnit> unit = parseUnit(whole);
  Program program(*unit);
  Draft draft;
  for (const Kernel &kernel : findKernels(*unit))
    for (TokenRange arguments : kernel.sizeArguments)
      // An empty list of attributes is valid.
      if (TokenIndex name = arguments.begin - 2;
          kernels.contains(kernel.name) && bindsGroupSize(program.tokens[name].text))
        draft.edits.push_back({{name, arguments.end + 1}, {}});
  apply(std::move(draft), program, whole);
}

} // namespace clfold
