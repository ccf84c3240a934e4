#include "Commands.h"
#include "FoldOptions.h"
#include "LaunchFlags.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Tune/TuneFile.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {

namespace {

using Words = std::vector<std::string>;

const char *const helpIntroduction =
    R"(clfold tune folds a kernel in many ways, runs each on a device, and writes the fastest one
whose results match the original's. It also prints the flags that rebuild it without a device.

Usage: clfold tune FILE|- LAUNCH [-o OUT] [options] [build options]

    clfold tune k.cl --local-size 1024 --global-size 409600 --arg in=random:409600 \
        --arg sums=zeros:400 --arg n=409600 -o tuned.cl

The search:
  --budget SECONDS                 for the whole command (default: 60); Ctrl-C ends it sooner,
                                   and keeps the best so far
  --try-local-sizes                the kernel works at any local size, so search that too
  --no-race-check                  do not ask Oclgrind whether the winner is right only by luck
  --kernel-suffix TEXT             add this to the kernel's name in the output
  --results FILE                   write every measurement as T4 JSON
  -o OUT                           replace OUT atomically (default: standard output)

)";

const char *const helpConclusion = R"(
The limits bind every candidate. What you choose of the shape, or with --no-popcount or
--popcount-form, is not searched.

Exit status: 0 done; 1 no valid candidate, and no kernel was written; 2 wrong usage.
)";

struct TuneCommand : TuneOptions {
  LaunchOptions launch;
  Settings settings;

  std::optional<Words> parse(std::span<const std::string> arguments) {
    auto fileName = [](const OptionValue &value) {
      if (value.text.empty())
        throw UsageError(value.name + " needs a file name");
      return value.text;
    };
    Options options;
    addLaunchOptions(options, launch, settings);
    addSuffixOption(options, launch.fold.kernelSuffix);
    options.addValue("--budget", [&](const OptionValue &value) {
      if (llvm::StringRef(value.text).getAsDouble(budget) || !(budget > 0 && budget <= 1e7))
        value.reject("a number of seconds, above 0 and up to 10000000");
    });
    options.addFlag("--try-local-sizes", [&] { triesLocalSizes = true; });
    options.addFlag("--no-race-check", [&] { checksRaces = false; });
    options.addValue("--results", [&](const OptionValue &value) { results = fileName(value); });
    options.addValue("-o", [&](const OptionValue &value) { output = fileName(value); });
    return options.parse(arguments);
  }
};

/// A layout or popcount form was given if it comes out the same from other defaults.
void findFixedChoices(TuneCommand &given, std::span<const std::string> arguments) {
  TuneCommand again;
  FoldOptions &other = again.launch.fold;
  other.layout = Layout::Blocked;
  other.popcount = PopcountForm::Masks;
  again.parse(arguments);
  given.fixesLayout = given.launch.fold.layout == other.layout;
  given.fixesPopcount = given.launch.fold.popcount == other.popcount;
}

} // namespace

ExitStatus runTune(std::span<const std::string> arguments) {
  TuneCommand options;
  std::optional<Words> words = options.parse(arguments);
  if (!words) {
    replaceOutput("-", std::string(helpIntroduction) + launchHelp + helpConclusion);
    return ExitStatus::Done;
  }
  findFixedChoices(options, arguments);
  tuneFile(options.launch, options, {"tune", arguments, *words});
  return ExitStatus::Done;
}

} // namespace clfold
