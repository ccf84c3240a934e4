// What launches have shown of one kernel on one device, in this run and in earlier ones. All kernel
// objects of one source and name share it, and it lives as long as the process.
#pragma once

#include "HiddenLimits.h"
#include "Log.h"

namespace clfold::layer {

/// The launches of a kernel with one local size. It lives as long as the process.
struct Trial {
  enum class Verdict : uint8_t {
    Open,
    Awaited, ///< One of them is being watched.
    Runs,
    Outdated ///< The kernel has got a lower limit since, and another trial has taken over.
  };

  KernelHistory &history;
  const cl_device_id device;
  const std::optional<Size> local;
  std::atomic<Verdict> verdict = Verdict::Open;
  std::atomic<uint64_t> items = 0; ///< Of the groups that the driver got.

  void noteGroups(const Launch &launch, const Outcome &outcome) {
    if (outcome.status == CL_SUCCESS && (outcome.items || !items))
      items = outcome.items ? outcome.items : launch.itemsAsLaunched();
  }

  bool advance(Verdict from, Verdict to) { return verdict.compare_exchange_strong(from, to); }
};

class KernelHistory {
public:
  KernelHistory(const std::string &kernel, const ProgramName &program, cl_device_id device);

  Trial &trialFor(const Launch &launch);

  /// Whether the driver is known to take launches that it then fails for their size.
  bool failsLate() const { return failedLateAt || hiddenLimit.isLate; }

  /// Larger groups must not even be tried, since a launch that fails late is lost.
  uint64_t safeItems(const Launch &launch);

  /// For groups of `items` that ended in CL_OUT_OF_RESOURCES. Returns whether smaller ones may
  /// help. Later runs learn of it if it `isLasting`.
  bool noteLateFailure(uint64_t items, bool isLasting);

  /// Where a repair should start, once the driver has refused the launch.
  uint64_t likelyLimit() const { return std::min<uint64_t>(hiddenLimit.items, fittingLimit); }

  /// The limit for the next fold, after one of `failed` items.
  uint64_t limitBelow(const Launch &launch, uint64_t failed, unsigned stepsTaken);

  /// A repair has run under a limit that is lower than the driver's own.
  void noteFit(uint64_t limit);

  bool hasSource() const { return !cacheKey.empty(); }

  /// Whether the file of folds may have a tuned fold of it.
  bool hasWinners() const { return isTuned; }

  const Topic topic;
  const cl_device_id device;

private:
  void save() const;

  /// What names it in the cache and in the file of folds. Without source, nothing does.
  Record question;
  std::string cacheKey;
  std::shared_ptr<const Recipe> storedRecipe; ///< Only with a file of folds.
  bool isTuned = false;
  HiddenLimit &hiddenLimit;
  std::atomic<uint64_t> failedLateAt = 0;
  std::atomic<uint64_t> fittingLimit = UINT64_MAX;

  std::mutex guard;
  uint64_t lastingFailure = 0;
  bool failsAtAnySize = false;
  std::map<std::optional<Size>, Trial *> trials;
  std::vector<std::unique_ptr<Trial>> allTrials;
};

KernelHistory &historyOf(const Launch &launch, KernelState &state);

} // namespace clfold::layer
