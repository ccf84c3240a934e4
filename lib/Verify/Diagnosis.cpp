#include "Originals.h"
#include "Session.h"
#include "Simulator.h"
#include "Targets.h"

#include <numeric>

namespace clfold {
namespace {

using Outcome = Judgement::Outcome;
using Verdict = Finding::Verdict;

constexpr Seconds glanceTime{10};

/// Beyond this many work-items, Oclgrind starts with just the first and the last group.
constexpr uint64_t manyItems = 4096;

constexpr const char *undefinedValues =
    "A kernel may also differ if it keeps what a sub-group function leaves undefined, such as a "
    "shuffle from outside the sub-group.";

bool isLarge(const Geometry &geometry) {
  return geometry.globalSize != geometry.localSize &&
         std::accumulate(geometry.globalSize.begin(), geometry.globalSize.end(), 1.0,
                         std::multiplies<>()) > manyItems;
}

std::string lines(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string &part : parts)
    if (!part.empty())
      text += (text.empty() ? "" : "\n") + part;
  return text;
}

std::string faultsIn(const OclgrindReport &report) {
  return lines({report.badWrite, report.race, report.badRead});
}

Finding blameFold(const OclgrindReport &report, const std::string &symptom) {
  return {report.badWrite.empty() ? Verdict::WrongFold : Verdict::FoldOutOfBounds,
          lines({symptom, "The fold has a fault that the original lacks.", faultsIn(report)})};
}

} // namespace

Validator::Session::Opinion Validator::Session::simulate(const PlannedProgram &program,
                                                         const Geometry &geometry,
                                                         Effort effort) const {
  Seconds timeout = subject.timeout;
  if (effort == Effort::Glance)
    timeout = std::min(timeout, glanceTime);
  auto runWith = [&](Simulator::Groups groups) -> Opinion {
    std::optional<Simulation> simulation =
        subject.simulator->run(subject, program, geometry, groups, timeout, timeout);
    if (!simulation)
      return {"Oclgrind", "Oclgrind is not installed"};
    Run &run = simulation->run;
    Opinion opinion{"Oclgrind", "", simulation->report};
    if (opinion.report.brokeDown)
      return {"Oclgrind", "Oclgrind cannot simulate this kernel"};
    if (run.judgement.outcome == Outcome::Hung)
      opinion.obstacle = "Oclgrind did not finish in time";
    else if (!run.results)
      opinion.obstacle =
          "Oclgrind cannot run this kernel (" + std::string(nameOf(run.judgement.outcome)) + ")";
    else if (opinion.report.isCutShort && opinion.report.race.empty() &&
             opinion.report.badWrite.empty())
      opinion.obstacle = "Oclgrind stopped reporting, after a flood of other complaints such as "
                         "reads out of bounds";
    opinion.writes = run.results && countChanges(subject, *run.results).usefulValues != 0;
    opinion.results = std::move(run.results);
    return opinion;
  };
  if (!isLarge(geometry))
    return runWith(Simulator::Groups::All);
  Opinion partial = runWith(Simulator::Groups::FirstAndLast);
  partial.results.reset();
  if (effort == Effort::Glance || partial.report.findsFault() || !partial.obstacle.empty())
    return partial;
  return runWith(Simulator::Groups::All);
}

const Validator::Session::Opinion &Validator::Session::simulateOriginal(Effort effort) {
  if (simulatedOriginal.contains(effort))
    return simulatedOriginal[effort];
  try {
    return simulatedOriginal[effort] =
               simulate(isEmulated ? emulatedOriginal(subject, Lanes::All) : original,
                        subject.launch.geometry, effort);
  } catch (const Refusal &) {
    return simulatedOriginal[effort] = {"Oclgrind", "Oclgrind cannot be given " + emulatedPart()};
  }
}

