#include "Commands.h"
#include "Files.h"
#include "LaunchOptions.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Verify/Validator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <iomanip>
#include <iostream>
#include <sstream>

namespace clfold {
namespace {

using llvm::StringRef;

const char *const usageText =
    R"(clfold verify folds a kernel for a device, runs the original and the fold on the same inputs,
and compares the results. If they differ, it says where, and whose fault that is.

Usage: clfold verify FILE --global-size X[,Y[,Z]] --arg NAME=VALUE... [options] [build options]
       clfold verify [FILE] --launch LAUNCH.json [options] [build options]

Example:

    clfold verify sum.cl --local-size 500 --max-work-group-size 100 --global-size 2000 \
        --arg in=random:2000 --arg sums=zeros:4 --arg n=2000 -o folded.cl

)";

const char *const ownHelp = R"(
The fold; it also takes the limits, shapes and build options of 'clfold --help':
  --against FILE                   check this output, made earlier, instead of folding
  -o OUT                           save the fold if it is verified
  --no-race-check                  do not ask Oclgrind about a fold whose results are right

Exit status: 0 verified; 1 not verified, or the input was refused; 2 wrong usage.
)";

struct VerifyOptions {
  LaunchOptions launch;
  std::string against;
  std::optional<std::string> output;
  bool checksRaces = true;
};

/// The logical size that the header of an earlier output records for `kernel`.
std::optional<Size> recordedSize(StringRef output, const std::string &kernel) {
  std::string extents =
      output.split("\n//   " + kernel + ": logical size ").second.split(',').first.str();
  std::ranges::replace(extents, 'x', ',');
  return parseSize(extents);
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

class Verification {
public:
  Verification(const VerifyOptions &options, Subject &subject)
      : options(options), subject(subject), out(options.output == "-" ? std::cerr : std::cout) {}

  ExitStatus run() {
    std::string text = options.against.empty() ? foldOnce() : readEarlierOutput();
    const Geometry &geometry = subject.launch.geometry;
    say("kernel", subject.signature.kernel + ", global size " + formatExtents(geometry.globalSize) +
                      " in groups of " + formatExtents(geometry.localSize));
    Validator validator(subject);
    const Reference &reference = validator.reference();
    if (!reference.device.empty())
      say("original", "on " + reference.device);
    for (const std::string &note : reference.notes)
      say("note", note);
    if (!reference.finding.passes())
      return conclude(reference.finding);

    Judgement judgement = judgeUntilItFits(validator, text);
    reportRun(judgement);
    Finding finding = validator.diagnose(text, judgement);
    if (finding.passes() && !judgement.passes()) {
      say("note", finding.explanation);
      judgement = validator.judge(text);
      reportRun(judgement);
      finding =
          judgement.passes() ? Finding{} : Finding{Finding::Verdict::Undecided, judgement.detail};
    }
    if (finding.passes() && options.checksRaces)
      finding = validator.inspect(text);
    if (finding.passes() && options.output)
      replaceOutput(*options.output, text);
    return conclude(finding);
  }

private:
  void say(std::string_view label, const std::string &text) {
    out << std::left << std::setw(11) << std::string(label) + ":" << text << '\n' << std::flush;
  }

  std::string foldOnce() {
    FoldResult result = fold(subject.source, subject.fold);
    std::cerr << result.trace;
    if (!result.output)
      throw Refusal(result.diagnostics);
    report(result.diagnostics);
    isRewritten = result.mapsCounts || llvm::any_of(result.kernels, [](const FoldedKernel &kernel) {
                    return kernel.mapping.logical != kernel.mapping.physical;
                  });
    return *result.output;
  }

  std::string readEarlierOutput() const {
    std::optional<std::string> text = decodeSource(readInput(options.against));
    if (!text)
      throw LaunchError("'" + options.against + "' is not text");
    if (std::optional<Size> size = recordedSize(*text, subject.signature.kernel);
        size && size != subject.logicalSize())
      throw UsageError("'" + options.against + "' was folded for a logical size of " + size->str() +
                       ", but this launch has " + subject.logicalSize().str());
    try {
      return standaloneText(subject, {options.against, *text});
    } catch (const Refusal &) {
      return *text; // The driver's log will say what is wrong with it.
    }
  }

  /// A kernel's own limit, which registers often set, is known only once it is built.
  Judgement judgeUntilItFits(Validator &validator, std::string &text) {
    for (;;) {
      Judgement judgement = validator.judge(text);
      std::optional<uint64_t> &limit = subject.fold.limits.groupItems;
      if (!options.against.empty() || subject.fold.physicalSize ||
          judgement.kernelLimit.value_or(0) == 0 || judgement.kernelLimit >= limit)
        return judgement;
      limit = judgement.kernelLimit;
      say("note", "folding again with --max-work-group-size " + std::to_string(*limit) + ": " +
                      judgement.detail);
      text = foldOnce();
    }
  }

  void reportRun(const Judgement &judgement) {
    const Extents &size = judgement.geometry.localSize;
    say("fold", (size.empty() ? "" : "in groups of " + formatExtents(size) + " ") + "on " +
                    describe(subject.device.info));
    if (!isRewritten)
      say("note", "the kernel fits, so nothing was rewritten; --max-work-group-size forces a fold");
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
    say("results", text.str());
    if (subject.signature.usesFloats && comparison.compared != 0)
      say("tolerance", describeTolerance(subject.tolerance));
    if (!subject.ignoredArguments.empty())
      say("ignored", llvm::join(subject.ignoredArguments, ", "));
  }

  ExitStatus conclude(const Finding &finding) {
    out << (finding.passes() ? "" : "NOT VERIFIED: ") << nameOf(finding.verdict) << '\n';
    if (!finding.explanation.empty())
      for (StringRef line : llvm::split(finding.explanation, '\n'))
        out << "  " << line.str() << '\n';
    return finding.passes() ? ExitStatus::Done : ExitStatus::Refused;
  }

  const VerifyOptions &options;
  Subject &subject;
  std::ostream &out;
  bool isRewritten = true;
};

} // namespace

ExitStatus runVerify(std::span<const std::string> arguments) {
  VerifyOptions verify;
  Options options;
  verify.launch.addTo(options);
  options.addValue("--against", [&](const OptionValue &value) {
    if (value.text.empty())
      throw UsageError("--against needs a file name");
    verify.against = value.text;
  });
  options.addValue("-o", [&](const OptionValue &value) { verify.output = value.text; });
  options.addFlag("--no-race-check", [&] { verify.checksRaces = false; });
  std::optional<std::vector<std::string>> words = options.parse(arguments);
  if (!words) {
    replaceOutput("-", llvm::join_items("", usageText, launchHelp, ownHelp));
    return ExitStatus::Done;
  }
  if (verify.output == "")
    throw UsageError("-o needs a file name");
  Subject subject = verify.launch.prepare(*words, "verify", arguments);
  return Verification(verify, subject).run();
}

} // namespace clfold
