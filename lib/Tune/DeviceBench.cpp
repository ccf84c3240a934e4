#include "clfold/Tune/DeviceBench.h"

#include "clfold/Device/WorkerClient.h"
#include "clfold/Target/TargetName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clfold {
namespace {

using Cause = ErrorResponse::Cause;
using Outcome = Judgement::Outcome;

/// The first timing only has to find the finalists.
constexpr double firstTimingSeconds = 0.15;
constexpr double maxFirstRounds = 20;

Fate fateOf(Cause cause) {
  return cause == Cause::BuildFailed   ? Fate::BuildFailed
         : cause == Cause::TimedOut    ? Fate::TimedOut
         : cause == Cause::Interrupted ? Fate::Unfinished
                                       : Fate::Crashed;
}

Fate fateOf(Outcome outcome) {
  switch (outcome) {
  case Outcome::Identical:
  case Outcome::WithinTolerance: return Fate::Valid;
  case Outcome::Wrong:
  case Outcome::OutOfBounds: return Fate::Wrong;
  case Outcome::BuildFailed: return Fate::BuildFailed;
  case Outcome::DoesNotFit: return Fate::Refused;
  case Outcome::LaunchFailed:
  case Outcome::Crashed: return Fate::Crashed;
  case Outcome::Hung: return Fate::TimedOut;
  case Outcome::Interrupted: return Fate::Unfinished;
  }
  llvm_unreachable("every outcome has a fate");
}

FoldOptions optionsFor(const Subject &subject, const Variant &variant) {
  FoldOptions options = subject.fold;
  if (!subject.choosesSize())
    options.kernelSizes[subject.launch.kernel] = variant.logical;
  options.physicalSize = variant.physical;
  options.layout = variant.layout;
  options.unroll = variant.unroll;
  options.jam = variant.jam;
  options.popcount = variant.popcount;
  options.optimises = variant.optimises;
  return options;
}

} // namespace

DeviceBench::DeviceBench(Subject &subject, Validator &validator, Clock::time_point start,
                         const std::atomic<bool> &interrupted,
                         std::chrono::milliseconds userTimeout)
    : subject(subject), validator(validator), start(start), interrupted(interrupted),
      userTimeout(Seconds(userTimeout).count()) {}

double DeviceBench::now() { return Seconds(Clock::now() - start).count(); }

bool DeviceBench::mayUseLocalArrays(const Variant &variant) {
  if (llvm::any_of(subject.launch.arguments,
                   [](const Argument &argument) { return argument.kind == Argument::Kind::Local; }))
    return true;
  const FoldResult &folded = resultOf(variant);
  Response response = subject.device.client->ask(
      BuildRequest{subject.program(folded.output.value_or(subject.source.text))}, subject.timeout);
  if (const auto *built = std::get_if<BuildResponse>(&response))
    for (const KernelInfo &kernel : built->kernels)
      if (kernel.name == subject.launch.kernel)
        return kernel.localMemoryBytes > 8; // Some drivers take a word for themselves.
  return true;
}

void DeviceBench::findDefaultSize(Space &space, const Size &logical) const {
  if (space.fixed.physical)
    return;
  FoldOptions options = subject.fold;
  if (!subject.choosesSize())
    options.kernelSizes[subject.launch.kernel] = logical;
  for (const FoldedKernel &kernel : clfold::fold(subject.source, options).kernels)
    space.defaultSizes[logical] = kernel.mapping.physical;
}

Space DeviceBench::space(const Space::Fixed &fixed, bool triesLocalSizes) {
  Space space{.logical = subject.logicalSize(),
              .limits = subject.fold.limits,
              .model = CostModel(traitsOf({"", subject.device.info})),
              .fixed = fixed};
  findDefaultSize(space, space.logical);
  space.mapsCounts = resultOf(space.baseline()).mapsCounts;
  for (const FoldedKernel &kernel : resultOf(space.baseline()).kernels)
    space.subGroupWidth = kernel.needsWidth ? kernel.subGroupWidth : 0;
  if (!triesLocalSizes)
    return space;
  // Overrunning a local array can go unnoticed, so such a kernel gets no larger groups.
  Size global = sizeOf(subject.launch.geometry.globalSize);
  space.otherLogicalSizes =
      otherLocalSizes(space.model, global, space.logical,
                      mayUseLocalArrays(space.baseline()) ? space.logical : global);
  for (const Size &logical : space.otherLogicalSizes)
    findDefaultSize(space, logical);
  return space;
}

const FoldResult &DeviceBench::resultOf(const Variant &variant) {
  auto [entry, isNew] = results.try_emplace(variant);
  if (isNew)
    entry->second = clfold::fold(subject.source, optionsFor(subject, variant));
  return entry->second;
}

void prepareForShipping(FoldOptions &options, const std::vector<std::string> &deviceOptions,
                        const std::string &kernelSuffix) {
  options.pastesHeaders = false;
  options.dropsOtherSubGroupKernels = false;
  options.kernelSuffix = kernelSuffix;
  BuildOptions passed;
  for (const std::string &flag : deviceOptions)
    passed.take({&flag, 1});
  std::erase_if(options.deviceMacros,
                [&](const MacroOption &macro) { return passed.findMacro(macro.name); });
  options.build.macros.insert(options.build.macros.begin(), passed.macros.begin(),
                              passed.macros.end());
}

