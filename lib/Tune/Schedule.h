// How the budget is divided between the search and the final.
#pragma once

#include "clfold/Tune/Tuner.h"

namespace clfold {

inline constexpr uint64_t finalRounds = 60;

/// All in seconds.
class Schedule {
public:
  Schedule(Bench &bench, const Tuning &tuning, double budget)
      : budget(budget), bench(bench), tuning(tuning) {}

  /// What is left of the budget, apart from a moment for writing the output.
  double left() const;

  /// What is left before the final must begin.
  double leftToExplore() const;

  /// As `chooseFinalists`, but without a baseline that has no chance, and would leave the others
  /// few rounds.
  std::vector<size_t> finalists() const;

  /// The median wait for a valid candidate.
  std::optional<double> usualCost() const;

  /// After this long, a candidate is taken to hang or to be hopeless.
  double patience(bool isLast) const;

  const double budget;

private:
  Bench &bench;
  const Tuning &tuning;
  double referenceSeconds = bench.now();
};

} // namespace clfold
