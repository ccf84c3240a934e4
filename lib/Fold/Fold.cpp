#include "clfold/Fold/Fold.h"

#include "EarlyReturns.h"
#include "FoldKernel.h"
#include "Header.h"
#include "LastStage.h"
#include "LockstepWarning.h"
#include "MissingBuiltins.h"
#include "Remains.h"
#include "Remarks.h"
#include "Statics.h"
#include "Suffix.h"
#include "clfold/Fold/Shapes.h"
#include "clfold/Fold/SubGroupMacros.h"
#include "clfold/Fold/Warnings.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Popcount/MapCounts.h"
#include "clfold/Rewrite/Output.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;
using Expectations = std::map<std::string, std::string, std::less<>>;

/// Returns what is wrong with the parsed output, or nothing.
Diagnostics checkOutput(const ParsedUnit &unit, const Expectations &expected,
                        const std::vector<FoldedKernel> &kernels) {
  Diagnostics faults;
  size_t found = 0;
  for (const clang::FunctionDecl *function : findDefinitions(unit)) {
    auto tokens = expected.find(nameOf(*function));
    if (tokens == expected.end())
      continue;
    ++found;
    std::string actual = tokenText(sourceCode(unit.tokens(), unit.tokensOf(*function)));
    if (!actual.ends_with(tokens->second))
      faults.push_back({Severity::Error, "a macro changes the meaning of '" + tokens->first + "'"});
  }
  if (found != expected.size())
    faults.push_back({Severity::Error, "a rewritten function is missing"});
  std::map<std::string, std::optional<Size>> sizes = requiredSizesOf(unit);
  for (const FoldedKernel &kernel : kernels)
    if (sizes[kernel.name] != kernel.mapping.physical)
      faults.push_back(
          {Severity::Error, "'" + kernel.name + "' has the wrong reqd_work_group_size"});
  return faults;
}

/// Folds the kernels of `plans`. `pinnedMacros`, `lines` and `names` are from earlier stages.
std::string foldKernels(Program &program, const std::vector<Kernel> &kernels,
                        const std::vector<KernelPlan> &plans, const FoldOptions &options,
                        PinnedMacros pinnedMacros, LineMap lines, const NewNames &names,
                        FoldResult &result) {
  Draft draft{keepOriginalsForCallers(program, kernels, plans)};
  Expectations expected;
  for (const KernelPlan &plan : plans) {
    KernelEdits kernel =
        foldKernel(program, plan, optionsForKernel(options, plan.kernel->name), result.trace);
    if (!kernel.edits.empty())
      (plan.rewritesBody() ? draft.folded : draft.resized).push_back(plan.kernel);
    std::ranges::move(kernel.edits, std::back_inserter(draft.edits));
    expected.insert(kernel.expected.begin(), kernel.expected.end());
    for (const auto &[old, name] : names)
      if (name == kernel.summary.name)
        kernel.summary.originalName = old;
    (plan.isBlind() ? result.unfolded : result.kernels).push_back(std::move(kernel.summary));
    if (options.remarks)
      for (const Remark &remark : kernel.remarks)
        result.diagnostics.push_back(diagnose(remark, program.tokens, lines));
  }
  std::ranges::move(moveSharedStatics(program), std::back_inserter(draft.edits));
  removeRemains(program, kernels, plans, options, draft);
  std::string_view text = program.tokens.source.files[Preprocessed::mainFile].text;
  draft.pastesHeaders = options.pastesHeaders;
  draft.isWholeProgram = options.isWholeProgram;
  std::set<std::string> newWarnings = program.unit.newWarnings();
  auto lastStageOn = [&](const ParsedUnit &unit) {
    return hasLastStage(options)
               ? runLastStage({unit, kernels, pinnedMacros, newWarnings, lines}, options, result)
               : std::nullopt;
  };
  auto finish = [&](const std::string &preamble, std::string_view body) {
    return withLineEnding(preamble, lineEndingOf(text))
        .append(options.addsLineDirectives ? lines.addDirectives(body) : std::string(body));
  };
  if (draft.edits.empty() && draft.droppedLines.empty() && names.empty() && newWarnings.empty() &&
      !draft.pastesHeaders && program.unit.options().forcedIncludes.empty()) {
    std::optional<std::string> batched = lastStageOn(program.unit);
    return batched ? *batched : finish(writeOptionChecks(options, pinnedMacros), text);
  }

  // A stage that may follow writes the header and #line, and reads on from the check's parse.
  bool isLast = !hasLastStage(options);
  draft.addsLineDirectives = isLast && options.addsLineDirectives;
  draft.lines = !isLast || options.addsLineDirectives ? &lines : nullptr;
  auto header = [&] {
    return writeHeader(result, options, pinnedMacros) + silenceWarnings(newWarnings);
  };
  draft.preamble = [&](const Pins &pins) {
    pinnedMacros.insert(pins.macros.begin(), pins.macros.end());
    return isLast ? header() : "";
  };
  std::unique_ptr<ParsedUnit> parsed;
  draft.check = [&](const std::string &output) {
    parsed = program.unit.parseReplacement(
        output, [&](std::string_view name) { return !isLast || expected.contains(name); });
    newWarnings.merge(parsed->newWarnings());
    return checkOutput(*parsed, expected, result.kernels);
  };
  std::string output =
      writeChecked(program, std::move(draft), options.tracesPasses ? &result.trace : nullptr);
  if (isLast)
    return output;
  std::optional<std::string> batched = lastStageOn(*parsed);
  return batched ? *batched : finish(header(), output);
}

