#include "clfold/Tune/DeviceBench.h"

#include "clfold/Device/WorkerClient.h"
#include "clfold/Target/TargetName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clfold {
namespace {

using Cause = ErrorResponse::Cause;
using Outcome = Judgement::Outcome;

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

/// Until the result is destroyed.
auto limitRequests(WorkerClient &client, double seconds) {
  using Clock = DeviceBench::Clock;
  constexpr double longest = 1e8; // The clock must be able to count that far.
  client.setDeadline(Clock::now() +
                     std::chrono::ceil<Clock::duration>(Seconds(std::min(seconds, longest))));
  return std::shared_ptr<void>(nullptr, [&client](void *) { client.setDeadline({}); });
}

/// The runners of a race that get the same arguments, apart from the sizes of local memory.
struct Heat {
  TimeRequest request;
  std::vector<size_t> runners;
};

void enter(std::vector<Heat> &heats, size_t runner, const Trial &trial, Subject subject) {
  std::vector<Argument> &arguments = subject.launch.arguments;
  std::vector<uint64_t> localBytes;
  for (const Argument &argument : arguments)
    if (argument.kind == Argument::Kind::Local)
      localBytes.push_back(argument.localBytes);
  PlannedProgram program = subject.candidate(trial.text);
  Geometry geometry = subject.launch.geometry.withLocalSize(extentsOf(trial.variant.logical),
                                                            subject.fold.launch.isNonUniform);
  auto heat = llvm::find_if(heats, [&](const Heat &each) {
    return std::ranges::equal(
        each.request.arguments, arguments, [](const Argument &a, const Argument &b) {
          return a == b || (a.kind == Argument::Kind::Local && b.kind == a.kind);
        });
  });
  if (heat == heats.end()) {
    heat =
        heats.insert(heat, {{.kernel = subject.launch.kernel, .arguments = std::move(arguments)}});
    localBytes.clear();
  }
  heat->request.contenders.push_back({std::move(program.source), std::move(geometry),
                                      std::move(localBytes), std::move(program.plan)});
  heat->runners.push_back(runner);
}

} // namespace

DeviceBench::DeviceBench(const Subject &subject, const Validator &validator,
                         Clock::time_point start, const std::atomic<bool> &interrupted,
                         std::chrono::milliseconds userTimeout, const Problem *problem,
                         const std::vector<TargetDevice> &moreWorkers, unsigned mostJobs)
    : validator(validator), problem(problem), subjects(subject, problem),
      workers(poolWorkers(subject, moreWorkers, mostJobs)), start(start), interrupted(interrupted),
      userTimeout(userTimeout) {}

void DeviceBench::beginFinal(size_t worker) {
  for (auto [index, other] : llvm::enumerate(workers))
    if (other.isCopy && index != worker)
      other.target.client->stop();
}

double DeviceBench::now() { return Seconds(Clock::now() - start).count(); }

