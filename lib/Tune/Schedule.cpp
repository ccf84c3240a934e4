#include "Schedule.h"

#include "clfold/Tune/Ranking.h"

#include <algorithm>

namespace clfold {

double Schedule::left() const { return budget - std::min(0.02 * budget, 0.5) - bench.now(); }

std::vector<size_t> Schedule::finalists() const {
  std::vector<size_t> chosen = chooseFinalists(tuning.trials, tuning.baseline);
  if (chosen.empty())
    return chosen;
  double slowest = tuning.trials[chosen.back()].seconds();
  if (slowest > 4 * tuning.trials[chosen.front()].seconds() && finalRounds * slowest > budget / 20)
    chosen.pop_back();
  return chosen;
}

double Schedule::leftToExplore() const {
  // A worker keeps so many programs for sure, unless it crashes.
  constexpr size_t stillBuilt = 60;
  double builds = 0;
  double launches = 0;
  for (size_t index : finalists()) {
    const Trial &trial = tuning.trials[index];
    bool isBuilt = trial.worker == 0 && tuning.trials.size() - index < stillBuilt;
    builds += trial.deviceSeconds / (isBuilt ? 4 : 1);
    launches += 2 * finalRounds * trial.seconds();
  }
  return left() - std::min(builds + std::min(launches, budget / 10), budget / 6);
}

std::optional<double> Schedule::usualCost() const {
  std::vector<double> costs;
  for (const Trial &trial : tuning.trials)
    if (trial.isValid())
      costs.push_back(trial.deviceSeconds);
  std::ranges::sort(costs);
  return costs.empty() ? std::nullopt : std::optional(costs[(costs.size() - 1) / 2]);
}

double Schedule::patience(bool isLast) const {
  std::optional<double> usual = usualCost();
  if (!usual)
    return leftToExplore() / (isLast ? 1 : 2);
  double best = std::ranges::min_element(tuning.trials, {}, &Trial::seconds)->seconds();
  // The baseline was built for the reference, so its trial says little of what a build takes.
  double likeTheReference = std::min(5 * referenceSeconds, budget / 3);
  return std::max({5 * *usual, likeTheReference, std::min(budget / 6, 60.0)}) + 20 * best;
}

} // namespace clfold