/// Many kernels read a little too far and drop the value, so that counts only as an explanation.
std::optional<Finding> Validator::Session::blameOriginal(const OclgrindReport &report,
                                                         bool countsReads) const {
  const char *advice = "Check the buffers' counts, and bound indices with random:COUNT:LOW..HIGH.";
  std::string form = isEmulated ? "Oclgrind ran it with " + emulatedPart() +
                                      ", and the line numbers are that fold's."
                                : "";
  if (!report.badWrite.empty())
    return Finding{Verdict::OriginalOutOfBounds, lines({report.badWrite, form, advice})};
  if (!report.race.empty())
    return Finding{Verdict::OriginalRaces,
                   lines({report.race, form,
                          "Its results depend on the order of work-items, which "
                          "folding changes. Add a barrier, or use atomics.",
                          provided && !subject.fold.isLockstep
                              ? "If it relies on a sub-group running in step, pass --lockstep."
                              : ""})};
  if (countsReads && !report.badRead.empty())
    return Finding{Verdict::OriginalOutOfBounds, lines({report.badRead, form, advice})};
  return std::nullopt;
}

/// Where items return before a barrier, PoCL lets them run on, and GPUs and Oclgrind do not.
/// Drivers also lose stores and make endless loops.
bool Validator::Session::onlyOclgrindRunsOriginal(const Finding &symptom) {
  const Opinion &simulated = simulateOriginal(Effort::Glance);
  if (!simulated.obstacle.empty() || simulated.report.findsFault())
    return false;
  if (symptom.verdict == Verdict::WritesNothing)
    return simulated.writes;
  return !simulated.report.divergence.empty() ||
         (simulated.results && (symptom.verdict == Verdict::OriginalOutOfBounds ||
                                symptom.verdict == Verdict::OriginalHung));
}

Finding Validator::Session::explainOriginal(Finding symptom) {
  std::optional<Finding> cause = blameOriginal(simulateOriginal(Effort::Glance).report, true);
  if (!cause)
    return symptom;
  return {cause->verdict, lines({symptom.explanation.substr(0, symptom.explanation.find('\n')),
                                 cause->explanation})};
}

/// Oclgrind's search for unset values is slow and raises false alarms, so it never fails a fold. It
/// only takes the blame from one whose results differ.
Finding Validator::Session::unlessOriginalIsUndefined(Finding blame,
                                                      const Judgement &judgement) const {
  if (blame.verdict != Verdict::WrongFold && blame.verdict != Verdict::FaultyDriver &&
      blame.verdict != Verdict::Undecided)
    return blame;
  // clfold's sub-group functions pass on the unset values of inactive items.
  if (provided)
    return blame;
  std::optional<TargetDevice> target = openOclgrind(subject, {"--uninitialized", "--quick"});
  if (!target)
    return blame;
  // The optimiser puts some value in place of a load from memory that nothing can have set.
  ProgramSource literal{original.source.text, original.source.options + " -cl-opt-disable"};
  Runner(subject, *target, Runner::Guards::None)
      .run({literal}, subject.launch.geometry, std::min<Seconds>(subject.timeout, glanceTime),
           subject.timeout);
  OclgrindReport report = OclgrindReport::parse(target->client->printed());
  if (report.brokeDown || report.unsetValue.empty())
    return blame;
  return {Verdict::OriginalUsesUnsetMemory,
          lines({judgement.detail, report.unsetValue,
                 "Check the local size, or set that memory. If it cannot explain the difference, "
                 "the verdict is: " +
                     std::string(nameOf(blame.verdict)) + "."})};
}

/// For a crash or a hang.
Finding Validator::Session::explainFailure(const PlannedProgram &program, const Geometry &geometry,
                                           Finding symptom) {
  if (std::optional<Finding> cause = blameOriginal(simulateOriginal(Effort::Glance).report, false))
    return {cause->verdict,
            lines({std::string(nameOf(symptom.verdict)) + ": " + symptom.explanation,
                   cause->explanation})};
  Opinion simulated = simulate(program, geometry, Effort::Glance);
  bool isRight = simulated.results && !simulated.report.findsFault() &&
                 !compareResults(subject, expected, *simulated.results).first;
  symptom.explanation =
      lines({symptom.explanation, faultsIn(simulated.report),
             isRight ? "Oclgrind runs it correctly, so the driver is the likely cause." : "",
             symptom.verdict == Verdict::Hung ? "If it is only slow, raise --timeout." : ""});
  return symptom;
}

