#include "Verification.h"
#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Verify/Guess.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <ostream>

namespace clfold {
namespace {

using llvm::StringRef;

/// One kernel of the file, and what has become of it.
struct Entry : KernelToGuess {
  WrittenLaunch launch;
  std::string verdict; ///< Empty until there is one.
  bool isVerified = false;
};

class Guesser {
public:
  Guesser(const LaunchOptions &flags, const VerifyOptions &options,
          const std::vector<std::string> &words)
      : options(options), flags(flags), report(options), program(flags.open(words, {})) {
    if (!options.against.empty())
      earlier = readCandidate(program, options.against);
    // A guess must be a size that the earlier output serves.
    for (const FoldedKernel &record : readHeaders(earlier ? earlier->text : ""))
      if (uint64_t most = record.plan().anyUpTo)
        program.fold.launch
            .anyUpTo[record.originalName.empty() ? record.name : record.originalName] = most;
    chooseKernels();
  }

  bool run() {
    for (Entry &entry : entries)
      guess(entry);
    std::optional<TestedFold> whole = earlier ? earlier : foldTogether();
    for (Entry &entry : entries)
      if (entry.verdict.empty())
        verify(entry, whole);
    size_t verified = std::ranges::count(entries, true, &Entry::isVerified);
    report.out << verified << " of " << entries.size() << " kernels verified\n";
    for (const Entry &entry : entries)
      report.out << "  " << entry.name() << ": " << entry.verdict << '\n';
    report.out << std::flush;
    if (verified != entries.size())
      return false;
    if (options.output && (!whole || wasFoldedAgain))
      throw LaunchError("nothing was saved, because the kernels were verified in different folds; "
                        "pass the lowest --max-work-group-size that the notes name");
    if (options.output)
      saveCandidate(options, *whole);
    return true;
  }

private:
  void chooseKernels() {
    for (KernelToGuess &kernel : chooseKernelsToGuess(flags, program)) {
      std::optional<Size> &size = kernel.given.logicalSize;
      if (!size && earlier)
        size = recordedSize(*earlier, kernel.name());
      bool takesAnySize = flags.fold.launch.anyUpTo.contains("") ||
                          flags.fold.launch.anyUpTo.contains(kernel.name());
      if (!size && options.output && !takesAnySize)
        throw UsageError("-o would save a fold for a guessed size; pass --local-size " +
                         kernel.name() + "=SIZE");
      entries.push_back({std::move(kernel)});
    }
  }

  void conclude(Entry &entry, std::string verdict, std::string_view explanation) {
    report.conclude(verdict, explanation);
    report.out << '\n';
    entry.verdict = std::move(verdict);
  }

  void guess(Entry &entry) {
    LaunchGuess guess = guessLaunch(entry.subjectIn(program), entry.given);
    if (guess.obstacle.empty()) {
      entry.launch = std::move(*guess.launch);
      return;
    }
    report.say("kernel", entry.name());
    if (guess.launch)
      report.say("tried", entry.flagsFor(*guess.launch));
    if (guess.attempts > 1)
      report.say("note", "none of " + std::to_string(guess.attempts) +
                             " guesses works; sizes and arguments that you give are kept");
    auto [headline, explanation] = StringRef(guess.obstacle).split('\n');
    conclude(entry, "NOT LAUNCHED: " + headline.str(), explanation);
  }

  /// One fold and one build serve every kernel, unless the fold refuses one.
  std::optional<TestedFold> foldTogether() const {
    Subject subject = program;
    subject.fold.kernels.clear();
    for (const Entry &entry : entries)
      if (entry.verdict.empty()) {
        subject.fold.kernels.push_back(entry.name());
        Subject own = entry.subjectIn(program);
        setLaunch(own, entry.launch, flags.seed);
        if (!own.choosesSize())
          subject.fold.kernelSizes[entry.name()] = entry.launch.logicalSize;
        for (const auto &[name, bytes] : own.fold.launch.argumentBytes)
          subject.fold.launch.argumentBytes[name] =
              std::max(subject.fold.launch.argumentBytes[name], bytes);
      }
    if (subject.fold.kernels.size() < 2 && (subject.fold.kernels.empty() || !options.output))
      return std::nullopt;
    try {
      return foldCandidate(subject);
    } catch (const Refusal &refusal) {
      if (llvm::any_of(refusal.reasons, [](const Diagnostic &reason) {
            return StringRef(reason.message).starts_with("internal error");
          }))
        clfold::report(refusal.reasons);
      return std::nullopt;
    }
  }

  void verify(Entry &entry, const std::optional<TestedFold> &whole) {
    Subject subject = entry.subjectIn(program);
    setLaunch(subject, entry.launch, flags.seed);
    if (earlier)
      checkRecordedSize(subject, *earlier, options.against);
    report.say("kernel", describeLaunch(subject));
    report.say("guessed", entry.flagsFor(entry.launch));
    try {
      TestedFold candidate = whole ? *whole : foldCandidate(subject);
      Finding finding = verifyKernel(options, subject, candidate);
      wasFoldedAgain |= whole && candidate.text != whole->text;
      entry.isVerified = finding.passes();
      conclude(entry, verdictLine(finding), finding.explanation);
      if (finding.passes() && candidate.untouchedKernels.contains(entry.name()))
        entry.verdict += ", but it fits, so nothing was rewritten";
    } catch (const Refusal &refusal) {
      clfold::report(refusal.reasons);
      auto error =
          std::ranges::find(refusal.reasons, Diagnostic::Severity::Error, &Diagnostic::severity);
      conclude(entry, "NOT VERIFIED: the fold is refused",
               error == refusal.reasons.end() ? "" : error->message);
    }
  }

  const VerifyOptions &options;
  const LaunchOptions &flags;
  VerifyReport report;
  Subject program; ///< Without a kernel.
  std::optional<TestedFold> earlier;
  std::vector<Entry> entries;
  bool wasFoldedAgain = false;
};

} // namespace

bool verifyByGuessing(const LaunchOptions &launch, const VerifyOptions &options,
                      const std::vector<std::string> &words) {
  if (!launch.launchFile.empty())
    throw UsageError("--guess and --launch contradict each other");
  return Guesser(launch, options, words).run();
}

} // namespace clfold
