// Searches the folds of a kernel without parameters.
#pragma once

#include "clfold/Tune/Search.h"
#include "clfold/Tune/Space.h"

namespace clfold {

/// Proposes the openings; then whatever differs from the fastest so far in one choice; then the
/// rest, by the times of their measured neighbours.
class FoldSearch : public Search {
public:
  explicit FoldSearch(const Space &space);

  std::optional<Variant> next() override;
  void skip(const Variant &variant) override;
  void record(const Variant &variant, std::optional<double> seconds, double cost) override;
  void dropFoldsOf(const Variant &variant) override;
  size_t untried() const override { return open.size(); }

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
