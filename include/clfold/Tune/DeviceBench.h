// The bench that folds a real kernel and runs it on a real device.
#pragma once

#include "clfold/Tune/Subjects.h"
#include "clfold/Tune/WorkerPool.h"
#include "clfold/Verify/Validator.h"

#include <atomic>
#include <shared_mutex>

namespace clfold {

/// Makes `options` those of a plain `clfold` that has `deviceOptions` in place of a device's
/// macros.
void prepareForShipping(FoldOptions &options, const std::vector<std::string> &deviceOptions,
                        const std::string &kernelSuffix);

class DeviceBench : public Bench {
public:
  using Clock = std::chrono::steady_clock;

  /// `validator` must belong to `subject`, which has the first values of the `problem`, if there is
  /// one. No build or validation gets more than `userTimeout`. For the rest, see `poolWorkers`.
  DeviceBench(const Subject &subject, const Validator &validator, Clock::time_point start,
              const std::atomic<bool> &interrupted, std::chrono::milliseconds userTimeout,
              const Problem *problem = nullptr, const std::vector<TargetDevice> &moreWorkers = {},
              unsigned mostJobs = 0);

  /// For the first values of the macros.
  Space space(const Space::Fixed &fixed, bool triesLocalSizes);

  /// What plain `clfold` gives: without the headers that were pasted for the driver's sake.
  FoldResult foldForShipping(const Variant &variant, const std::string &kernelSuffix = "");

  /// The device's traits, without its kind or its faults if `variant` is the same without them.
  /// Nothing if it rests on which functions the device has, since no flag names those.
  std::optional<Traits> traitsThatMatter(const Variant &variant);

  bool usedWallClock() const { return hasUsedWallClock; }

  std::vector<Seat> seats() override { return {workers.begin(), workers.end()}; }
  void beginFinal(size_t worker) override;
  double now() override;
  bool isInterrupted() override { return interrupted; }
  Folded fold(const Variant &variant) override;
  std::optional<Space> spaceFor(const MacroChoice &macros) override;
  Measurement validate(const Trial &trial, double limit, size_t worker) override;
  Race race(const std::vector<const Trial *> &runners, uint64_t rounds, double limit,
            size_t worker) override;

private:
  const FoldResult &resultOf(const Variant &variant);
  void findDefaultSize(Space &space, const Size &logical);
  void addLocalSizes(Space &space);
  bool mayUseLocalArrays(const Variant &variant);
  Upshot upshotOf(const ErrorResponse &error) const;

  const Validator &validator;
  const Problem *problem;
  Subjects subjects;
  std::vector<PooledWorker> workers;
  Clock::time_point start;
  const std::atomic<bool> &interrupted;
  std::chrono::milliseconds userTimeout;

  Space first;
  bool triesLocalSizes = false;
  bool usesLocalArrays = true;

  std::mutex resultsMutex;
  std::map<Variant, FoldResult> results;
  /// Folds share this machine, and a timing on it is alone.
  std::shared_mutex localCores;
  std::atomic<bool> hasUsedWallClock = false;
};

} // namespace clfold