/// `first` and `second` are what another driver makes of the original and of the candidate.
Finding Validator::Session::weigh(const Opinion &first, const Opinion &second,
                                  const Judgement &judgement,
                                  const std::optional<Results> &onDevice) const {
  const std::string &judge = first.source;
  std::string caveat =
      subject.signature.seesAtomicOrder
          ? "The kernel sees the order of its atomics, which OpenCL leaves open and folding "
            "changes; --ignore NAME leaves a buffer out."
          : "";
  if (provided)
    caveat = lines({caveat, undefinedValues});
  bool strays = judgement.outcome == Outcome::OutOfBounds;
  if (compareResults(subject, *first.results, *second.results).first)
    return {strays                              ? Verdict::FoldOutOfBounds
            : subject.signature.seesAtomicOrder ? Verdict::Undecided
                                                : Verdict::WrongFold,
            lines({judgement.detail, "The fold differs from the original on " + judge + " too.",
                   caveat})};

  std::string agreement = "On " + judge + " the fold and the original agree";
  bool failsAgain = strays || !onDevice || compareResults(subject, *first.results, *onDevice).first;
  if (failsAgain || !compareResults(subject, *first.results, expected).first)
    return {Verdict::FaultyDriver,
            lines({judgement.detail,
                   agreement + ", so the driver of " + describe(subject.device.info) +
                       " runs the fold wrongly" + (failsAgain ? "" : ", though not every time") +
                       ". Try another --physical-size or --layout.",
                   subject.signature.usesFloats && !strays
                       ? "If rounding can explain the difference, raise --tolerance."
                       : "",
                   caveat})};
  if (isEmulated)
    return {Verdict::Undecided,
            lines({judgement.detail,
                   agreement + ", but both have " + emulatedPart() +
                       " there. Either those or the results of " + reference.device + " are wrong.",
                   caveat})};
  if (!first.report.divergence.empty())
    return {Verdict::Verified,
            "some work-items of the original skip a barrier, which " + reference.device +
                " does not handle, so its results on Oclgrind are the reference"};
  return {
      Verdict::FaultyDriver,
      lines({judgement.detail,
             agreement + ", and the device gives those results for the fold. So the driver of " +
                 reference.device + " runs the original wrongly; choose another with --reference.",
             caveat})};
}

Finding Validator::Session::explainDifference(const PlannedProgram &program,
                                              const Geometry &geometry,
                                              const Judgement &judgement) {
  Opinion first = simulateOriginal(Effort::Thorough);
  if (std::optional<Finding> cause = blameOriginal(first.report, false))
    return {cause->verdict, lines({judgement.detail, cause->explanation})};
  bool strays = judgement.outcome == Outcome::OutOfBounds;
  std::optional<Results> onDevice = device.run(program, geometry, subject.timeout).results;
  if (!strays && subject.signature.seesAtomicOrder && onDevice &&
      compareResults(subject, expected, *onDevice).first &&
      differOnlyInOrder(subject, expected, *onDevice))
    return {
        Verdict::OriginalNotDeterministic,
        lines({judgement.detail,
               "The elements are the same in another order, and the kernel depends on the order "
               "of its atomics, which OpenCL leaves open. To check the rest, pass --ignore " +
                   judgement.comparison.first->argument + "."})};

  Opinion second = simulate(program, geometry, first.results ? Effort::Thorough : Effort::Glance);
  if (!first.report.badRead.empty() && second.report.race.empty() && second.report.badWrite.empty())
    return {Verdict::OriginalOutOfBounds,
            lines({judgement.detail, blameOriginal(first.report, true)->explanation})};
  if (second.report.findsFault() && (first.obstacle.empty() || strays))
    return blameFold(second.report, judgement.detail);
  if (first.results && second.results) {
    Finding finding = weigh(first, second, judgement, onDevice);
    if (finding.passes()) {
      expected = *first.results;
      reference.device = "Oclgrind";
      reference.changedValues = countChanges(subject, expected).values;
    }
    return unlessOriginalIsUndefined(finding, judgement);
  }

  std::string obstacle = first.obstacle.empty() ? second.obstacle : first.obstacle;
  // Another driver's own sub-groups may have another width.
  bool isPortable = !provided || provided->subGroupHome != SubGroupHome::Device;
  if (std::optional<TargetDevice> other = isPortable ? openOtherDriver(subject) : std::nullopt) {
    Runner runner(subject, *other, Runner::Guards::Around);
    Run before = runner.run(isEmulated ? emulatedOriginal(subject, Lanes::One) : original,
                            subject.launch.geometry, subject.timeout);
    Run after = runner.run(program, geometry, subject.timeout);
    if (before.results && after.judgement.passes()) {
      Finding finding = weigh({describe(other->info), "", {}, before.results},
                              {"", "", {}, after.results}, judgement, onDevice);
      // It may be wrong for want of a workaround, but hardly in the very way that the device is.
      if (finding.verdict == Verdict::WrongFold && !isSafeOn(subject.fold.traits, other->info) &&
          (!onDevice || compareResults(subject, *onDevice, *after.results).first)) {
        finding.verdict = Verdict::Undecided;
        finding.explanation += "\nBut the fold has no workarounds for that driver's faults.";
      }
      finding.explanation += "\nA race in the original is not ruled out: " + obstacle + ".";
      return finding;
    }
  }
  if (strays)
    return {Verdict::FoldOutOfBounds, judgement.detail};
  return {Verdict::Undecided,
          lines({judgement.detail, "The cause may be a wrong fold, a race in the original or a "
                                   "faulty driver: " +
                                       obstacle + ", and no second driver runs both."})};
}

