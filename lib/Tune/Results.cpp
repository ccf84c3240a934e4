#include "clfold/Tune/Results.h"

#include "clfold/Support/Json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

namespace clfold {
namespace {

struct FateNames {
  const char *plain;
  const char *t4;
};

FateNames namesOf(Fate fate) {
  switch (fate) {
  case Fate::Valid: return {"valid", "correct"};
  case Fate::Wrong: return {"WRONG RESULTS", "correctness"};
  case Fate::SizeDependent: return {"other results at this local size", "correctness"};
  case Fate::MacroDependent: return {"other results with these macros", "correctness"};
  case Fate::Refused: return {"refused", "constraints"};
  case Fate::BuildFailed: return {"build failed", "compile"};
  case Fate::Crashed: return {"failed to run", "runtime"};
  case Fate::TimedOut: return {"timed out", "timeout"};
  case Fate::Unfinished: return {"unfinished", "timeout"};
  }
  llvm_unreachable("every fate has names");
}

std::string countConfigurations(const Tuning &tuning) {
  if (tuning.parameters.empty())
    return "";
  std::set<MacroChoice> tried;
  for (const Trial &trial : tuning.trials)
    tried.insert(trial.variant.macros);
  return llvm::formatv("{0} of {1}{2:f0} configurations of the parameters were tried.\n",
                       tried.size(), tuning.countedConfigurations ? "" : "about ",
                       tuning.configurations);
}

/// A number, if JSON spells one that way.
OrderedJson valueOf(const std::string &text) {
  OrderedJson parsed = OrderedJson::parse(text, nullptr, /*allow_exceptions=*/false);
  return parsed.is_number() ? parsed : OrderedJson(text);
}

OrderedJson configurationOf(const Variant &variant, std::span<const TuningParameter> parameters) {
  OrderedJson keys;
  for (unsigned d = 0; d < dimensionCount; ++d) {
    keys[std::string("local_size_") + "xyz"[d]] = variant.logical[d];
    keys[std::string("physical_size_") + "xyz"[d]] = variant.physical[d];
  }
  keys["layout"] = variant.layout == Layout::Strided ? "strided" : "blocked";
  keys["unroll"] = variant.unroll ? std::to_string(*variant.unroll) : "default";
  keys["jam"] = !variant.jam ? "default" : *variant.jam ? "on" : "off";
  keys["popcount"] = variant.popcount == PopcountForm::Builtin ? "builtin"
                     : variant.popcount == PopcountForm::Masks ? "masks"
                                                               : "as written";
  keys["optimize"] = variant.optimises ? "on" : "off";
  for (auto [parameter, index] : llvm::zip(parameters, variant.macros)) {
    if (keys.contains(parameter.name)) {
      OrderedJson ours = keys[parameter.name];
      keys["clfold_" + parameter.name] = std::move(ours);
    }
    keys[parameter.name] = valueOf(parameter.values[index]);
  }
  return keys;
}

/// In milliseconds.
OrderedJson timesOf(const Trial &trial) {
  std::vector<double> runtimes;
  for (double seconds : trial.finalTimes.empty() ? trial.times : trial.finalTimes)
    runtimes.push_back(1e3 * seconds);
  return {{"compilation_time", 1e3 * trial.buildSeconds}, // The schema's name.
          {"compilation", 1e3 * trial.buildSeconds},      // Kernel Tuner's.
          {"benchmark", 1e3 * trial.benchmarkSeconds},    // Kernel Tuner's too.
          {"search_algorithm", 1e3 * trial.searchSeconds}, {"framework", 1e3 * trial.foldSeconds},
          {"validation", 1e3 * trial.validationSeconds},   {"runtimes", runtimes}};
}

OrderedJson resultOf(const Trial &trial, std::span<const TuningParameter> parameters) {
  auto started = llvm::sys::toUtcTime(std::chrono::system_clock::to_time_t(trial.started));
  OrderedJson measurement =
      trial.isValid()
          ? OrderedJson{{"name", "time"}, {"unit", "ms"}, {"value", 1e3 * trial.seconds()}}
          : OrderedJson{{"name", "reason"}, {"unit", ""}, {"value", trial.reason}};
  return {{"timestamp", llvm::formatv("{0:%Y-%m-%dT%H:%M:%S}+00:00", started).str()},
          {"configuration", configurationOf(trial.variant, parameters)},
          {"times", timesOf(trial)},
          {"invalidity", namesOf(trial.fate).t4},
          {"correctness", trial.isValid() ? 1 : 0},
          {"objectives", OrderedJson::array({"time"})},
          {"measurements", OrderedJson::array({std::move(measurement)})}};
}

} // namespace

std::string formatSeconds(double seconds) {
  auto [number, unit] = seconds >= 1      ? std::pair(seconds, "s")
                        : seconds >= 1e-3 ? std::pair(1e3 * seconds, "ms")
                                          : std::pair(1e6 * seconds, "us");
  return llvm::formatv(number >= 100  ? "{0:f0} {1}"
                       : number >= 10 ? "{0:f1} {1}"
                                      : "{0:f2} {1}",
                       number, unit);
}

std::string describeOutcome(const Trial &trial) {
  if (trial.isValid())
    return formatSeconds(trial.seconds());
  return namesOf(trial.fate).plain + (": " + trial.reason.substr(0, trial.reason.find('\n')));
}

std::string summarise(const Tuning &tuning) {
  std::string text =
      llvm::formatv("{0} tried, {1} skipped as duplicates, {2} left: ", tuning.trials.size(),
                    tuning.duplicates, tuning.untried);
  return text + (tuning.end == Tuning::End::SpaceUsedUp    ? "the search is complete.\n"
                 : tuning.end == Tuning::End::BudgetUsedUp ? "the budget is used up.\n"
                                                           : "interrupted.\n");
}

std::string formatTable(const Tuning &tuning, size_t mostValid) {
  const char *const row = "{0,4}  {1,9}  {2,6}  {3,6}  {4}\n";
  std::string table =
      llvm::formatv(row, "rank", "time", "ratio", "rounds", "physical size and flags");
  const Trial *baseline = tuning.validBaseline();
  size_t place = 0;
  size_t failed = 0;
  std::string failures;
  for (size_t index : tuning.ranking) {
    const Trial &trial = tuning.trials[index];
    std::string name = tuning.describe(trial.variant);
    if (!trial.isValid()) {
      // Parameters can bring hundreds, of which only a wrong fold must not go unseen.
      if (trial.fate == Fate::Wrong || ++failed <= mostValid)
        failures += llvm::formatv(row, "-", "-", "-", "-", name + ": " + describeOutcome(trial));
    } else if (++place <= mostValid) {
      bool compares = baseline && baseline->seconds() > 0;
      std::string ratio =
          compares ? llvm::formatv("{0:f2}", trial.seconds() / baseline->seconds()).str() : "-";
      size_t rounds = trial.finalTimes.size();
      table += llvm::formatv(row, place, describeOutcome(trial), ratio,
                             rounds ? std::to_string(rounds) : "-", name);
    }
  }
  if (place > mostValid)
    table += llvm::formatv(row, "", "", "", "", std::to_string(place - mostValid) + " slower ones");
  if (failed > mostValid)
    failures += llvm::formatv(row, "", "", "", "",
                              std::to_string(failed - mostValid) + " more that failed");
  return table + failures + summarise(tuning) + countConfigurations(tuning);
}

std::string formatT4(const Tuning &tuning) {
  OrderedJson results = OrderedJson::array();
  for (size_t index : tuning.ranking)
    results.push_back(resultOf(tuning.trials[index], tuning.parameters));
  return formatJson(OrderedJson{{"schema_version", "1.0.0"},
                                {"metadata", {{"timeunit", "milliseconds"}}},
                                {"results", std::move(results)}});
}

} // namespace clfold
