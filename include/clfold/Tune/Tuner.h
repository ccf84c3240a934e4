// Spends a budget on candidates, and then on a final among the best.
#pragma once

#include "clfold/Tune/Space.h"
#include "clfold/Tune/Trial.h"

#include <functional>

namespace clfold {

/// All that tuning needs of the world. Times are in seconds. Threads call it at once, but
/// never for the same worker.
class Bench {
public:
  virtual ~Bench() = default;

  struct Folded {
    std::optional<std::string> text;
    std::string refusal; ///< Why there is no text.
  };

  /// Where a worker is. Machines are numbered from 0, without gaps.
  struct Seat {
    size_t machine = 0; ///< Work on one machine disturbs a timing there.
    size_t device = 0;  ///< The first worker that is known to drive the very same device.
  };

  virtual std::vector<Seat> seats() { return {{}}; }

  /// The search is over, and only the final is left.
  virtual void beginFinal(size_t /*worker*/) {}

  /// Since the command began.
  virtual double now() = 0;
  virtual bool isInterrupted() = 0;
  virtual Folded fold(const Variant &variant) = 0;

  /// The folds of the kernel with other macros. Nothing if `fold` would refuse them all.
  virtual std::optional<Space> spaceFor(const MacroChoice &macros) = 0;

  /// Builds a candidate and checks one launch, whose time is the only one; all within `limit`.
  virtual Measurement validate(const Trial &trial, double limit, size_t worker) = 0;

  struct Race : Upshot {
    std::vector<std::vector<double>> times; ///< By runner, then by round.
  };

  /// Launches each runner once in every round.
  virtual Race race(const std::vector<const Trial *> &runners, uint64_t rounds, double limit,
                    size_t worker) = 0;
};

struct Tuning {
  enum class End { SpaceUsedUp, BudgetUsedUp, Interrupted };

  std::vector<Trial> trials;   ///< In the order in which they were tried.
  std::vector<size_t> ranking; ///< See `rank`.
  Variant baseline;
  std::vector<TuningParameter> parameters; ///< What `Variant::macros` indexes.
  size_t duplicates = 0;
  size_t untried = 0;
  double configurations = 1;         ///< The choices of macros that the restrictions allow.
  bool countedConfigurations = true; ///< If not, that is an estimate.
  End end = End::SpaceUsedUp;

  /// Null if no candidate is valid.
  const Trial *winner() const;
  const Trial *validBaseline() const;

  std::string describe(const Variant &variant) const {
    return variant.describe(baseline.logical, parameters);
  }
};

/// The calls come from several threads, but one at a time.
struct Progress {
  std::function<void(const Variant &)> trying = [](const Variant &) {};
  /// Also called again for a finalist that fails.
  std::function<void(const Trial &)> tried = [](const Trial &) {};
  std::function<void(size_t finalists)> racing = [](size_t) {};
  /// A worker is given up, and the others go on.
  std::function<void(const std::string &reason)> lost = [](const std::string &) {};
};

/// Returns by the time that `bench.now()` reaches `budget`.
Tuning tune(const Space &space, Bench &bench, double budget, const Progress &progress = {});

} // namespace clfold
