#include "Verification.h"

#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Fold/Shapes.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Geometry/PlanText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <iomanip>
#include <iostream>
#include <sstream>

namespace clfold {
namespace {

const std::string &sourceNameOf(const FoldedKernel &kernel) {
  return kernel.originalName.empty() ? kernel.name : kernel.originalName;
}

std::vector<Size> suitedTo(const Geometry &geometry, std::vector<Size> sizes, bool mayBeRagged) {
  std::erase_if(sizes, [&](const Size &size) {
    return size.dimensions() > geometry.globalSize.size() ||
           (!mayBeRagged &&
            roundUpToGroups(geometry.globalSize, extentsOf(size)) != geometry.globalSize);
  });
  return sizes;
}

/// Then the buffers or the kernel do not suit the size, and the fold cannot be judged.
bool blamesOriginal(const Finding &finding) {
  using enum Finding::Verdict;
  return llvm::is_contained({OriginalRaces, OriginalNotDeterministic, OriginalOutOfBounds,
                             OriginalUsesUnsetMemory, OriginalCrashed, OriginalHung,
                             OriginalDoesNotRun, WritesNothing},
                            finding.verdict);
}

std::string describeTolerance(const Tolerance &tolerance) {
  std::ostringstream text;
  if (tolerance.relative)
    text << *tolerance.relative;
  else
    text << tolerance.relativeFor(4) << " (half " << tolerance.relativeFor(2) << ", double "
         << tolerance.relativeFor(8) << ")";
  text << " of the value, or ";
  if (tolerance.absolute)
    text << *tolerance.absolute;
  else
    text << "of the buffer's median magnitude";
  return text.str();
}

std::string describeResults(const Judgement &judgement, const Reference &reference) {
  const Comparison &comparison = judgement.comparison;
  std::ostringstream text;
  if (judgement.outcome == Judgement::Outcome::Identical)
    text << "identical in all " << comparison.compared << " values";
  else if (judgement.passes())
    text << "within tolerance, but not identical: " << comparison.tolerated << " of "
         << comparison.compared << " values differ, by at most " << std::setprecision(2)
         << comparison.largestError << " (relative)";
  else if (judgement.outcome == Judgement::Outcome::Wrong)
    text << "different";
  else
    text << nameOf(judgement.outcome);
  if (judgement.passes())
    text << "; the launch changed " << reference.changedValues;
  return text.str();
}

class Verification {
public:
  Verification(const VerifyOptions &options, Subject &subject, TestedFold &candidate)
      : options(options), subject(subject), candidate(candidate), report(options),
        validator(subject) {}

  Finding run() {
    const Reference &reference = validator.reference();
    Finding finding = reference.finding;
    std::optional<Judgement> judgement;
    if (finding.passes()) {
      judgement = judgeUntilItFits();
      finding = validator.diagnose(candidate.text, *judgement);
    }
    // The reference was at fault, and there is a better one now.
    if (finding.passes() && !judgement->passes()) {
      notes.push_back(finding.explanation);
      judgement = validator.judge(candidate.text);
      finding =
          judgement->passes() ? Finding{} : Finding{Finding::Verdict::Undecided, judgement->detail};
    }
    if (!reference.device.empty())
      report.say("original", "on " + reference.device);
    notes.insert(notes.begin(), reference.notes.begin(), reference.notes.end());
    for (const std::string &note : notes)
      report.say("note", note);
    if (judgement)
      reportRun(*judgement);
    return finding.passes() && options.checksRaces ? validator.inspect(candidate.text) : finding;
  }

private:
  /// A kernel's own limit, which registers often set, is known only once it is built.
  Judgement judgeUntilItFits() {
    for (;;) {
      Judgement judgement = validator.judge(candidate.text);
      std::optional<uint64_t> &limit = subject.fold.limits.groupItems;
      if (!options.against.empty() || fixesPhysicalSize(subject.fold, subject.signature.kernel) ||
          judgement.kernelLimit.value_or(0) == 0 || judgement.kernelLimit >= limit)
        return judgement;
      limit = judgement.kernelLimit;
      notes.push_back("folding again with --max-work-group-size " + std::to_string(*limit) + ": " +
                      judgement.detail);
      candidate = foldCandidate(subject);
    }
  }

  void reportRun(const Judgement &judgement) {
    const Extents &size = judgement.geometry.localSize;
    report.say("fold", (size.empty() ? "" : "in groups of " + formatExtents(size) + " ") + "on " +
                           describe(subject.device.info));
    std::optional<LaunchPlan> plan = subject.candidate(candidate.text).plan;
    if (plan && plan->spills())
      report.say("note", "some of its local memory is spilled");
    if (plan && plan->grouping == LaunchPlan::GroupSize::Irrelevant)
      report.say("note",
                 "the kernel cannot tell how its work-items are grouped, so it needs no fold");
    if (candidate.untouchedKernels.contains(subject.signature.kernel) &&
        judgement.outcome != Judgement::Outcome::DoesNotFit)
      report.say("note",
                 "the kernel fits, so nothing was rewritten; --max-work-group-size forces a fold");
    report.say("results", describeResults(judgement, validator.reference()));
    if (subject.signature.usesFloats && judgement.comparison.compared != 0)
      report.say("tolerance", describeTolerance(subject.tolerance));
    if (!subject.ignoredArguments.empty())
      report.say("ignored", llvm::join(subject.ignoredArguments, ", "));
  }