/// Parses for the device, and adds to `options` those of its macros that the program mentions.
std::unique_ptr<ParsedUnit> parseForDevice(const SourceInput &input, FoldOptions &options,
                                           FoldResult &result) {
  assumeSubGroups(options);
  BuildOptions all = options.build;
  all.macros.insert(all.macros.begin(), options.deviceMacros.begin(), options.deviceMacros.end());
  std::unique_ptr<ParsedUnit> unit = ParsedUnit::parse(input, all);
  std::vector<MacroOption> mentioned;
  for (const MacroOption &macro : options.deviceMacros)
    if (!options.build.findMacro(macro.name) &&
        llvm::any_of(unit->tokens().source.files, [&](const SourceFile &file) {
          return file.role != SourceFile::Role::System &&
                 file.text.find(macro.name) != std::string_view::npos;
        })) {
      mentioned.push_back(macro);
      if (!isProvidedMacro(macro, options))
        result.deviceOptions.push_back((macro.defines ? "-D" : "-U") + macro.argument);
    }
  options.build.macros.insert(options.build.macros.begin(), mentioned.begin(), mentioned.end());
  return unit;
}

std::vector<KernelPlan> planProgram(Program &program, const std::vector<Kernel> &kernels,
                                    const FoldOptions &options, Diagnostics &diagnostics) {
  std::vector<KernelPlan> plans = planKernels(program, kernels, options, diagnostics);
  planReturnRepairs(program, plans, options, diagnostics);
  return plans;
}

/// Where the kernels that are touched agree, theirs becomes the form of the whole program.
std::map<std::string, PopcountForm> settleCountForms(const std::vector<Kernel> &kernels,
                                                     FoldOptions &options) {
  std::map<std::string, PopcountForm> forms;
  if (options.kernelShapes.empty() && options.tunedShapes.empty())
    return forms;
  for (const Kernel &kernel : kernels)
    if (options.kernels.empty() || llvm::is_contained(options.kernels, kernel.name))
      forms[kernel.name] = optionsForKernel(options, kernel.name).popcount;
  if (!forms.empty() &&
      llvm::all_of(forms, [&](const auto &own) { return own.second == forms.begin()->second; }))
    options.popcount = forms.begin()->second;
  std::erase_if(forms, [&](const auto &own) { return own.second == options.popcount; });
  return forms;
}

