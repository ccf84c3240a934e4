#include "clfold/Fold/Fold.h"

#include "FoldKernel.h"
#include "Header.h"
#include "Pins.h"
#include "clfold/Frontend/Encoding.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;
using Expectations = std::map<std::string, std::string, std::less<>>;

/// Parses the output again. Returns what is wrong with it, or nothing.
Diagnostics checkOutput(const ParsedUnit &original, const std::string &output,
                        const Expectations &expected, const std::vector<FoldedKernel> &kernels) {
  std::unique_ptr<ParsedUnit> unit;
  try {
    unit = original.parseReplacement(
        output, [&](std::string_view name) { return expected.contains(name); });
  } catch (const Refusal &refusal) {
    return refusal.reasons;
  }
  Diagnostics faults;
  size_t found = 0;
  for (const clang::FunctionDecl *function : findDefinitions(*unit)) {
    auto tokens = expected.find(nameOf(*function));
    if (tokens == expected.end())
      continue;
    ++found;
    std::string actual = tokenText(sourceCode(unit->tokens(), unit->tokensOf(*function)));
    if (!actual.ends_with(tokens->second))
      faults.push_back({Severity::Error, "a macro changes the meaning of '" + tokens->first + "'"});
  }
  if (found != expected.size())
    faults.push_back({Severity::Error, "a rewritten function is missing"});
  std::map<std::string, std::optional<Size>> sizes = requiredSizesOf(*unit);
  for (const FoldedKernel &kernel : kernels)
    if (sizes[kernel.name] != kernel.mapping.physical)
      faults.push_back(
          {Severity::Error, "'" + kernel.name + "' has the wrong reqd_work_group_size"});
  return faults;
}

[[noreturn]] void reportOwnFault(Diagnostics faults) {
  for (Diagnostic &fault : faults) {
    fault.severity = Severity::Note;
    if (!fault.file.empty())
      fault.file = "<output>";
  }
  faults.insert(faults.begin(),
                {Severity::Error, "internal error: the folded program fails its check, so "
                                  "nothing is written; this is a bug in clfold"});
  throw Refusal(std::move(faults));
}

/// Lines move, so __LINE__ is written out even in code that is otherwise left alone.
void keepLineNumbers(TokenStream &tokens, std::vector<TokenEdit> &edits) {
  std::map<TokenIndex, TokenIndex> edited;
  for (const TokenEdit &edit : edits)
    if (!edit.tokens.empty())
      edited[edit.tokens.begin] = edit.tokens.end;
  for (const MacroUse &use : tokens.source.uses) {
    if (tokens.source.macros[use.macro].origin != Macro::Origin::Dynamic ||
        use.before == tokens.size())
      continue;
    Place call = tokens.placeOf(use.before);
    Place name = tokens.placeOf(use);
    TokenRange range = tokens.callAround(use.before);
    auto next = edited.lower_bound(range.end);
    if (call.file != name.file || !call.span.contains(name.span.begin) ||
        (next != edited.begin() && std::prev(next)->second > range.begin))
      continue;
    tokens.prepare(range);
    edited[range.begin] = range.end;
    edits.push_back({range, sourceCode(tokens, range)});
  }
}

void foldProgram(const SourceInput &input, const FoldOptions &options, FoldResult &result) {
  std::unique_ptr<ParsedUnit> unit = ParsedUnit::parse(input, options.build);
  Program program(*unit);
  std::vector<Kernel> kernels = findKernels(*unit);
  std::vector<KernelPlan> plans = planKernels(program, kernels, options, result.diagnostics);

  std::vector<TokenEdit> edits = keepOriginalsForCallers(program, kernels, plans);
  Expectations expected;
  std::vector<const Kernel *> folded;
  std::vector<const Kernel *> resized;
  for (const KernelPlan &plan : plans) {
    KernelEdits kernel = foldKernel(program, plan, options, result.trace);
    if (!kernel.edits.empty())
      (plan.folds() ? folded : resized).push_back(plan.kernel);
    std::ranges::move(kernel.edits, std::back_inserter(edits));
    expected.insert(kernel.expected.begin(), kernel.expected.end());
    result.kernels.push_back(std::move(kernel.summary));
  }
  if (edits.empty() && options.build.forcedIncludes.empty()) {
    result.output = input.text;
    return;
  }

  keepLineNumbers(program.tokens, edits);

  // Should a macro that was kept turn out to mean something else, all of them are expanded.
  Diagnostics faults;
  for (bool keepsMacros : {true, false}) {
    Rewriter rewriter(program, edits, keepsMacros);
    Pins pins = findPins(program, folded, resized);
    std::string header =
        result.kernels.empty() ? "" : writeHeader(result.kernels, options.build, pins.macros);
    std::string output = withLineEnding(header, lineEndingOf(input.text)) + rewriter.write(pins);
    faults = checkOutput(*unit, output, expected, result.kernels);
    if (faults.empty()) {
      result.output = std::move(output);
      return;
    }
    if (options.tracesPasses)
      result.trace += "// The output that failed its check\n" + output;
  }
  reportOwnFault(std::move(faults));
}

} // namespace

FoldResult fold(const SourceInput &input, const FoldOptions &options) {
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
    runOnLargeStack([&] { foldProgram({input.name, std::move(*text)}, options, result); });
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
  if (!result.output)
    result.kernels.clear();
  return result;
}

} // namespace clfold
