// A Gaussian process: what to expect at a point, and how surely, from the points that were
// measured.
#pragma once

#include <cstddef>
#include <vector>

namespace clfold {

class Surrogate {
public:
  /// Coordinates that are 1 or more apart have nothing in common.
  using Point = std::vector<double>;

  struct Sample {
    Point point;
    double value = 0;
    double logCost = 0;
  };

  struct Forecast {
    double mean = 0;
    double deviation = 0;
    double logCost = 0;

    /// How far the value can be expected to fall below `best`.
    double improvement(double best) const;
  };

  /// `relevance` is a first guess at how much a change in each dimension matters.
  explicit Surrogate(const std::vector<double> &relevance)
      : guessedRelevance(relevance), relevance(relevance) {}

  /// Takes time as the cube of their number.
  void fit(std::vector<Sample> measured);

  /// Moves each dimension's relevance a step towards what explains the samples best.
  void reweigh();

  Forecast at(const Point &point) const;

private:
  double likeness(const Point &a, const Point &b) const;
  double factorise();
  void solveForward(std::vector<double> &column) const;

  std::vector<double> guessedRelevance;
  std::vector<double> relevance;
  std::vector<Sample> samples;
  double meanValue = 0;
  double meanLogCost = 0;
  double scale = 1;
  std::vector<std::vector<double>> factor; ///< Cholesky's, of the samples' likenesses.
  std::vector<double> values;              ///< Centred, and solved for `factor`, as are the costs.
  std::vector<double> logCosts;
};

} // namespace clfold
