#include "Originals.h"
#include "Session.h"
#include "Targets.h"
#include "clfold/Verify/LaunchOptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using Outcome = Judgement::Outcome;
using Verdict = Finding::Verdict;

/// Other languages' bit counts, which clfold takes and drivers do not.
constexpr std::pair<const char *, const char *> foreignCounts[] = {
    {"__popc", "((int)popcount((uint)(x)))"},
    {"__popcll", "((int)popcount((ulong)(x)))"},
    {"__popcnt16", "popcount((ushort)(x))"},
    {"__popcnt", "popcount((uint)(x))"},
    {"__popcnt64", "popcount((ulong)(x))"},
    {"popcnt", "popcount(x)"},
    {"__builtin_popcount", "((int)popcount((uint)(x)))"},
    {"__builtin_popcountl", "((int)popcount((ulong)(x)))"},
    {"__builtin_popcountll", "((int)popcount((ulong)(x)))"},
};

constexpr const char *foldStandsIn = ", so its plain fold to one work-item stands for it; a fault "
                                     "that all of clfold's folds share would not show";

/// What a fold that may have spilled still declares. Drivers add to that.
uint64_t localBytesLeft(const Subject &subject, const ProgramSource &program, const Run &run) {
  Subject folded{{subject.source.name, program.text}, subject.fold};
  std::string name = nameIn(program, subject.launch.kernel);
  try {
    return std::min(chooseKernel(readKernels(folded), name).hints.localBytes, run.localBytes);
  } catch (const Refusal &) {
    return run.localBytes;
  }
}

/// A build log's first error says more than its first line.
std::string summaryOf(const Judgement &failure) {
  llvm::StringRef detail = failure.detail;
  for (llvm::StringRef line : llvm::split(detail, '\n'))
    if (failure.outcome == Outcome::BuildFailed && line.contains("error"))
      return line.str();
  return detail.split('\n').first.str();
}

} // namespace

Validator::Session::Session(const Subject &subject)
    : subject(subject), device(subject, subject.device, Runner::Guards::Around),
      provided(findProvidedWidth(subject)), spellings{firstSpelling()},
      original(spellings.front().program) {
  findReference();
  reference.finding = withCure(reference.finding);
}

Validator::Session::Session(const Subject &variant, const Session &first)
    : reference(first.reference), subject(variant),
      device(variant, variant.device, Runner::Guards::None), provided(findProvidedWidth(variant)),
      isEmulated(provided || first.isEmulated), spellings{firstSpelling()},
      original(spellings.front().program), expected(first.expected) {}

Finding Validator::Session::withCure(Finding finding) const {
  std::string cure = knownCure(subject.device.info);
  if (!cure.empty() &&
      llvm::is_contained({Verdict::FaultyDriver, Verdict::Undecided, Verdict::Crashed,
                          Verdict::Hung, Verdict::OriginalNotDeterministic,
                          Verdict::OriginalCrashed, Verdict::OriginalHung},
                         finding.verdict))
    finding.explanation += "\n" + cure;
  return finding;
}

Geometry Validator::Session::geometryOf(const Subject &subject, std::optional<Size> logicalSize) {
  if (!logicalSize)
    return subject.launch.geometry;
  return subject.launch.geometry.withLocalSize(extentsOf(*logicalSize),
                                               subject.fold.launch.isNonUniform);
}

Validator::Session::Spelling Validator::Session::firstSpelling() const {
  if (!provided)
    return {{originalAsWritten(subject, PopcountForm::AsWritten)}};
  std::string width = std::to_string(provided->subGroupWidth);
  return {emulatedOriginal(subject, Lanes::One),
          (subject.fold.isLockstep
               ? "no driver promises lockstep in sub-groups of " + width
               : "no device ran the original with its own sub-groups of " + width) +
              foldStandsIn};
}