  const VerifyOptions &options;
  Subject &subject;
  TestedFold &candidate;
  VerifyReport report;
  Validator validator;
  std::vector<std::string> notes;
};

} // namespace

TestedFold foldCandidate(const Subject &subject) {
  FoldResult result = fold(subject.source, subject.fold);
  std::cerr << result.trace;
  if (!result.output)
    throw Refusal(result.diagnostics);
  report(result.diagnostics);
  TestedFold candidate{std::move(*result.output)};
  if (FoldOptions whole = subject.fold; std::exchange(whole.dropsOtherSubGroupKernels, false))
    if (std::optional<std::string> text = fold(subject.source, whole).output;
        text != candidate.text)
      candidate.wholeText = std::move(text);
  for (const FoldedKernel &kernel : result.kernels)
    if (!result.mapsCounts && !kernel.subGroupWidth && kernel.plan().isPlain() &&
        kernel.mapping.logical == kernel.mapping.physical)
      candidate.untouchedKernels.insert(sourceNameOf(kernel));
  return candidate;
}

void saveCandidate(const VerifyOptions &options, const TestedFold &candidate) {
  if (candidate.wholeText)
    VerifyReport(options).say("note", "the saved file has other kernels that call sub-group "
                                      "functions; they are not folded, and were not built");
  replaceOutput(*options.output, candidate.wholeText.value_or(candidate.text));
}

TestedFold readCandidate(const Subject &subject, const std::string &path) {
  std::optional<std::string> text = decodeSource(readInput(path));
  if (!text)
    throw LaunchError("'" + path + "' is not text");
  try {
    return {standaloneText(subject, {path, *text})};
  } catch (const Refusal &) {
    return {*text}; // The driver's log will say what is wrong with it.
  }
}

std::optional<Size> recordedSize(const TestedFold &candidate, const std::string &kernel) {
  for (const FoldedKernel &record : readHeaders(candidate.text))
    if (sourceNameOf(record) == kernel && !record.plan().sizes.empty())
      return record.plan().logical();
  return std::nullopt;
}

std::vector<Size> namedSizesFor(const Subject &subject, const Geometry &geometry) {
  const FoldOptions &fold = subject.fold;
  auto more = fold.launch.moreSizes.find(subject.signature.kernel);
  if (more == fold.launch.moreSizes.end())
    return {};
  std::vector<Size> sizes{fold.kernelSizes.at(more->first)};
  llvm::append_range(sizes, more->second);
  return suitedTo(geometry, sizes, fold.launch.isNonUniform);
}

void checkRecordedSize(const Subject &subject, const TestedFold &candidate,
                       const std::string &path) {
  for (const FoldedKernel &record : readHeaders(candidate.text)) {
    LaunchPlan plan = record.plan();
    if (sourceNameOf(record) != subject.signature.kernel)
      continue;
    if (!servesSize(plan, subject.logicalSize()))
      throw UsageError("'" + path + "' was folded for a logical size of " + describeSizes(plan) +
                       ", but this launch has " + subject.logicalSize().str());
    if (subject.launch.geometry.isRagged() && !plan.isNonUniform &&
        plan.grouping != LaunchPlan::GroupSize::Irrelevant)
      throw UsageError("'" + path +
                       "' was folded without --non-uniform, but this launch is ragged");
    return;
  }
}

VerifyReport::VerifyReport(const VerifyOptions &options)
    : out(options.output == "-" ? std::cerr : std::cout) {}

void VerifyReport::say(std::string_view label, const std::string &text) {
  out << std::left << std::setw(11) << std::string(label) + ":" << text << '\n' << std::flush;
}

void VerifyReport::conclude(std::string_view verdict, std::string_view explanation) {
  out << verdict << '\n';
  if (!explanation.empty())
    for (llvm::StringRef line : llvm::split(explanation, '\n'))
      out << "  " << line.str() << '\n';
  out << std::flush;
}

std::string verdictLine(const Finding &finding) {
  return (finding.passes() ? "" : "NOT VERIFIED: ") + std::string(nameOf(finding.verdict));
}

std::string describeLaunch(const Subject &subject) {
  const Geometry &geometry = subject.launch.geometry;
  return subject.signature.kernel + ", global size " + formatExtents(geometry.globalSize) +
         " in groups of " + formatExtents(geometry.localSize);
}

Finding verifyKernel(const VerifyOptions &options, Subject &subject, TestedFold &candidate) {
  Finding finding = Verification(options, subject, candidate).run();
  std::optional<LaunchPlan> plan = subject.candidate(candidate.text).plan;
  if (!finding.passes() || !plan)
    return finding;
  VerifyReport report(options);
  const Geometry &geometry = subject.launch.geometry;
  std::vector<Size> suited = suitedTo(geometry, plan->sizes, plan->isNonUniform);
  for (const Size &size : plan->sizes) {
    if (size == subject.logicalSize())
      continue;
    std::string skipped = "groups of " + size.str() + " were not checked: ";
    if (!llvm::is_contained(suited, size)) {
      report.say("note", skipped + "they do not divide this global size");
      continue;
    }
    Subject other = subject;
    other.launchedSize = size;
    other.launch.geometry = geometry.withLocalSize(extentsOf(size), plan->isNonUniform);
    report.say("also", describeLaunch(other));
    Finding another = Verification(options, other, candidate).run();
    if (blamesOriginal(another))
      report.say("note", skipped + "with these arguments, " + std::string(nameOf(another.verdict)));
    else if (!another.passes())
      return another;
  }
  if (plan->isNonUniform && !geometry.isRagged())
    report.say("note", "no group of this launch is short; to run such groups, pass a --global-size "
                       "that is no multiple of the local size");
  if (plan->anyUpTo && llvm::is_contained(plan->sizes, subject.logicalSize()))
    report.say("note",
               "the path for sizes that are not named was not run; to run it, pass --local-size " +
                   subject.signature.kernel + "=any and a bare size");
  return finding;
}

} // namespace clfold