std::string rewriteProgram(const SourceInput &input, FoldOptions options, FoldResult &result) {
  addUndefinedFeatures(options);
  std::unique_ptr<ParsedUnit> unit = parseForDevice(input, options, result);
  Program program(*unit);
  std::vector<Kernel> kernels = findKernels(*unit);
  useNewNames(findEarlierNames(input.text, options), options);
  std::vector<KernelPlan> plans = planProgram(program, kernels, options, result.diagnostics);
  warnOfLockstep(program, kernels, plans, options, result.diagnostics);
  checkLastStage(program, plans, options);
  NewNames names = chooseNewNames(program, kernels, plans, options);
  std::map<std::string, PopcountForm> forms = settleCountForms(kernels, options);
  MappedProgram mapped =
      mapBitCounts(program,
                   {options.popcount, options.kernels, options.remarks, followsLines(options),
                    options.tracesPasses ? &result.trace : nullptr, std::move(forms)},
                   result.diagnostics);
  result.mapsCounts = mapped.unit != nullptr;
  supplyMissingBuiltins(program, mapped, options, result);
  if (!mapped.unit && names.empty())
    return foldKernels(program, kernels, plans, options, {}, {}, {}, result);

  if (!names.empty())
    mapped = renameKernels(mapped.unit ? *mapped.unit : *unit, mapped, names, options);
  FoldOptions renamed = options;
  useNewNames(names, renamed);
  // Messages come from the original, so that they point at the user's lines.
  try {
    Program second(*mapped.unit);
    std::vector<Kernel> sameKernels = findKernels(*mapped.unit);
    Diagnostics repeated;
    std::string output =
        foldKernels(second, sameKernels, planProgram(second, sameKernels, renamed, repeated),
                    renamed, mapped.pinnedMacros, std::move(mapped.lines), names, result);
    for (FoldedKernel &kernel : llvm::concat<FoldedKernel>(result.kernels, result.unfolded)) {
      const std::string &name = kernel.originalName.empty() ? kernel.name : kernel.originalName;
      if (auto own = std::ranges::find(kernels, name, &Kernel::name); own != kernels.end())
        kernel.place =
            program.tokens.diagnose(Severity::Note, program.tokens.placeOf(own->nameToken), "");
    }
    return output;
  } catch (const Refusal &) {
    Program original(*unit);
    FoldResult unused;
    foldKernels(original, kernels, plans, options, {}, {}, {}, unused);
    throw;
  }
}

FoldResult foldAsTold(const SourceInput &input, const FoldOptions &options) {
  FoldResult result;
  std::optional<std::string> text = decodeSource(input.text);
  if (!text) {
    result.diagnostics.push_back({Severity::Error,
                                  "this is not text: it holds zero bytes or broken UTF-16; pass "
                                  "OpenCL C source, and give UTF-16 a byte order mark",
                                  input.name});
    return result;
  }
  try {
    runOnLargeStack([&] {
      result.output =
          rewriteProgram({input.name, std::move(*text), input.filesLookedFor}, options, result);
    });
  } catch (const Refusal &refusal) {
    llvm::append_range(result.diagnostics, refusal.reasons);
  } catch (const std::bad_alloc &) {
    result.diagnostics.push_back(
        {Severity::Error, "out of memory: the program is too large", input.name});
  } catch (const std::logic_error &error) {
    result.diagnostics.push_back(
        {Severity::Error,
         std::string("internal error: ") + error.what() + "; this is a bug in clfold", input.name});
  }
  if (result.output)
    orderRemarks(result.diagnostics);
  else
    result.kernels = result.unfolded = {};
  return result;
}

/// Tuning was for another limit, or another text, so its shapes must not be what refuses a fold.
FoldResult foldWithFewerTunedShapes(const SourceInput &input, const FoldOptions &options) {
  FoldOptions fewer = options;
  fewer.tunedShapes.clear();
  FoldResult best = foldAsTold(input, fewer);
  if (!best.output)
    return best;
  Diagnostics notes;
  for (const auto &[kernel, shape] : options.tunedShapes) {
    fewer.tunedShapes[kernel] = shape;
    FoldResult result = foldAsTold(input, fewer);
    if (result.output) {
      best = std::move(result);
      continue;
    }
    fewer.tunedShapes.erase(kernel);
    auto error = std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
    notes.push_back(
        {Severity::Note,
         "'" + kernel + "' is folded without its saved winner" +
             (error == result.diagnostics.end() ? "" : ", with which " + error->message),
         input.name});
  }
  best.diagnostics.insert(best.diagnostics.begin(), notes.begin(), notes.end());
  return best;
}

} // namespace

FoldResult fold(const SourceInput &input, const FoldOptions &options) {
  FoldResult result = foldAsTold(input, options);
  if (!result.output && !options.tunedShapes.empty())
    result = foldWithFewerTunedShapes(input, options);
  treatWarnings(result, options);
  return result;
}

} // namespace clfold
