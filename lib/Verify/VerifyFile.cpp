#include "Verification.h"
#include "clfold/Frontend/Files.h"

namespace clfold {

bool verifyFile(const LaunchOptions &launch, const VerifyOptions &options,
                const TypedCommand &typed) {
  if (options.guesses)
    return verifyByGuessing(launch, options, typed.operands);
  Subject subject = launch.prepare(typed);
  TestedFold candidate;
  if (options.against.empty()) {
    candidate = foldCandidate(subject);
  } else {
    candidate = readCandidate(subject, options.against);
    checkRecordedSize(subject, candidate, options.against);
  }
  VerifyReport report(options);
  report.say("kernel", describeLaunch(subject));
  Finding finding = verifyKernel(options, subject, candidate);
  if (finding.passes() && options.output)
    replaceOutput(*options.output, candidate.text);
  report.conclude(verdictLine(finding), finding.explanation);
  return finding.passes();
}

} // namespace clfold
