#include "History.h"

#include "Cache.h"
#include "Headers.h"
#include "Settings.h"
#include "StoredFolds.h"
#include "clfold/Support/Checksum.h"

namespace clfold::layer {
namespace {

/// As in "program 1a2b3c4d (40 lines, -DN=2)".
ProgramName nameProgram(const std::shared_ptr<const Recipe> &recipe) {
  static std::atomic<unsigned> withoutSource = 0;
  if (!recipe)
    return {nullptr, "", "program " + std::to_string(++withoutSource) + " without source"};
  std::string all = recipe->linkOptions;
  std::string options;
  size_t lines = 0;
  for (const std::string &encoded : recipe->units) {
    Record unit = Record::decode(encoded).value_or(Record());
    std::string text = unit.text("text");
    lines += std::ranges::count(text, '\n') + !text.ends_with('\n');
    options = unit.text("options");
    all += encoded;
  }
  for (const std::string &header : recipe->headers)
    all += readHeader(header);
  if (constexpr size_t longest = 60; options.size() > longest)
    options = options.substr(0, longest) + "...";
  std::string checksum = checksumOf(all);
  return {recipe, checksum,
          "program " + checksum.substr(0, 8) + " (" + std::to_string(lines) +
              (lines == 1 ? " line" : " lines") + (options.empty() ? "" : ", " + options) + ")"};
}

ProgramName programNameOf(ProgramState &program, cl_device_id device) {
  std::scoped_lock lock(program.guard);
  if (std::shared_ptr<const Recipe> recipe = program.recipeFor(device);
      program.name.label.empty() || program.name.recipe != recipe)
    program.name = nameProgram(recipe);
  return program.name;
}

} // namespace

KernelHistory::KernelHistory(const std::string &kernel, const ProgramName &program,
                             cl_device_id device)
    : topic{kernel, program.label}, device(device), hiddenLimit(hiddenLimitOf(device)) {
  if (!program.recipe)
    return;
  question.add("history of", kernel)
      .add("on", textOf(next.clGetDeviceInfo, device, CL_DEVICE_NAME))
      .add("driver", textOf(next.clGetDeviceInfo, device, CL_DRIVER_VERSION));
  cacheKey = program.checksum + question.encode();
  std::optional<Record> stored;
  if (!settings().foldsFile.empty()) {
    storedRecipe = program.recipe;
    StoredProgram inFile(*storedRecipe, device);
    stored = inFile.findAnswer(question);
    isTuned = inFile.hasWinnerFor(kernel);
  }
  // Either may be read-only, and so out of date.
  for (const Record &saved : {stored.value_or(Record()), peekCache(cacheKey).value_or(Record())}) {
    if (uint64_t items = saved.number("failed late at");
        items && (!lastingFailure || items < lastingFailure))
      failedLateAt = lastingFailure = items;
    if (uint64_t limit = saved.number("fitting limit"); limit && limit < fittingLimit)
      fittingLimit = limit;
  }
}

void KernelHistory::save() const {
  if (cacheKey.empty())
    return;
  Record saved;
  saved.add("failed late at", std::to_string(lastingFailure));
  if (fittingLimit != UINT64_MAX)
    saved.add("fitting limit", std::to_string(fittingLimit));
  writeCache(cacheKey, saved);
  if (!storedRecipe)
    return;
  StoredProgram program(*storedRecipe, device);
  FoldsEntry entry = program.entryFor(question);
  entry.answer = saved;
  program.add(std::move(entry));
}

Trial &KernelHistory::trialFor(const Launch &launch) {
  std::optional<Size> local = launch.local ? launch.groupSize() : std::nullopt;
  std::scoped_lock lock(guard);
  Trial *&trial = trials[local];
  if (!trial)
    trial = allTrials.emplace_back(std::make_unique<Trial>(*this, device, local)).get();
  return *trial;
}

uint64_t KernelHistory::safeItems(const Launch &launch) {
  uint64_t failed = failedLateAt;
  if (!failed)
    return hiddenLimit.isLate ? hiddenLimit.items.load() : UINT64_MAX;
  if (uint64_t limit = hiddenLimit.seek(launch, failed); limit < failed)
    return limit;
  // The limit is the kernel's own, and each wrong guess would lose a launch. One warp still keeps a
  // GPU busy, and takes the fewest registers.
  auto warp = valueOf<size_t>(next.clGetKernelWorkGroupInfo, launch.kernel, device,
                              CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  return warp && warp < failed ? warp : 1;
}

bool KernelHistory::noteLateFailure(uint64_t items, bool isLasting) {
  std::scoped_lock lock(guard);
  if (failsAtAnySize || (failedLateAt && items >= failedLateAt))
    return !failsAtAnySize;
  // Small groups would only make it slow, once its real fault has been mended.
  failsAtAnySize = items == 1;
  failedLateAt = failsAtAnySize ? 0 : items;
  for (const auto &[local, trial] : std::exchange(trials, {}))
    trial->verdict = Trial::Verdict::Outdated;
  if (isLasting) {
    lastingFailure = failedLateAt;
    save();
  }
  return !failsAtAnySize;
}

uint64_t KernelHistory::limitBelow(const Launch &launch, uint64_t failed, unsigned stepsTaken) {
  if (fittingLimit < failed)
    return fittingLimit;
  uint64_t limit = hiddenLimit.seek(launch, failed);
  return limit < failed ? limit : stepDown(failed, stepsTaken);
}

void KernelHistory::noteFit(uint64_t limit) {
  std::scoped_lock lock(guard);
  if (fittingLimit.exchange(limit) != limit)
    save();
}

KernelHistory &historyOf(const Launch &launch, KernelState &state) {
  static auto &guard = *new std::mutex;
  static auto &all =
      *new std::map<std::tuple<std::string, std::string, cl_device_id>, KernelHistory>;
  cl_device_id device = deviceFor(launch.kernel, launch.queue ? launch.device() : nullptr);
  if (KernelHistory *last = state.history; last && last->device == device)
    return *last;
  ProgramName program = programNameOf(*state.program, device);
  std::string name = textOf(next.clGetKernelInfo, launch.kernel, CL_KERNEL_FUNCTION_NAME);
  std::scoped_lock lock(guard);
  auto found = all.try_emplace({program.label, name, device}, name, program, device);
  return *(state.history = &found.first->second);
}

} // namespace clfold::layer
