#include "Suffix.h"

#include "Remarks.h"
#include "clfold/Analysis/References.h"
#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Rewrite/Output.h"
#include "clfold/Rewrite/PrintedCode.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

[[noreturn]] void refuseAt(const Program &program, TokenIndex at, std::string message) {
  throw Refusal(program.tokens.diagnose(Diagnostic::Severity::Error, at, std::move(message)));
}

Words inactiveWords(Program &program) {
  Words words;
  for (uint32_t index = 0; index < program.tokens.source.conditionals.size(); ++index)
    program.variants.anyInactive(index, [&](const RawToken &token) {
      if (token.kind == TokenKind::Word)
        words.insert(token.text);
      return false;
    });
  return words;
}

/// A branch that was not taken keeps the old name, so a build must not take it.
void assumeNoOtherReferences(Program &program, const NewNames &names) {
  for (uint32_t index = 0; index < program.tokens.source.conditionals.size(); ++index) {
    bool followsName = false;
    if (program.variants.anyInactive(index, [&](const RawToken &token) {
          return std::exchange(followsName, names.contains(token.text)) && token.text == "(";
        }))
      program.assumptions.conditionals.insert(index);
  }
}

/// What each token that changes becomes.
std::map<TokenIndex, std::string> findReplacements(const Program &program, const NewNames &names) {
  std::map<TokenIndex, std::string> replacements;
  for (const Kernel &kernel : findKernels(program.unit)) {
    auto name = names.find(kernel.name);
    if (name == names.end())
      continue;
    for (TokenIndex at : referencesTo(program.unit, kernel))
      replacements[at] = name->second;
    for (TokenIndex at = kernel.body.begin; at < kernel.body.end; ++at)
      if (program.tokens[at].text == "__func__" || program.tokens[at].text == "__FUNCTION__")
        replacements[at] = stringLiteral(kernel.name);
  }
  return replacements;
}

std::vector<std::string> kernelNamesOf(const ParsedUnit &unit) {
  std::vector<std::string> names;
  for (const Kernel &kernel : findKernels(unit))
    names.push_back(kernel.name);
  return names;
}

void rename(const NewNames &names, std::vector<std::string> &kernels) {
  for (std::string &kernel : kernels)
    if (auto name = names.find(kernel); name != names.end())
      kernel = name->second;
}

} // namespace

NewNames findEarlierNames(std::string_view text, const FoldOptions &options) {
  NewNames names;
  for (const FoldedKernel &kernel : readHeaders(text))
    if (!kernel.originalName.empty() && kernel.name == kernel.originalName + options.kernelSuffix)
      names[kernel.originalName] = kernel.name;
  return names;
}

NewNames chooseNewNames(Program &program, const std::vector<Kernel> &kernels,
                        const std::vector<KernelPlan> &plans, const FoldOptions &options) {
  if (options.kernelSuffix.empty())
    return {};
  std::vector<FoldedKernel> earlierFolds =
      readHeaders(program.tokens.source.files[Preprocessed::mainFile].text);
  Words inactive = inactiveWords(program);
  NewNames names;
  for (const Kernel &kernel : kernels) {
    auto earlier = std::ranges::find(earlierFolds, kernel.name, &FoldedKernel::name);
    bool isRecorded = earlier != earlierFolds.end();
    if ((!options.kernels.empty() && !llvm::is_contained(options.kernels, kernel.name)) ||
        (isRecorded && kernel.name == earlier->originalName + options.kernelSuffix))
      continue;
    if (isRecorded)
      refuseAt(program, kernel.nameToken,
               "'" + kernel.name + "' is from an output of clfold that lacks the suffix '" +
                   options.kernelSuffix + "'; fold the original instead");
    if (auto plan = std::ranges::find(plans, &kernel, &KernelPlan::kernel);
        plan == plans.end() || !plan->wasGivenSize)
      continue;
    std::string name = kernel.name + options.kernelSuffix;
    if (program.unit.usesName(name) || inactive.contains(name))
      refuseAt(program, kernel.nameToken,
               "this kernel would be named '" + name +
                   "', which the program or OpenCL already uses; choose another --kernel-suffix");
    for (TokenIndex at = kernel.body.begin; at < kernel.body.end; ++at)
      if (program.tokens[at].text == "__PRETTY_FUNCTION__")
        refuseAt(program, at, "--kernel-suffix would change this text; use __func__");
    names[kernel.name] = std::move(name);
  }
  return names;
}

void useNewNames(const NewNames &names, FoldOptions &options) {
  rename(names, options.kernels);
  auto renameKeys = [&](auto &byKernel) {
    for (const auto &[old, name] : names)
      if (auto entry = byKernel.extract(old))
        byKernel[name] = std::move(entry.mapped());
  };
  renameKeys(options.kernelSizes);
  renameKeys(options.launch.moreSizes);
  renameKeys(options.launch.anyUpTo);
  renameKeys(options.kernelShapes);
  renameKeys(options.tunedShapes);
}

MappedProgram renameKernels(const ParsedUnit &unit, const MappedProgram &earlier,
                            const NewNames &names, const FoldOptions &options) {
  Program program(unit);
  MappedProgram renamed{nullptr, earlier.pinnedMacros, earlier.lines};
  Draft draft;
  for (const auto &[at, text] : findReplacements(program, names))
    draft.edits.push_back({{at, at + 1}, Code(text).standingFor({at, at + 1})});
  assumeNoOtherReferences(program, names);
  draft.lines = followsLines(options) ? &renamed.lines : nullptr;
  draft.preamble = [&](const Pins &pins) {
    renamed.pinnedMacros.insert(pins.macros.begin(), pins.macros.end());
    return std::string();
  };
  std::vector<std::string> expected = kernelNamesOf(unit);
  rename(names, expected);
  draft.check = [&](const std::string &text) {
    renamed.unit = unit.parseReplacement(text, nullptr);
    return kernelNamesOf(*renamed.unit) == expected
               ? Diagnostics()
               : Diagnostics{{Diagnostic::Severity::Error, "a kernel has the wrong name"}};
  };
  writeChecked(program, std::move(draft), nullptr);
  return renamed;
}

} // namespace clfold
