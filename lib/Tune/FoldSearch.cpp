#include "clfold/Tune/FoldSearch.h"

#include <algorithm>
#include <cmath>

namespace clfold {
namespace {

/// A clock may be too coarse to see a launch at all.
constexpr double leastSeconds = 1e-9;

/// How many doublings and halvings lead from one size to the other.
double stepsBetween(const Size &from, const Size &to) {
  double steps = 0;
  for (unsigned d = 0; d < dimensionCount; ++d)
    steps += std::abs(std::log2(static_cast<double>(from[d]) / to[d]));
  return steps;
}

/// Unroll counts follow the size, so for different sizes only their kind is compared.
bool unrollsAlike(const Variant &a, const Variant &b) {
  return a.unroll == b.unroll || (a.trips() != b.trips() && a.unroll > 1u && b.unroll > 1u);
}

unsigned shapeChanges(const Variant &a, const Variant &b) {
  return (a.layout != b.layout) + !unrollsAlike(a, b) + (a.jam != b.jam) +
         (a.popcount != b.popcount) + (a.optimises != b.optimises);
}

/// A new logical size may take the physical one along, which is one change and not two.
double sizeSteps(const Variant &a, const Variant &b) {
  double logicalSteps = stepsBetween(a.logical, b.logical);
  return std::max(logicalSteps, stepsBetween(a.physical, b.physical));
}

bool isOneChoiceApart(const Variant &a, const Variant &b) {
  if (a.logical == b.logical && a.physical == b.physical)
    return shapeChanges(a, b) == 1;
  if (shapeChanges(a, b) != 0)
    return false;
  if (a.logical != b.logical)
    return sizeSteps(a, b) <= 1 && (a.physical == b.physical || a.trips() == b.trips());
  bool onlyReshapes = a.physical.items() == b.physical.items();
  return sizeSteps(a, b) <= (onlyReshapes ? 2 : 1);
}

} // namespace

FoldSearch::FoldSearch(const Space &space) : space(space), openings(space.openings()) {
  for (const Variant &variant : space.variants())
    open.push_back({variant, space.guess(variant)});
}

double FoldSearch::Open::estimate() const {
  return guess * (weights > 0 ? std::exp(surprises / weights) : 1);
}

int FoldSearch::stageOf(const Open &entry) const {
  if (auto opening = std::ranges::find(openings, entry.variant); opening != openings.end())
    return opening - openings.end();
  // Sizes that idle most lanes can wait, even next to the fastest.
  bool isNear = fastest && isOneChoiceApart(*fastest, entry.variant) &&
                entry.guess < 2 * space.guess(*fastest);
  return isNear ? 0 : 1;
}

std::optional<Variant> FoldSearch::next() {
  if (open.empty())
    return std::nullopt;
  auto chosen = std::ranges::min_element(
      open, {}, [&](const Open &entry) { return std::pair(stageOf(entry), entry.estimate()); });
  Variant variant = chosen->variant;
  open.erase(chosen);
  return variant;
}

void FoldSearch::learn(const Variant &variant, double seconds) {
  double surprise = std::log(seconds / space.guess(variant));
  for (Open &entry : open) {
    double distance = shapeChanges(variant, entry.variant) + sizeSteps(variant, entry.variant) / 2;
    // Far from every measurement, all count alike: one lucky variant must not lure the search away.
    double weight = std::pow(8.0, -distance) + 0.002;
    entry.surprises += weight * surprise;
    entry.weights += weight;
  }
}

void FoldSearch::skip(const Variant &variant) {
  std::erase_if(open, [&](const Open &entry) { return entry.variant == variant; });
}

void FoldSearch::record(const Variant &variant, std::optional<double> seconds, double /*cost*/) {
  if (!seconds) {
    if (fastest)
      learn(variant, 2 * slowestSeconds);
    return;
  }
  double time = std::max(*seconds, leastSeconds);
  if (!fastest || time < fastestSeconds) {
    fastest = variant;
    fastestSeconds = time;
  }
  slowestSeconds = std::max(slowestSeconds, time);
  learn(variant, time);
}

void FoldSearch::dropFoldsOf(const Variant &variant) {
  std::erase_if(open, [&](const Open &entry) { return entry.variant.logical == variant.logical; });
}

} // namespace clfold