FoldResult DeviceBench::foldForShipping(const Variant &variant, const std::string &kernelSuffix) {
  FoldOptions options = optionsFor(subject, variant);
  const std::vector<std::string> &flags = resultOf(variant).deviceOptions;
  prepareForShipping(options, flags, kernelSuffix);
  FoldResult result = clfold::fold(subject.source, options);
  result.deviceOptions = flags;
  return result;
}

std::optional<Traits> DeviceBench::traitsThatMatter(const Variant &variant) {
  FoldOptions options = optionsFor(subject, variant);
  Traits hardware = withFaultsOf({}, options.traits);
  Traits faults;
  Traits both = hardware;
  both.absentFaults = faults.absentFaults = options.traits.absentFaults;
  for (const Traits &fewer : {Traits(), faults, hardware, both}) {
    options.traits = fewer;
    // The command has a -U for each feature that is supplied.
    for (llvm::StringRef flag : resultOf(variant).deviceOptions)
      if (flag.consume_front("-U"))
        options.traits.lackedFeatures.emplace(flag);
    if (clfold::fold(subject.source, options).output == resultOf(variant).output)
      return fewer;
  }
  return std::nullopt;
}

Bench::Folded DeviceBench::fold(const Variant &variant) {
  const FoldResult &result = resultOf(variant);
  auto error =
      std::ranges::find(result.diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity);
  return {result.output, error == result.diagnostics.end() ? "" : error->message};
}

Geometry DeviceBench::logicalGeometry(const Variant &variant) const {
  return subject.launch.geometry.withLocalSize(extentsOf(variant.logical),
                                               subject.fold.launch.isNonUniform);
}

Measurement DeviceBench::validateAndTime(const Trial &trial, double deadline) {
  auto allowed = [&] { return Seconds(std::clamp(deadline - now(), 0.001, userTimeout)); };
  Measurement measured;
  auto fail = [&](Fate fate, std::string reason) {
    measured.fate = fate;
    measured.reason = std::move(reason);
    return measured;
  };

  double began = now();
  Response built = subject.device.client->ask(BuildRequest{subject.program(trial.text)}, allowed());
  measured.buildSeconds = now() - began;
  if (const auto *error = std::get_if<ErrorResponse>(&built))
    return fail(error->cause == Cause::Crashed ? Fate::BuildFailed : fateOf(error->cause),
                error->message);

  began = now();
  subject.timeout = std::chrono::ceil<std::chrono::milliseconds>(allowed());
  Judgement judgement = validator.judge(trial.text, trial.variant.logical);
  measured.validationSeconds = now() - began;
  if (!judgement.passes())
    return fail(fateOf(judgement.outcome), judgement.detail);

  double once = std::max(1e-9 * judgement.nanoseconds, 1e-9);
  double affordable = (deadline - now()) / (2 * once) - 1;
  measured.times = {once};
  if (affordable < 1)
    return measured;
  double rounds = std::min(std::clamp(firstTimingSeconds / once, 3.0, maxFirstRounds), affordable);
  began = now();
  Race alone = race({&trial}, static_cast<uint64_t>(rounds), deadline - now());
  measured.benchmarkSeconds = now() - began;
  if (alone.fate != Fate::Valid) {
    measured.times.clear();
    return fail(alone.fate, alone.reason);
  }
  measured.times = alone.times.front();
  return measured;
}

Measurement DeviceBench::measure(const Trial &trial, double limit) {
  Measurement measured = validateAndTime(trial, now() + limit);
  // The signal may have reached the worker too, which then seems to have crashed.
  if (interrupted && measured.fate != Fate::Valid && measured.fate != Fate::Wrong) {
    measured.fate = Fate::Unfinished;
    measured.reason = "interrupted";
  }
  return measured;
}

Bench::Race DeviceBench::race(const std::vector<const Trial *> &runners, uint64_t rounds,
                              double limit) {
  TimeRequest request{
      .kernel = subject.launch.kernel, .arguments = subject.launch.arguments, .rounds = rounds};
  for (const Trial *trial : runners) {
    PlannedProgram program = subject.candidate(trial->text);
    request.contenders.push_back(
        {std::move(program.source), logicalGeometry(trial->variant), {}, std::move(program.plan)});
  }
  Response response =
      subject.device.client->ask(std::move(request), Seconds(std::max(limit, 0.001)));
  if (const auto *error = std::get_if<ErrorResponse>(&response))
    return {interrupted ? Fate::Unfinished : fateOf(error->cause), error->message};

  const auto &timed = std::get<TimeResponse>(response);
  hasUsedWallClock |= timed.isWallClock;
  if (timed.nanoseconds.size() != runners.size() ||
      llvm::any_of(timed.nanoseconds, [&](const auto &times) { return times.size() != rounds; }))
    return {Fate::Crashed, "the worker did not time every launch"};
  Race result;
  for (const std::vector<uint64_t> &nanoseconds : timed.nanoseconds) {
    std::vector<double> &times = result.times.emplace_back();
    for (uint64_t time : nanoseconds)
      times.push_back(1e-9 * time);
  }
  return result;
}

} // namespace clfold
