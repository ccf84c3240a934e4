// Spends a budget on candidates, and then on a final among the best.
#pragma once

#include "clfold/Tune/Space.h"
#include "clfold/Tune/Trial.h"

#include <functional>

namespace clfold {

/// All that tuning needs of the world. Times are in seconds.
class Bench {
public:
  virtual ~Bench() = default;

  struct Folded {
    std::optional<std::string> text;
    std::string refusal; ///< Why there is no text.
  };

  /// Since the command began.
  virtual double now() = 0;
  virtual bool isInterrupted() = 0;
  virtual Folded fold(const Variant &variant) = 0;

  /// Builds and validates a candidate, and times it if it is valid; all within `limit`.
  virtual Measurement measure(const Trial &trial, double limit) = 0;

  struct Race {
    Fate fate = Fate::Valid; ///< Of the race as a whole.
    std::string reason;
    std::vector<std::vector<double>> times; ///< By runner, then by round.
  };

  /// Launches each runner once in every round.
  virtual Race race(const std::vector<const Trial *> &runners, uint64_t rounds, double limit) = 0;
};

struct Tuning {
  enum class End { SpaceUsedUp, BudgetUsedUp, Interrupted };

  std::vector<Trial> trials;   ///< In the order in which they were tried.
  std::vector<size_t> ranking; ///< See `rank`.
  Variant baseline;
  std::vector<TuningParameter> parameters; ///< What `Variant::macros` indexes.
  size_t duplicates = 0;
  size_t untried = 0;
  End end = End::SpaceUsedUp;

  /// Null if no candidate is valid.
  const Trial *winner() const;
  const Trial *validBaseline() const;

  std::string describe(const Variant &variant) const {
    return variant.describe(baseline.logical, parameters);
  }
};

struct Progress {
  std::function<void(const Variant &)> trying = [](const Variant &) {};
  /// Also called again for a finalist that fails.
  std::function<void(const Trial &)> tried = [](const Trial &) {};
  std::function<void(size_t finalists)> racing = [](size_t) {};
};

/// Returns by the time that `bench.now()` reaches `budget`.
Tuning tune(const Space &space, Bench &bench, double budget, const Progress &progress = {});

} // namespace clfold
