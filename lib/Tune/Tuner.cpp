#include "clfold/Tune/Tuner.h"

#include "Exploration.h"
#include "Final.h"
#include "clfold/Tune/Ranking.h"

#include <algorithm>

namespace clfold {

const Trial *Tuning::winner() const {
  return !ranking.empty() && trials[ranking[0]].isValid() ? &trials[ranking[0]] : nullptr;
}

const Trial *Tuning::validBaseline() const {
  auto trial = std::ranges::find(trials, baseline, &Trial::variant);
  return trial != trials.end() && trial->isValid() ? &*trial : nullptr;
}

Tuning tune(const Space &space, Bench &bench, double budget, const Progress &progress) {
  Tuning tuning;
  tuning.baseline = space.baseline();
  tuning.parameters = space.parameters;
  Schedule schedule(bench, tuning, budget);
  holdFinal(tuning, bench, schedule, progress, explore(space, tuning, bench, schedule, progress));
  if (bench.isInterrupted())
    tuning.end = Tuning::End::Interrupted;
  tuning.ranking = rank(tuning.trials, tuning.baseline);
  return tuning;
}

} // namespace clfold