/// The forms to try once the original as written has failed to build.
std::vector<Validator::Session::Spelling> Validator::Session::spellOriginal() const {
  std::vector<Spelling> all{spellings.front()};
  Spelling defined = all.front();
  for (auto [name, meaning] : foreignCounts)
    defined.program.source.options += llvm::join_items("", " -D", name, "(x)=", meaning);
  if (isEmulated)
    return {all.front(), defined};
  ProgramSource mapped;
  try {
    mapped = originalAsWritten(subject, PopcountForm::Masks);
  } catch (const Refusal &) {
    return all;
  }
  if (!llvm::StringRef(mapped.text).contains("clfold_"))
    return all;
  defined.note = "other languages' bit counts were defined as popcount for the original";
  all.push_back(defined);
  all.push_back({{mapped},
                 "the original builds only with its bit counts mapped, so this check does "
                 "not cover that mapping"});
  return all;
}

void Validator::Session::noteFailure(const Runner &runner, const Judgement &judgement,
                                     bool brokeDown) {
  bool isTooLarge = &runner == &device && judgement.outcome == Outcome::DoesNotFit;
  isOverLimits |= isTooLarge;
  std::string note =
      "the original does not run on " + describe(runner.target().info) +
      (isTooLarge ? " within its limits: " : ": ") +
      (brokeDown    ? "it uses something that cannot be simulated"
       : isTooLarge ? summaryOf(judgement)
                    : llvm::join_items(": ", nameOf(judgement.outcome), summaryOf(judgement)));
  if (!llvm::is_contained(reference.notes, note))
    reference.notes.push_back(std::move(note));
}

/// Returns whether the search is over, for better or worse.
bool Validator::Session::tryReference(Runner &runner) {
  std::string where = describe(runner.target().info);
  auto attempt = [&](const Spelling &spelling) {
    return runner.run(spelling.program, subject.launch.geometry, subject.timeout);
  };
  Run run = attempt(spellings.front());
  size_t used = 0;
  if (run.judgement.outcome == Outcome::BuildFailed) {
    if (spellings.size() == 1)
      spellings = spellOriginal();
    for (size_t index = 1; index < spellings.size() && used == 0; ++index)
      if (Run other = attempt(spellings[index]); other.judgement.outcome != Outcome::BuildFailed) {
        run = std::move(other);
        used = index;
      }
  }
  const Judgement &judgement = run.judgement;
  if (judgement.outcome != Outcome::BuildFailed)
    original = spellings[used].program;
  if (judgement.outcome == Outcome::Crashed && !firstCrash)
    firstCrash = judgement;
  bool brokeDown = OclgrindReport::parse(runner.target().client->printed()).brokeDown;
  if (brokeDown || (!run.results && judgement.outcome != Outcome::Hung &&
                    judgement.outcome != Outcome::Interrupted)) {
    noteFailure(runner, judgement, brokeDown);
    return false;
  }
  Finding finding = checkReference(runner, run);
  if (!finding.passes() && !isOclgrind(runner.target().info) && onlyOclgrindRunsOriginal(finding)) {
    reference.notes.push_back(
        "the original runs properly on Oclgrind, but not on " + where + ": " +
        (finding.verdict == Verdict::WritesNothing
             ? "that driver loses its stores"
             : finding.explanation.substr(0, finding.explanation.find('\n'))));
    if (std::string cure = knownCure(runner.target().info); !cure.empty() && &runner == &device)
      reference.notes.push_back(cure);
    needsOclgrind = true;
    return false;
  }
  reference.finding = finding;
  reference.device = where;
  if (&runner != &device && !reference.notes.empty() && where == describe(subject.device.info))
    reference.device += isOverLimits ? ", with its limits lifted" : ", started with other settings";
  reference.ranOnDevice = &runner == &device;
  reference.nanoseconds = judgement.nanoseconds;
  if (subject.launch.geometry.isRagged() && subject.fold.build.version < 200 && !original.plan)
    reference.notes.emplace_back("the original was built as OpenCL C 2.0, which has short groups");
  if (!spellings[used].note.empty())
    reference.notes.push_back(spellings[used].note);
  return true;
}

bool Validator::Session::tryReferenceOn(std::optional<TargetDevice> target) {
  if (!target)
    return false;
  // Oclgrind knows the bounds itself.
  Runner runner(subject, *target,
                isOclgrind(target->info) ? Runner::Guards::None : Runner::Guards::Around);
  return tryReference(runner);
}

