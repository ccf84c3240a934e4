#include "Commands.h"
#include "FoldOptions.h"
#include "LaunchFlags.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Verify/VerifyFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

const char *const usageText =
    R"(clfold verify folds a kernel for a device, runs the original and the fold on the same inputs,
and compares the results. If they differ, it says where, and whose fault that is.

Usage: clfold verify FILE --global-size X[,Y[,Z]] --arg NAME=VALUE... [options] [build options]
       clfold verify [FILE] --launch LAUNCH.json [options] [build options]
       clfold verify FILE --guess [options] [build options]

Example:

    clfold verify sum.cl --local-size 500 --max-work-group-size 100 --global-size 2000 \
        --arg in=random:2000 --arg sums=zeros:4 --arg n=2000 -o folded.cl

)";

const char *const ownHelp = R"(
The check:
  --guess                          work out a launch for each kernel, keeping the sizes and
                                   arguments that are given; --kernel may then be repeated
  --against FILE                   check this output, made earlier, instead of folding
  -o OUT                           save the fold if it is verified
  --kernel-suffix TEXT             add this to the kernel's name in the fold
  --no-race-check                  do not ask Oclgrind about a fold whose results are right

Exit status: 0 verified; 1 not verified, not launched, or the input was refused; 2 wrong usage.
)";

} // namespace

ExitStatus runVerify(std::span<const std::string> arguments) {
  VerifyOptions verify;
  Options options;
  LaunchOptions launch;
  Settings settings;
  addLaunchOptions(options, launch, settings);
  // The settings are read before any flag has its effect.
  settings.takesOneKernel = !llvm::is_contained(arguments, "--guess");
  options.addFlag("--guess", [&] { verify.guesses = true; });
  options.addValue("--against", [&](const OptionValue &value) {
    if (value.text.empty())
      throw UsageError("--against needs a file name");
    verify.against = value.text;
  });
  options.addValue("-o", [&](const OptionValue &value) { verify.output = value.text; });
  addSuffixOption(options, launch.fold.kernelSuffix);
  options.addFlag("--no-race-check", [&] { verify.checksRaces = false; });
  std::optional<std::vector<std::string>> words = options.parse(arguments);
  if (!words) {
    replaceOutput("-", llvm::join_items("", usageText, launchHelp, ownHelp));
    return ExitStatus::Done;
  }
  if (verify.output == "")
    throw UsageError("-o needs a file name");
  return verifyFile(launch, verify, {"verify", arguments, *words}) ? ExitStatus::Done
                                                                   : ExitStatus::Refused;
}

} // namespace clfold