bool DeviceBench::mayUseLocalArrays(const Variant &variant) {
  const Subject &subject = subjects.outline(variant.macros);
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

void DeviceBench::findDefaultSize(Space &space, const Size &logical) {
  if (space.fixed.physical)
    return;
  const Subject &subject = subjects.outline(space.macros);
  FoldOptions options = subject.fold;
  if (!subject.choosesSize())
    options.kernelSizes[subject.launch.kernel] = logical;
  for (const FoldedKernel &kernel : clfold::fold(subject.source, options).kernels)
    space.defaultSizes[logical] = kernel.mapping.physical;
}

void DeviceBench::addLocalSizes(Space &space) {
  // Overrunning a local array can go unnoticed, so such a kernel gets no larger groups.
  Size global = sizeOf(subjects.outline(space.macros).launch.geometry.globalSize);
  space.otherLogicalSizes =
      otherLocalSizes(space.model, global, space.logical, usesLocalArrays ? space.logical : global);
}

Space DeviceBench::space(const Space::Fixed &fixed, bool triesLocalSizes) {
  const Subject &subject = subjects.outline({});
  first = {.logical = subject.logicalSize(),
           .limits = subject.fold.limits,
           .model = CostModel(traitsOf({"", subject.device.info})),
           .fixed = fixed};
  if (problem) {
    first.parameters = problem->parameters();
    first.macros.resize(first.parameters.size());
    first.allows = [problem = problem](const MacroChoice &macros) {
      return problem->allows(macros);
    };
    first.mostChoices = problem->mostChoices();
  }
  findDefaultSize(first, first.logical);
  first.mapsCounts = resultOf(first.baseline()).mapsCounts;
  for (const FoldedKernel &kernel : resultOf(first.baseline()).kernels)
    first.subGroupWidth = kernel.needsWidth ? kernel.subGroupWidth : 0;
  this->triesLocalSizes = triesLocalSizes;
  if (!triesLocalSizes)
    return first;
  // Other macros may bring local arrays.
  usesLocalArrays = !first.parameters.empty() || mayUseLocalArrays(first.baseline());
  addLocalSizes(first);
  for (const Size &logical : first.otherLogicalSizes)
    findDefaultSize(first, logical);
  return first;
}

std::optional<Space> DeviceBench::spaceFor(const MacroChoice &macros) try {
  std::shared_lock sharing(localCores);
  const Subject &subject = subjects.outline(macros);
  Space space{.logical = subject.logicalSize(),
              .limits = subject.fold.limits,
              .model = first.model,
              .mapsCounts = first.mapsCounts,
              .subGroupWidth = first.subGroupWidth,
              .fixed = first.fixed,
              .macros = macros};
  // That costs a fold, and the model mostly knows as much.
  if (space.subGroupWidth)
    findDefaultSize(space, space.logical);
  if (triesLocalSizes && !subject.signature.requiredSize)
    addLocalSizes(space);
  return space;
} catch (const Refusal &) {
  return std::nullopt;
} catch (const LaunchError &) {
  return std::nullopt;
}

const FoldResult &DeviceBench::resultOf(const Variant &variant) {
  if (std::scoped_lock lock(resultsMutex); results.contains(variant))
    return results.at(variant);
  FoldResult result;
  try {
    std::shared_lock sharing(localCores);
    const Subject &subject = subjects.outline(variant.macros);
    result = clfold::fold(subject.source, optionsFor(subject, variant));
  } catch (const Refusal &refusal) {
    result.diagnostics = refusal.reasons;
  } catch (const LaunchError &error) {
    result.diagnostics = {{Diagnostic::Severity::Error, error.what()}};
  }
  std::scoped_lock lock(resultsMutex);
  return results.try_emplace(variant, std::move(result)).first->second;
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
  const Subject &subject = subjects.outline(variant.macros);
  FoldOptions options = optionsFor(subject, variant);
  const std::vector<std::string> &flags = resultOf(variant).deviceOptions;
  prepareForShipping(options, flags, kernelSuffix);
  FoldResult result = clfold::fold(subject.source, options);
  result.deviceOptions = flags;
  return result;
}

std::optional<Traits> DeviceBench::traitsThatMatter(const Variant &variant) {
  const Subject &subject = subjects.outline(variant.macros);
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

Upshot DeviceBench::upshotOf(const ErrorResponse &error) const {
  // The signal may have reached the worker too, which then seems to have crashed.
  if (interrupted)
    return {Fate::Unfinished, "interrupted"};
  bool hasEnded = error.cause == Cause::Crashed || error.cause == Cause::TimedOut;
  return {fateOf(error.cause), error.message,
          error.cause == Cause::NotStarted ? Harm::WorkerAbsent
          : hasEnded                       ? Harm::WorkerEnded
                                           : Harm::None};
}

Measurement DeviceBench::validate(const Trial &trial, double limit, size_t worker) {
  WorkerClient &client = *workers[worker].target.client;
  auto limited = limitRequests(client, limit);
  Subject subject = subjects.whole(trial.variant.macros);
  subject.device = workers[worker].target;
  subject.timeout = userTimeout;

  Measurement measured;
  Upshot &upshot = measured;
  double began = now();
  Response built = client.ask(BuildRequest{subject.program(trial.text)}, userTimeout);
  measured.buildSeconds = now() - began;
  if (const auto *error = std::get_if<ErrorResponse>(&built)) {
    upshot = upshotOf(*error);
    if (error->cause == Cause::Crashed && !interrupted)
      upshot.fate = Fate::BuildFailed;
    // It got no context, as on a GPU that serves one process at a time.
    if (error->cause == Cause::LaunchFailed && worker != 0)
      upshot.harm = Harm::WorkerAbsent;
    return measured;
  }

  began = now();
  Judgement judgement = validator.judge(subject, trial.text, trial.variant.logical);
  measured.validationSeconds = now() - began;
  Fate fate = fateOf(judgement.outcome);
  if (fate == Fate::Valid)
    measured.times = {std::max(1e-9 * judgement.nanoseconds, 1e-9)};
  else if (interrupted && fate != Fate::Wrong)
    upshot = {Fate::Unfinished, "interrupted"};
  else
    upshot = {fate, judgement.detail,
              fate == Fate::Crashed || fate == Fate::TimedOut ? Harm::WorkerEnded : Harm::None};
  return measured;
}

Bench::Race DeviceBench::race(const std::vector<const Trial *> &runners, uint64_t rounds,
                              double limit, size_t worker) {
  WorkerClient &client = *workers[worker].target.client;
  auto limited = limitRequests(client, limit);
  std::vector<Heat> heats;
  for (auto [index, trial] : llvm::enumerate(runners))
    enter(heats, index, *trial, subjects.whole(trial->variant.macros));

  std::unique_lock alone(localCores, std::defer_lock);
  if (workers[worker].isLocal)
    alone.lock();
  Race result;
  result.times.resize(runners.size());
  for (Heat &heat : heats) {
    heat.request.rounds = rounds;
    Response response = client.ask(std::move(heat.request), Seconds(limit));
    if (const auto *error = std::get_if<ErrorResponse>(&response))
      return {upshotOf(*error)};
    const auto &timed = std::get<TimeResponse>(response);
    if (timed.isWallClock)
      hasUsedWallClock = true;
    for (auto [runner, nanoseconds] : llvm::zip_equal(heat.runners, timed.nanoseconds))
      for (uint64_t time : nanoseconds)
        result.times[runner].push_back(1e-9 * time);
  }
  return result;
}

} // namespace clfold
