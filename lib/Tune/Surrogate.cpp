#include "clfold/Tune/Surrogate.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace clfold {
namespace {

/// As a share of the values' variance. Times are noisy, and compilers are erratic.
constexpr double noise = 0.04;
/// The share of the variance that each dimension causes by itself, whatever the others are.
constexpr double additiveShare = 0.4;
/// Even the next value of a parameter may compile to other code altogether.
constexpr double leastDistance = 0.3;
/// Samples that happen to agree must not rule out that others differ.
constexpr double leastScale = 0.1;

double dot(const std::vector<double> &a, const std::vector<double> &b, size_t count) {
  return std::transform_reduce(a.data(), a.data() + count, b.data(), 0.0);
}

} // namespace

double Surrogate::Forecast::improvement(double best) const {
  double z = (best - mean) / deviation;
  double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return deviation * (density + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

double Surrogate::likeness(const Point &a, const Point &b) const {
  double distance = 0;
  double most = 0;
  for (size_t d = 0; d < relevance.size(); ++d) {
    double apart = std::min(std::abs(a[d] - b[d]), 1.0);
    distance += apart > 0 ? relevance[d] * std::lerp(leastDistance, 1, apart) : 0;
    most += relevance[d];
  }
  return std::lerp(std::exp(-distance), 1 - distance / most, additiveShare);
}

void Surrogate::solveForward(std::vector<double> &column) const {
  for (size_t row = 0; row < column.size(); ++row)
    column[row] = (column[row] - dot(factor[row], column, row)) / factor[row][row];
}

/// Returns the logarithm of the relevances' probability, apart from a constant.
double Surrogate::factorise() {
  factor.clear();
  values.clear();
  logCosts.clear();
  double probability = 0;
  for (const Sample &sample : samples) {
    std::vector<double> row;
    row.reserve(factor.size() + 1);
    for (size_t other = 0; other < factor.size(); ++other)
      row.push_back(likeness(sample.point, samples[other].point));
    solveForward(row);
    row.push_back(std::sqrt(std::max(1 + noise - dot(row, row, row.size()), noise)));
    probability -= std::log(row.back());
    factor.push_back(std::move(row));
    values.push_back(sample.value - meanValue);
    logCosts.push_back(sample.logCost - meanLogCost);
  }
  solveForward(values);
  solveForward(logCosts);
  auto count = static_cast<double>(samples.size());
  scale =
      std::max(std::sqrt(dot(values, values, values.size()) / std::max(count, 1.0)), leastScale);
  probability -= count * std::log(scale);
  for (size_t d = 0; d < relevance.size(); ++d)
    probability -= std::pow(std::log(relevance[d] / guessedRelevance[d]), 2) / 2;
  return probability;
}

void Surrogate::fit(std::vector<Sample> measured) {
  samples = std::move(measured);
  meanValue = meanLogCost = 0;
  for (const Sample &sample : samples) {
    meanValue += sample.value / samples.size();
    meanLogCost += sample.logCost / samples.size();
  }
  factorise();
}

void Surrogate::reweigh() {
  double best = factorise();
  for (double &each : relevance)
    for (double step : {1.6, 1 / 1.6}) {
      each *= step;
      if (double probability = factorise(); probability > best) {
        best = probability;
        break;
      }
      each /= step;
    }
  factorise();
}

Surrogate::Forecast Surrogate::at(const Point &point) const {
  std::vector<double> column;
  column.reserve(samples.size());
  for (const Sample &sample : samples)
    column.push_back(likeness(point, sample.point));
  solveForward(column);
  size_t count = column.size();
  return {meanValue + dot(column, values, count),
          scale * std::sqrt(std::max(1 - dot(column, column, count), 1e-4)),
          meanLogCost + dot(column, logCosts, count)};
}

} // namespace clfold
