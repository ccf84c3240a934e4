// The order in which variants are tried, which follows what has been measured.
#pragma once

#include "clfold/Tune/Space.h"

namespace clfold {

/// Proposes the openings; then whatever differs from the fastest so far in one choice; then the
/// rest, by the times of their measured neighbours. No variant comes twice.
class Search {
public:
  explicit Search(const Space &space);

  /// Nothing once the space is used up.
  std::optional<Variant> next();

  void recordTime(const Variant &variant, double seconds);
  void recordFailure(const Variant &variant);

  /// Forgets the variants of a logical size at which the kernel does not work.
  void dropLogicalSize(const Size &logical);

  size_t untried() const { return open.size(); }

private:
  struct Open {
    Variant variant;
    double guess;
    /// A mean, weighted by nearness, of the logarithms of time over guess.
    double surprises = 0;
    double weights = 0;

    double estimate() const;
  };

  void learn(const Variant &variant, double seconds);
  int stageOf(const Open &entry) const;

  Space space;
  std::vector<Variant> openings;
  std::vector<Open> open;
  std::optional<Variant> fastest;
  double fastestSeconds = 0;
  double slowestSeconds = 0;
};

} // namespace clfold