Finding Validator::Session::diagnose(const std::string &candidate, const Judgement &judgement,
                                     std::optional<Size> logicalSize) {
  PlannedProgram program = subject.candidate(candidate);
  switch (judgement.outcome) {
  case Outcome::Identical:
  case Outcome::WithinTolerance: return {};
  case Outcome::BuildFailed: return {Verdict::BuildFailed, judgement.detail};
  case Outcome::DoesNotFit:
  case Outcome::LaunchFailed:
  case Outcome::Interrupted: return {Verdict::DoesNotFit, judgement.detail};
  case Outcome::Crashed:
    return explainFailure(program, geometryOf(subject, logicalSize),
                          {Verdict::Crashed, judgement.detail});
  case Outcome::Hung:
    return explainFailure(program, geometryOf(subject, logicalSize),
                          {Verdict::Hung, judgement.detail});
  case Outcome::Wrong:
  case Outcome::OutOfBounds: break;
  }
  return explainDifference(program, geometryOf(subject, logicalSize), judgement);
}

/// A driver can be wrong about the original and the fold alike.
Finding Validator::Session::compareWithSimulation(const Opinion &simulated) const {
  if (!simulated.results || !simulated.report.badRead.empty() || subject.signature.seesAtomicOrder)
    return {};
  Comparison comparison = compareResults(subject, *simulated.results, expected);
  if (!comparison.first)
    return {};
  std::string difference = "The fold agrees with the original. In both, " +
                           describeDifference(comparison, "Oclgrind gives") + ".";
  if (subject.signature.usesFloats)
    return {Verdict::Verified, difference + "\nRounding may explain that, or a faulty driver."};
  if (isEmulated)
    return {Verdict::Undecided,
            lines({difference,
                   "Oclgrind has " + emulatedPart() + ", so either those or the driver are wrong.",
                   provided ? undefinedValues : ""})};
  return {Verdict::FaultyDriver,
          difference + "\nThe driver runs both wrongly, unless the kernel reads uninitialised "
                       "memory or asks which device it is on."};
}

Finding Validator::Session::inspect(const std::string &candidate, std::optional<Size> logicalSize) {
  const Opinion &first = simulateOriginal(Effort::Glance);
  if (std::optional<Finding> fault = blameOriginal(first.report, false))
    return {fault->verdict, lines({"The results agree, but only by luck.", fault->explanation})};
  if (!first.obstacle.empty())
    return {Verdict::Verified, "Not checked for races: " + first.obstacle + "."};
  Opinion second =
      simulate(subject.candidate(candidate), geometryOf(subject, logicalSize), Effort::Glance);
  if (!first.report.badRead.empty())
    second.report.badRead.clear();
  if (second.report.findsFault())
    return blameFold(second.report, "The results agree, but only by luck.");
  Finding finding = compareWithSimulation(first);
  if (!finding.passes())
    return finding;
  std::string scope = first.results ? "." : " in the first and the last group.";
  finding.explanation =
      lines({second.obstacle.empty()
                 ? "Oclgrind finds no race and no stray write" + scope
                 : "Only the original was checked for races: " + second.obstacle + ".",
             provided ? "It ran the original with clfold's sub-groups, whose barriers can hide a "
                        "race between two of them."
                      : "",
             first.report.badRead.empty() ? "" : "But the original reads out of bounds.",
             first.report.badRead, finding.explanation});
  return finding;
}

} // namespace clfold
