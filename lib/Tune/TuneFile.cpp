#include "clfold/Tune/TuneFile.h"

#include "PageFile.h"
#include "Rebuild.h"
#include "Saving.h"
#include "TuneByGuessing.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Tune/Results.h"

#include <filesystem>
#include <iostream>

namespace clfold {

namespace {

/// Nobody wants to learn of a mistyped folder after the budget is spent.
void checkOutputs(const LaunchOptions &launch, const TuneOptions &options,
                  const TypedCommand &typed) {
  auto areSame = [](const std::string &one, const std::string &other) {
    return !one.empty() && !other.empty() &&
           std::filesystem::weakly_canonical(std::filesystem::absolute(one)) ==
               std::filesystem::weakly_canonical(std::filesystem::absolute(other));
  };
  for (const auto &[option, path] :
       {std::pair("--results", options.results), {"--report", options.report}})
    if (areSame(path, options.output))
      throw UsageError(option + (" and the kernel would both go to '" + options.output) +
                       "'; give -o another file");
  if (areSame(options.report, options.results))
    throw UsageError("--report and --results would both go to '" + options.report + "'");
  checkNothingIsReplaced({options.results, options.report}, typed.operands);
  checkNothingIsReplaced({options.results, options.report, options.output},
                         {launch.launchFile, options.settingsFile});
  for (const std::string &path : {options.output, options.results, options.report})
    checkWritable(path);
}

} // namespace

void tuneFile(LaunchOptions launch, const TuneOptions &options, const TypedCommand &typed) {
  DeviceBench::Clock::time_point start = DeviceBench::Clock::now();
  // Candidates are launched by the original's name.
  std::string suffix = std::exchange(launch.fold.kernelSuffix, "");
  checkOutputs(launch, options, typed);

  launch.interrupted = &tuningIsInterrupted();
  if (options.guesses && !options.problem.isEmpty())
    throw UsageError("--guess goes with no --param, --restrict or expression, since a guessed "
                     "launch suits only the values that it was guessed for");
  if (options.guesses)
    return tuneByGuessing(launch, options, onlyInput(typed.operands), suffix, start);

  Problem problem(launch, options.problem, typed);
  TunedKernel kernel(problem, launch, options);
  std::string input = std::ranges::count(typed.operands, "-") ? "-" : kernel.subject.source.name;
  // A T1 file is an operand too, and names the source.
  checkNothingIsReplaced({options.results, options.report}, {input});
  for (const std::string &operand : typed.operands)
    if (operand != input)
      checkNothingIsReplaced({options.output}, {operand});
  if (options.saves)
    chooseSettingsFile(input, options);
  PageFile page(options.report, input);
  FoldResult result;
  try {
    kernel.search(start,
                  options.fixesBudget ? options.budget : problem.budget().value_or(options.budget));
    result = kernel.foldWinner(suffix);
  } catch (Refusal &refusal) {
    page.add(kernel);
    page.write(refusal);
    throw;
  }
  std::cerr << result.trace;
  report(result.diagnostics);
  kernel.describeWinner();
  const TunedKernel *all[] = {&kernel};
  std::string command = printRebuildCommand(all, result, launch, input, suffix, options.output);
  replaceOutput(options.output, *result.output);
  if (!options.results.empty())
    replaceOutput(options.results, formatT4(kernel.tuning));
  page.add(kernel);
  page.write(result, command);
  if (options.saves)
    saveWinnersOf(all, launch, input, options);
}

} // namespace clfold
