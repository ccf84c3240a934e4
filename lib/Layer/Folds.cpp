#include "Folds.h"

#include "Builds.h"
#include "Cache.h"
#include "Compiler.h"
#include "Headers.h"
#include "HiddenLimits.h"
#include "LocalMemory.h"
#include "Scratch.h"
#include "Settings.h"
#include "StoredFolds.h"
#include "SubGroups.h"
#include "Substitutes.h"
#include "clfold/Geometry/LaunchPlanJson.h"
#include "clfold/Geometry/PlanText.h"
#include "clfold/Support/Checksum.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <utility>

namespace clfold::layer {
namespace {

constexpr const char *noSource = "its program came without source, as a binary or as SPIR-V; "
                                 "--reject-binaries may make the program build it again";

void dump(const std::string &stem, const Recipe &recipe, const Record &answer) {
  if (settings().dumpFolder.empty())
    return;
  std::error_code ignored;
  std::filesystem::create_directories(settings().dumpFolder, ignored);
  std::string originals;
  for (const std::string &unit : recipe.units)
    originals += Record::decode(unit).value_or(Record()).text("text");
  std::string path =
      settings().dumpFolder + "/" + stem + "-" +
      checksumOf(originals + answer.text("options") + answer.text("text")).substr(0, 8);
  for (const auto &[suffix, text] :
       {std::pair(".cl", originals), std::pair(".folded.cl", answer.text("text")),
        std::pair(".options", answer.text("options")),
        std::pair(".plan.json", answer.text("plan"))})
    if (!text.empty() && !(std::ofstream(path + suffix, std::ios::binary) << text << std::flush))
      tell(Event::Warning, "cannot write '" + path + suffix + "'");
}

bool suits(const LaunchPlan &plan, const Demand &demand, const Limits &limits) {
  return servesSize(plan, demand.logical) && limits.allows(physicalSizeOf(plan, demand.logical)) &&
         (plan.isNonUniform || !demand.isRagged ||
          plan.grouping == LaunchPlan::GroupSize::Irrelevant) &&
         (!demand.needsBatches || (plan.maxGroups && plan.maxGroups <= settings().maxGroups)) &&
         (plan.grouping != LaunchPlan::GroupSize::AsLaunched || !demand.mustFold);
}

bool serves(const Fold &fold, const Demand &demand, const Limits &limits,
            const KernelArguments &arguments, uint64_t driversWidth) {
  return fold.program && suits(fold.plan, demand, limits) &&
         fold.physicalSizeFor(demand.logical).items() <= fold.groupItems &&
         (!fold.driversWidth || fold.driversWidth == driversWidth) && fold.hasRoomFor(arguments);
}

/// Throws a LaunchError.
LaunchPlan planOf(const Record &answer) {
  return readLaunchPlan(JsonValue::parse(answer.text("plan"), "clfold's launch plan"));
}

/// Less is faster.
auto overheadOf(const LaunchPlan &plan) {
  return std::tuple(plan.anyUpTo, plan.spills(), plan.isNonUniform, plan.maxGroups);
}

/// The first few sizes get folds of their own, which run faster. Later ones share a fold for any
/// size; this returns its bound, or else 0.
uint64_t boundForAnySize(const KernelFolds &folds, const Size &logical) {
  constexpr size_t ownFolds = 3;
  constexpr uint64_t firstBound = 256;
  constexpr uint64_t growth = 4;
  std::set<Size> sizes;
  for (const auto &[request, fold] : folds.byRequest)
    sizes.insert(fold->plan.sizes.begin(), fold->plan.sizes.end());
  if (folds.refusesAnySize || sizes.contains(logical) || sizes.size() < ownFolds)
    return 0;
  uint64_t bound = firstBound;
  while (bound < logical.items())
    bound *= growth;
  return bound;
}

/// Where the driver needs `excess` more local memory than clfold has counted: what to spill down to
/// next. It soon gets to zero.
uint64_t cutLocalBytes(uint64_t bytes, uint64_t excess, unsigned &cuts) {
  constexpr unsigned cautiousCuts = 2;
  return ++cuts > cautiousCuts ? 0 : (bytes - std::min(bytes, excess)) / 4 * 3;
}

std::shared_ptr<const Fold> refusedFor(std::string reason) {
  return std::make_shared<const Fold>(std::move(reason));
}

} // namespace

Original::Original(cl_kernel kernel, ProgramState &program, cl_device_id queueDevice)
    : Original(valueOf<cl_context>(next.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), program,
               queueDevice, textOf(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)) {
  this->kernel = kernel;
  requiresSize = requiredSizeOf(kernel, queueDevice).has_value();
}

Original::Original(cl_context context, ProgramState &program, cl_device_id queueDevice,
                   std::string name)
    : name(std::move(name)), program(program), context(context),
      device(memberOf(context, queueDevice)), lock(program.guard),
      recipe(program.recipeFor(device)), known(program.knowledge[device]) {}

/// The device's lists of extensions nearly always tell its macros. Where they do not, the program
/// fails to parse, or the output's own checks fail its build; only then is it worth a probe.
bool Original::learnMacros(const Record &answer) {
  if (known.macros)
    return false;
  std::vector<std::string> texts;
  std::string options;
  for (const std::string &encoded : recipe->units) {
    Record unit = Record::decode(encoded).value_or(Record());
    // The guard of an -include file is no macro of the device's.
    options = unit.text("options");
    for (size_t at = 0; (at = options.find("-include ", at)) != std::string::npos;)
      options.erase(at,
                    options.find(' ', options.find_first_not_of(' ', options.find(' ', at))) - at);
    texts.push_back(unit.text("text"));
    for (const std::string &header : unit.all("header"))
      texts.push_back(Record::decode(header).value_or(Record()).text("text"));
  }

  for (const std::string &file : answer.all("rests on"))
    texts.push_back(readFile(pathRestedOn(file, *recipe)).value_or(""));
  std::ranges::transform(recipe->headers, std::back_inserter(texts), readHeader);
  // The probe waits for the device, which may be waiting for a callback that wants the lock.
  lock.unlock();
  std::optional<std::vector<std::string>> macros = probeMacros(context, device, texts, options);
  lock.lock();
  if (!macros)
    return false;
  known.macros = std::move(macros);
  if (!known.macros->empty())
    known.survey.reset();
  return !known.macros->empty();
}

const Record &Original::surveyProgram() {
  if (!known.survey || !known.survey->text("is transient").empty())
    known.survey = ask({});
  // No fold's checks would notice that the driver takes a branch which needs one.
  if (!known.survey->text("needs macros").empty() && learnMacros(*known.survey))
    known.survey = ask({});
  return *known.survey;
}

Record Original::survey() {
  if (!recipe)
    return Record().add("refusal", noSource);
  auto findKernel = [&] {
    for (const std::string &encoded : known.survey->all("kernel"))
      if (std::optional<Record> kernel = Record::decode(encoded);
          kernel && kernel->text("name") == name)
        return kernel;
    return std::optional<Record>();
  };
  surveyProgram();
  if (!findKernel() && known.survey->text("is transient").empty() && learnMacros(*known.survey))
    known.survey = ask({});
  if (std::optional<Record> kernel = findKernel())
    return kernel->add("text", known.survey->text("text"))
        .add("options", known.survey->text("options"));
  std::string refusal = known.survey->text("refusal");
  return Record().add("refusal",
                      refusal.empty() ? "clfold does not find it in the source" : refusal);
}

bool Original::concernsSubGroups() {
  if (!recipe)
    return true;
  const Record &found = surveyProgram();
  return found.text("refusal").empty() ? !found.text("concerns sub-groups").empty()
                                       : recipe->mentions(std::array{"sub_group", "subgroup"});
}

bool Original::dependsOnWidth() {
  Record found = survey();
  if (found.text("name").empty())
    return settings().isLockstep || concernsSubGroups();
  return !found.text("calls sub-groups").empty() ||
         (settings().subGroupSize && !recipe->showsSubGroups && concernsSubGroups());
}

bool Original::needsLockstep(const Demand &demand) {
  Record request;
  request.add("kernel", name).add("logical", demand.logical.str(",")).add("asks lockstep", "yes");
  if (demand.isRagged)
    request.add("is ragged", "yes");
  return !recipe || ask(request).text("is needless").empty();
}

Substitution Original::substitute(const Making &making, const std::optional<std::string> &failure) {
  if (!recipe)
    return {false, noSource};
  auto changed = std::make_shared<Recipe>(*recipe);
  recipe = changed;
  uint64_t bytes = localLimitOf(device);
  bool shrinks = failure && blamesLocalMemory(*failure);
  const std::vector<Record> remedies = listRemedies(making, *recipe, failure);
  auto remedy = remedies.begin();
  std::map<std::string, std::string> unbuilt; // The driver's error, by the text.
  std::string obstacle;
  for (unsigned cuts = 0;;) {
    if (shrinks)
      changed->shrunkTo = std::to_string(bytes);
    Record answer = ask(Record(*remedy).add("wants substitute", "yes"));
    bool isNeedless = !answer.text("is needless").empty() && !recipe->isPlaceholder;
    if (isNeedless && !failure)
      return {};
    if (remedy == remedies.begin())
      obstacle = answer.text("keeps size");
    std::string reason = answer.text("refusal");
    bool isAnswered = reason.empty();
    Owned<cl_program> built;
    // A binary need not hold what the program may ask about the arguments.
    bool keepsBinary = answer.text("options").find("-cl-kernel-arg-info") == std::string::npos &&
                       !compilesAllForBinary(device);
    auto buildSubstitute = keepsBinary ? loadOrBuildProgram : buildProgram;
    if (isAnswered && unbuilt.contains(answer.text("text"))) {
      reason = unbuilt[answer.text("text")];
    } else if (isAnswered && !isNeedless) {
      dump("substitute", *recipe, answer);
      built = making.isObject ? compilePlaceholder(making, reason)
                              : buildSubstitute(context, making.devices, answer.text("text"),
                                                answer.text("options"), reason);
      unbuilt[answer.text("text")] = reason;
    }
    if (built) {
      changed->hollowKernels = answer.all("hollow kernel");
      changed->showsSubGroups = settings().subGroupSize && !making.isObject;
      changed->isPlaceholder = making.isObject;
      Record applied = *remedy;
      for (const std::string &size : answer.all("required size"))
        applied.add("required size", size);
      changed->remedies = applied.encode() == Record().encode() ? "" : applied.encode();
      for (cl_device_id each : making.devices)
        program.recipes[each] = recipe;
      program.substitute = std::move(built);
      program.substituteReference = std::make_unique<HiddenReference>(context);
      program.substituteHandle = program.substitute.get();
      program.substitutedFor = device;
      for (const std::string &function : answer.all("supplied"))
        tell(Event::Supplied, function);
      return {true};
    }
    if (blamesLocalMemory(reason) && bytes) {
      bytes = std::exchange(shrinks, true) ? cutLocalBytes(bytes, 0, cuts) : bytes;
    } else if (isAnswered && remedy + 1 != remedies.end()) {
      ++remedy;
    } else if (answer.text("is transient").empty() && !reason.empty() && learnMacros(answer)) {
      remedy = remedies.begin();
    } else {
      if (!obstacle.empty())
        tell(Event::Refused, "a program cannot be built: " + obstacle);
      return {false, reason};
    }
  }
}

void Original::foreseeSubstitute(const Making &making) const {
  askForProfile(listRemedies(making, *recipe, "").front().add("wants substitute", "yes"));
}

bool Original::allowsShortGroups() const {
  if (!recipe)
    return true;
  return std::ranges::all_of(recipe->units, [](const std::string &unit) {
    std::istringstream words(Record::decode(unit).value_or(Record()).text("options"));
    bool isNewEnough = false;
    for (std::string word; words >> word;)
      if (word == "-cl-uniform-work-group-size")
        return false;
      else if (word.starts_with("-cl-std="))
        isNewEnough = word.find("1.") == std::string::npos;
    return isNewEnough;
  });
}

Fold Original::build(const Record &answer, const KernelArguments &arguments) const {
  Fold fold{answer.text("refusal"), !answer.text("is transient").empty()};
  if (!fold.refusal.empty())
    return fold;
  try {
    fold.plan = planOf(answer);
  } catch (const LaunchError &error) {
    return {error.what(), true};
  }
  std::string log;
  fold.program =
      loadOrBuildProgram(context, {device}, answer.text("text"), answer.text("options"), log);
  if (!fold.program)
    return {.refusal = "the driver does not build the folded program: " + log,
            .unbuiltItems = fold.plan.physical.items()};
  Owned<cl_kernel> folded(next.clCreateKernel(fold.program.get(), name.c_str(), nullptr));
  if (!folded)
    return {"the driver does not create the folded kernel"};
  fold.reference = std::make_unique<HiddenReference>(context);
  if (fold.plan.spills())
    fold.scratch = Scratch::of(context);
  fold.name = name;
  fold.summary = answer.text("summary");
  fold.groupItems = *limitsOf(folded.get(), device).groupItems;
  fold.driversWidth = answer.number("driver's width");

  // The driver's own sum shows what it adds between arguments.
  fold.ownLocalBytes = localBytesOf(folded.get(), device) + fold.plan.spilledArguments.size();
  std::string kinds = answer.text("parameters");
  for (unsigned index = 0; index < kinds.size(); ++index) {
    bool isSpilled = std::ranges::count(fold.plan.spilledArguments, index);
    if (kinds[index] == 'l' && !isSpilled)
      fold.keptArguments.push_back(index);
    if (size_t bytes = isSpilled ? 1 : sizeOfLocal(arguments, index); kinds[index] == 'l' && bytes)
      next.clSetKernelArg(folded.get(), index, bytes, nullptr);
  }
  uint64_t counted = fold.localBytesWith(arguments);
  fold.ownLocalBytes += std::max(counted, localBytesOf(folded.get(), device)) - counted;
  // With nothing left to spill, the driver is the judge.
  if (answer.text("spills all").empty())
    fold.localLimit = localLimitOf(device);
  return fold;
}

std::shared_ptr<const Fold> Original::foldAsAsked(const Record &request,
                                                  const KernelArguments &arguments) {
  auto &byRequest = known.folds[name].byRequest;
  if (auto found = byRequest.find(request.encode()); found != byRequest.end())
    return found->second;
  std::string size = !request.text("logical").empty() ? parseSize(request.text("logical"))->str()
                     : request.number("any up to")    ? "any" + request.text("any up to")
                                                      : "unfolded";
  // What is shipped is what runs here, if it can.
  for (std::optional<Record> shipped = askForProfile(request);; shipped.reset()) {
    Record answer = shipped ? *shipped : ask(request);
    dump(fileNameFor(name) + "-" + size, *recipe, answer);
    Fold fold = build(answer, arguments);
    if (shipped && !fold.program)
      continue;
    bool mayRestOnMacros = !fold.program && !fold.isTransient && !blamesLocalMemory(fold.refusal);
    if (mayRestOnMacros && learnMacros(answer))
      continue;
    fold.isTransient |= mayRestOnMacros && !known.macros;
    for (const std::string &warning : answer.all("warning"))
      tell(Event::Warning, "in '" + name + "': " + warning);
    auto made = std::make_shared<const Fold>(std::move(fold));
    return made->isTransient ? made : byRequest.try_emplace(request.encode(), made).first->second;
  }
}

std::shared_ptr<const Fold> Original::takeStoredFold(const Demand &demand, const Limits &limits,
                                                     const KernelArguments &arguments) {
  if (settings().foldsFile.empty() || (!settings().profile.empty() && hasClfold()) ||
      !findOutdatedHeader().empty())
    return nullptr;
  uint64_t width = widthToKeep(demand);
  std::multimap<decltype(overheadOf({})), FoldsEntry> candidates;
  for (FoldsEntry &entry : stored().findFolds(name)) {
    bool hasOtherWidth = !entry.answer.text("calls sub-groups").empty() &&
                         entry.question.number("driver's width") != width;
    try {
      if (LaunchPlan plan = planOf(entry.answer); suits(plan, demand, limits) && !hasOtherWidth)
        candidates.emplace(overheadOf(plan), std::move(entry));
    } catch (const LaunchError &error) {
      tell(Event::Warning, "a stored fold of '" + name + "' is not used: " + error.what());
    }
  }
  for (const auto &[overhead, entry] : candidates) {
    std::shared_ptr<const Fold> &fold =
        known.folds[name].byRequest["stored " + checksumOf(entry.answer.encode())];
    if (!fold)
      fold = std::make_shared<const Fold>(build(entry.answer, arguments));
    if (!serves(*fold, demand, limits, arguments, width))
      continue;
    dump(fileNameFor(name) + "-" + demand.logical.str(), *recipe, entry.answer);
    for (const std::string &warning : entry.answer.all("warning"))
      tell(Event::Warning, "in '" + name + "': " + warning);
    return fold;
  }
  return nullptr;
}

uint64_t Original::widthToKeep(const Demand &demand) const {
  return settings().width() ? 0 : driversWidthOf(kernel, demand.device, demand.logical);
}

/// Folds until the driver allows the result its size and its local memory.
std::shared_ptr<const Fold> Original::foldToFit(const Demand &demand, Limits limits,
                                                const KernelArguments &arguments,
                                                uint64_t anyUpTo) {
  // The driver may need less local memory than clfold counts, so nothing is spilled on suspicion.
  if (demand.lacksLocalMemory)
    limits.localBytes = localLimitOf(device);
  for (unsigned cuts = 0, steps = 0;;) {
    Record request;
    addRemedies(*recipe, request.add("kernel", name));
    bool regroupsItems = demand.isRagged || !limits.allows(demand.logical);
    if (uint64_t width = regroupsItems ? widthToKeep(demand) : 0)
      request.add("driver's width", std::to_string(width));
    if (regroupsItems || requiresSize || demand.mustFold)
      request
          .add(anyUpTo ? "any up to" : "logical",
               anyUpTo ? std::to_string(anyUpTo) : demand.logical.str(","))
          .add("group items", std::to_string(*limits.groupItems))
          .add("extents", limits.extents->str(","));
    if (demand.isRagged)
      request.add("is ragged", "yes");
    if (demand.needsBatches)
      request.add("max groups", std::to_string(settings().maxGroups));
    if (limits.localBytes) {
      request.add("local bytes", std::to_string(*limits.localBytes));
      for (size_t index = 0; index < arguments.size(); ++index)
        request.add("argument bytes", std::to_string(sizeOfLocal(arguments, index)));
    }
    std::shared_ptr<const Fold> fold = foldAsAsked(request, arguments);
    if (!fold->program && !blamesLocalMemory(fold->refusal)) {
      // A fold requires its size, which some drivers refuse when they build.
      if (fold->unbuiltItems <= 1)
        return fold;
      limits.groupItems = stepDown(fold->unbuiltItems, steps++);
      continue;
    }
    if (fold->program && fold->hasRoomFor(arguments)) {
      // Folding takes more registers, which may lower the limit again.
      if (fold->physicalSizeFor(demand.logical).items() <= fold->groupItems)
        return fold;
      limits.groupItems = fold->groupItems;
    } else if (!limits.localBytes) {
      limits.localBytes = localLimitOf(device);
    } else if (*limits.localBytes == 0) {
      return fold;
    } else {
      uint64_t excess = fold->program ? fold->localBytesWith(arguments) - fold->localLimit : 0;
      limits.localBytes = cutLocalBytes(*limits.localBytes, excess, cuts);
    }
  }
}

std::shared_ptr<const Fold> Original::fold(const Demand &demand, Limits limits,
                                           const KernelArguments &arguments) {
  if (!recipe)
    return refusedFor(noSource);
  KernelFolds &folds = known.folds[name];
  uint64_t width = widthToKeep(demand);
  std::shared_ptr<const Fold> best;
  for (const auto &[request, fold] : folds.byRequest)
    if (serves(*fold, demand, limits, arguments, width) &&
        (!best || overheadOf(fold->plan) < overheadOf(best->plan)))
      best = fold;
  if (!best)
    best = takeStoredFold(demand, limits, arguments);
  if (best)
    return best;
  uint64_t bound = boundForAnySize(folds, demand.logical);
  std::shared_ptr<const Fold> shared =
      bound ? foldToFit(demand, limits, arguments, bound) : nullptr;
  if (shared && shared->program)
    return shared;
  std::shared_ptr<const Fold> own = foldToFit(demand, limits, arguments, 0);
  folds.refusesAnySize |= shared && !shared->isTransient && own->program;
  return own;
}

} // namespace clfold::layer