/// A driver's own functions are a better judge than clfold's.
bool Validator::Session::tryOwnSubGroups(const std::optional<TargetDevice> &named) {
  if (!provided || subject.fold.isLockstep)
    return false;
  uint64_t width = provided->subGroupWidth;
  std::optional<TargetDevice> other = named;
  if (!named && !traitsOf({"", subject.device.info}).subGroupWidths.contains(width))
    other = openWithSubGroups(subject, width);
  std::optional<PlannedProgram> own =
      originalWithOwnSubGroups(subject, width, other.value_or(subject.device).info);
  if (!own)
    return false;
  std::vector<Spelling> emulated = std::exchange(
      spellings,
      {{*own, "the original ran with that device's own sub-groups of " + std::to_string(width)}});
  if (other ? tryReferenceOn(other) : tryReference(device))
    return true;
  spellings = std::move(emulated);
  // That driver's troubles say nothing of a fold.
  firstCrash.reset();
  needsOclgrind = false;
  return false;
}

bool Validator::Session::trySuppliedBuiltins(const std::optional<TargetDevice> &named) {
  if (isEmulated || firstCrash || !callsSuppliedBuiltins(subject))
    return false;
  isEmulated = true;
  simulatedOriginal.clear();
  spellings = {{emulatedOriginal(subject, Lanes::One),
                std::string("no driver has the built-ins that the original calls") + foldStandsIn}};
  return named ? tryReferenceOn(named) : tryReference(device);
}

std::string Validator::Session::emulatedPart() const {
  return provided ? "clfold's sub-groups" : "clfold's built-ins";
}

void Validator::Session::findReference() {
  std::string named = llvm::StringRef(subject.referenceDevice).lower();
  if (named.empty()) {
    if (tryOwnSubGroups(std::nullopt) || tryReference(device))
      return;
    std::optional<TargetDevice> pocl = needsOclgrind ? std::nullopt : openPocl(subject);
    if (pocl && firstCrash && haveSameDriver(pocl->info, subject.device.info))
      pocl.reset();
    if (tryReferenceOn(pocl) || tryReferenceOn(openOclgrind(subject)) ||
        trySuppliedBuiltins(std::nullopt))
      return;
  } else {
    std::optional<TargetDevice> target =
        named == "oclgrind" ? openOclgrind(subject)
        : named == "pocl"   ? openPocl(subject)
                            : openTarget({{findWorker()}, named}, subject.interrupted);
    if (!target)
      throw LaunchError("the reference device '" + subject.referenceDevice + "' is not installed");
    if (tryOwnSubGroups(target) || tryReferenceOn(target) || trySuppliedBuiltins(target))
      return;
  }
  if (firstCrash)
    reference.finding = {Verdict::OriginalCrashed, firstCrash->detail};
  else if (subject.launch.geometry.isRagged())
    reference.finding = {
        Verdict::OriginalDoesNotRun,
        "There is nothing to compare with. A ragged launch of the original needs a "
        "device that runs short groups, such as Oclgrind, and a source that builds as OpenCL C "
        "2.0."};
  else
    reference.finding = {Verdict::OriginalDoesNotRun,
                         "There is nothing to compare with. PoCL and Oclgrind, if they are "
                         "installed, stand in for a device that is too small."};
}

Finding Validator::Session::checkReference(Runner &runner, const Run &first) {
  const Judgement &judgement = first.judgement;
  if (judgement.outcome == Outcome::Interrupted)
    return {Verdict::OriginalDoesNotRun, judgement.detail};
  if (judgement.outcome == Outcome::Hung)
    return explainOriginal({Verdict::OriginalHung,
                            "it hangs: " + judgement.detail +
                                "\nCheck its arguments, shrink the launch, or raise --timeout."});
  OclgrindReport report = OclgrindReport::parse(runner.target().client->printed());
  if (firstCrash && report.findsFault())
    return {Verdict::OriginalCrashed,
            firstCrash->detail + "\n" + blameOriginal(report, true)->explanation};
  if (judgement.outcome == Outcome::OutOfBounds)
    return {Verdict::OriginalOutOfBounds,
            judgement.detail + "\nGive that buffer more elements, or fix the kernel."};
  if (std::optional<Finding> fault = blameOriginal(report, false))
    return *fault;
  expected = *first.results;
  if (Finding writes = checkWrites(expected); !writes.passes())
    return explainOriginal(writes);

  if (std::string miss = missKnownResults(subject, expected); !miss.empty())
    return {Verdict::OriginalIsWrong, miss};

  Run second = runner.run(original, subject.launch.geometry, subject.timeout);
  if (second.judgement.outcome == Outcome::Interrupted)
    return {Verdict::OriginalDoesNotRun, second.judgement.detail};
  if (!second.judgement.passes())
    return explainOriginal(
        {Verdict::OriginalNotDeterministic, "its second run failed: " + second.judgement.detail});
  Comparison repeated = compareResults(subject, expected, *second.results);
  if (repeated.first)
    return explainOriginal({Verdict::OriginalNotDeterministic,
                            "in its second run " + describeDifference(repeated, "the first gave") +
                                "\nIf that is expected, leave the buffer out with --ignore " +
                                repeated.first->argument + "."});
  if (!repeated.isIdentical())
    reference.notes.emplace_back("two runs of the original differ, within the tolerance");
  return {};
}

