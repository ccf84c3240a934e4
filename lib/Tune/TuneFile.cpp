#include "clfold/Tune/TuneFile.h"

#include "Rebuild.h"
#include "Saving.h"
#include "TuneByGuessing.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Tune/Results.h"

#include <filesystem>
#include <iostream>

namespace clfold {

void tuneFile(LaunchOptions launch, const TuneOptions &options, const TypedCommand &typed) {
  DeviceBench::Clock::time_point start = DeviceBench::Clock::now();
  // Candidates are launched by the original's name.
  std::string suffix = std::exchange(launch.fold.kernelSuffix, "");
  if (!options.results.empty() &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(options.results)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(options.output)))
    throw UsageError("--results and the kernel would both go to '" + options.output +
                     "'; give -o another file");
  checkNothingIsReplaced({options.results}, typed.operands);
  checkNothingIsReplaced({options.results, options.output}, {launch.launchFile});
  // Nobody wants to learn of a mistyped folder after the budget is spent.
  checkWritable(options.output);
  checkWritable(options.results);

  launch.interrupted = &tuningIsInterrupted();
  if (options.guesses)
    return tuneByGuessing(launch, options, onlyInput(typed.operands), suffix, start);

  TunedKernel kernel(launch.prepare(typed), launch, options);
  std::string input = typed.operands.empty() ? kernel.subject.source.name : typed.operands.front();
  if (options.saves)
    chooseSettingsFile(input, options);
  kernel.search(start, options.budget);
  FoldResult result = kernel.foldWinner(suffix);
  std::cerr << result.trace;
  report(result.diagnostics);
  kernel.describeWinner();
  const TunedKernel *all[] = {&kernel};
  printRebuildCommand(all, result, launch, input, suffix, options.output);
  replaceOutput(options.output, *result.output);
  if (!options.results.empty())
    replaceOutput(options.results, formatT4(kernel.tuning));
  if (options.saves)
    saveWinnersOf(all, launch, input, options);
}

} // namespace clfold
