// The bench that folds a real kernel and runs it on a real device.
#pragma once

#include "clfold/Tune/Tuner.h"
#include "clfold/Verify/Validator.h"

#include <atomic>

namespace clfold {

/// Makes `options` those of a plain `clfold` that has `deviceOptions` in place of a device's
/// macros.
void prepareForShipping(FoldOptions &options, const std::vector<std::string> &deviceOptions,
                        const std::string &kernelSuffix);

class DeviceBench : public Bench {
public:
  using Clock = std::chrono::steady_clock;

  /// `validator` must belong to `subject`, whose time limit this changes for each request.
  /// No build or validation gets more than `userTimeout`.
  DeviceBench(Subject &subject, Validator &validator, Clock::time_point start,
              const std::atomic<bool> &interrupted, std::chrono::milliseconds userTimeout);

  Space space(const Space::Fixed &fixed, bool triesLocalSizes);

  /// What plain `clfold` gives: without the headers that were pasted for the driver's sake.
  FoldResult foldForShipping(const Variant &variant, const std::string &kernelSuffix = "");

  /// The device's traits, without its kind or its faults if `variant` is the same without them.
  /// Nothing if it rests on which functions the device has, since no flag names those.
  std::optional<Traits> traitsThatMatter(const Variant &variant);

  /// The launch that `variant` stands for, before folding.
  Geometry logicalGeometry(const Variant &variant) const;

  bool usedWallClock() const { return hasUsedWallClock; }

  double now() override;
  bool isInterrupted() override { return interrupted; }
  Folded fold(const Variant &variant) override;
  Measurement measure(const Trial &trial, double limit) override;
  Race race(const std::vector<const Trial *> &runners, uint64_t rounds, double limit) override;

private:
  const FoldResult &resultOf(const Variant &variant);
  void findDefaultSize(Space &space, const Size &logical) const;
  bool mayUseLocalArrays(const Variant &variant);
  Measurement validateAndTime(const Trial &trial, double deadline);

  Subject &subject;
  Validator &validator;
  Clock::time_point start;
  const std::atomic<bool> &interrupted;
  double userTimeout;
  std::map<Variant, FoldResult> results;
  bool hasUsedWallClock = false;
};

} // namespace clfold