Finding Validator::Session::checkWrites(const Results &results) {
  Changes changes = countChanges(subject, results);
  reference.changedValues = changes.values;
  if (changes.usefulValues == 0)
    return {
        Verdict::WritesNothing,
        "The original changes no buffer that is compared, or writes only NaNs, so equal results "
        "would prove nothing.\nCheck the sizes and scalars, and fill inputs with random:COUNT."};
  if (!changes.untouched.empty())
    reference.notes.push_back("this launch does not change " + llvm::join(changes.untouched, ", "));
  const Geometry &geometry = subject.launch.geometry;
  uint64_t groups = 1;
  for (auto [items, group] : llvm::zip(geometry.globalSize, geometry.localSize))
    groups = llvm::SaturatingMultiply(groups, llvm::divideCeil(items, group));
  if (changes.values < groups)
    reference.notes.push_back(
        llvm::join_items("", "the ", std::to_string(groups), " groups change only ",
                         std::to_string(changes.values), changes.values == 1 ? " value" : " values",
                         "; unless that is meant, check the sizes and scalars"));
  return {};
}

/// The user's limits, or a profile's, which the driver knows nothing of.
std::optional<Judgement> Validator::Session::checkLimits(const Subject &subject,
                                                         const PlannedProgram &program,
                                                         const Run &run) {
  const Limits &limits = subject.fold.limits;
  Size physical;
  llvm::copy(run.judgement.geometry.localSize, physical.extents.begin());
  if (!limits.allows(physical) &&
      !(program.plan && program.plan->grouping == LaunchPlan::GroupSize::Irrelevant))
    return Judgement{Outcome::DoesNotFit,
                     "its groups of " + physical.str() + " are over the limits that were given"};
  // Without arguments the source decides, as it does for a fold. With them, only the driver's
  // count includes what the fold added.
  uint64_t arguments = localArgumentBytes(subject.launch, program.plan);
  uint64_t needed = arguments + std::max(subject.hints.localBytes, arguments ? run.localBytes : 0);
  if (subject.fold.launch.spillsLocalMemory || (program.plan && program.plan->spills()))
    needed = arguments + localBytesLeft(subject, program.source, run);
  if (needed <= limits.localBytes.value_or(needed))
    return std::nullopt;
  return Judgement{Outcome::DoesNotFit, "it needs " + std::to_string(needed) +
                                            " bytes of local memory, " + std::to_string(arguments) +
                                            " of them for local arguments, and the limit is " +
                                            std::to_string(*limits.localBytes)};
}

Judgement Validator::Session::judge(const std::string &candidate, std::optional<Size> logicalSize) {
  return judgeWith(device, subject, candidate, logicalSize);
}

Judgement Validator::Session::judge(const Subject &variant, const std::string &candidate,
                                    std::optional<Size> logicalSize) const {
  Runner runner(variant, variant.device, Runner::Guards::Around);
  return judgeWith(runner, variant, candidate, logicalSize);
}

Judgement Validator::Session::judgeWith(Runner &runner, const Subject &variant,
                                        const std::string &candidate,
                                        std::optional<Size> logicalSize) const {
  checkInvariant(reference.finding.passes(), "only a sound reference judges candidates");
  Geometry geometry;
  try {
    geometry = geometryOf(variant, logicalSize);
  } catch (const LaunchError &error) {
    return {Outcome::DoesNotFit, error.what()};
  }
  if (std::string obstacle = whyIncomparable(subject, expected, variant); !obstacle.empty())
    return {Outcome::DoesNotFit, obstacle};
  PlannedProgram program = variant.candidate(candidate);
  Run run = runner.run(program, geometry, variant.timeout);
  Judgement &judgement = run.judgement;
  if (!judgement.passes())
    return judgement;
  if (std::optional<Judgement> misfit = checkLimits(variant, program, run))
    return *misfit;
  judgement.comparison = compareResults(subject, expected, *run.results);
  if (judgement.comparison.first) {
    judgement.outcome = Outcome::Wrong;
    judgement.detail = describeDifference(judgement.comparison);
    for (auto [parameter, wanted, got] :
         llvm::zip(subject.signature.parameters, expected, *run.results))
      if (parameter.name == judgement.comparison.first->argument && wanted.size() != got.size())
        judgement.detail += "\nIts length depends on the parameters. If its contents do too, as "
                            "for partial sums, they cannot be compared.";
  } else if (!judgement.comparison.isIdentical()) {
    judgement.outcome = Outcome::WithinTolerance;
  }
  return judgement;
}

Validator::Validator(const Subject &subject) : session(std::make_unique<Session>(subject)) {}

Validator::~Validator() = default;

const Reference &Validator::reference() const { return session->reference; }

Judgement Validator::judge(const std::string &candidate, std::optional<Size> logicalSize) {
  return session->judge(candidate, logicalSize);
}

Judgement Validator::judge(const Subject &variant, const std::string &candidate,
                           std::optional<Size> logicalSize) const {
  return session->judge(variant, candidate, logicalSize);
}

Finding Validator::diagnose(const std::string &candidate, const Judgement &judgement,
                            std::optional<Size> logicalSize) {
  return session->withCure(session->diagnose(candidate, judgement, logicalSize));
}

Finding Validator::inspect(const std::string &candidate, std::optional<Size> logicalSize) {
  return session->withCure(session->inspect(candidate, logicalSize));
}

bool Validator::inspectOriginal() { return session->inspectOriginal(); }

Finding Validator::inspect(const Subject &variant, const std::string &candidate,
                           std::optional<Size> logicalSize) const {
  return session->withCure(Session(variant, *session).inspect(candidate, logicalSize));
}

std::string_view nameOf(Outcome outcome) {
  switch (outcome) {
  case Outcome::Identical: return "identical";
  case Outcome::WithinTolerance: return "within tolerance";
  case Outcome::Wrong: return "wrong results";
  case Outcome::OutOfBounds: return "out of bounds";
  case Outcome::BuildFailed: return "build failed";
  case Outcome::DoesNotFit: return "does not fit";
  case Outcome::LaunchFailed: return "launch failed";
  case Outcome::Crashed: return "crashed";
  case Outcome::Hung: return "hung";
  case Outcome::Interrupted: return "interrupted";
  }
  throw InternalError("an outcome has a name");
}

std::string_view nameOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Verified: return "verified";
  case Verdict::WrongFold: return "wrong fold";
  case Verdict::FoldOutOfBounds: return "the fold writes out of bounds";
  case Verdict::FaultyDriver: return "faulty driver";
  case Verdict::Undecided: return "the results differ";
  case Verdict::BuildFailed: return "the fold does not build";
  case Verdict::DoesNotFit: return "the fold cannot be launched";
  case Verdict::Crashed: return "the fold crashed";
  case Verdict::Hung: return "the fold hangs";
  case Verdict::OriginalRaces: return "the original has a data race";
  case Verdict::OriginalNotDeterministic: return "the original is not deterministic";
  case Verdict::OriginalOutOfBounds: return "the original goes out of bounds";
  case Verdict::OriginalUsesUnsetMemory: return "the original uses uninitialised memory";
  case Verdict::OriginalCrashed: return "the original crashed";
  case Verdict::OriginalHung: return "the original hangs";
  case Verdict::OriginalDoesNotRun: return "the original does not run";
  case Verdict::WritesNothing: return "the launch writes nothing";
  case Verdict::OriginalIsWrong: return "the original misses the known results";
  }
  throw InternalError("a verdict has a name");
}

} // namespace clfold
