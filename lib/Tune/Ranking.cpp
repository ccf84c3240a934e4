#include "clfold/Tune/Ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace clfold {
namespace {

constexpr size_t maxChallengers = 5;
/// On a busy machine, the same kernel varies this much from one moment to another.
constexpr double noiseFactor = 2;
constexpr double tieFactor = 1.03;

const std::vector<double> &evidenceOf(const Trial &trial) {
  return trial.finalTimes.empty() ? trial.times : trial.finalTimes;
}

bool isClose(const Trial &slower, const Trial &faster) {
  return slower.seconds() <= tieFactor * faster.seconds();
}

/// A sign test: chance wins so many rounds once in about 40 finals.
bool winsMostRounds(const Trial &challenger, const Trial &holder) {
  const std::vector<double> &ours = evidenceOf(challenger);
  const std::vector<double> &theirs = evidenceOf(holder);
  size_t rounds = std::min(ours.size(), theirs.size());
  size_t wins = 0;
  for (size_t round = 0; round < rounds; ++round)
    wins += ours[round] < theirs[round];
  return wins == rounds || wins >= rounds / 2.0 + std::sqrt(rounds);
}

bool beats(const Trial &challenger, const Trial &holder) {
  return holder.seconds() > noiseFactor * challenger.seconds() ||
         (!isClose(holder, challenger) && winsMostRounds(challenger, holder));
}

template <typename Key> std::vector<size_t> orderBy(const std::vector<Trial> &trials, Key key) {
  std::vector<decltype(key(trials.front()))> keys;
  keys.reserve(trials.size());
  for (const Trial &trial : trials)
    keys.push_back(key(trial));
  std::vector<size_t> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) { return std::pair(keys[index], index); });
  return order;
}

} // namespace

double lowerQuartile(std::vector<double> times) {
  std::ranges::sort(times);
  return times.empty() ? INFINITY : times[(times.size() - 1) / 4];
}

double Trial::seconds() const { return lowerQuartile(evidenceOf(*this)); }

std::vector<size_t> chooseFinalists(const std::vector<Trial> &trials, const Variant &baseline) {
  std::vector<size_t> finalists;
  for (size_t index : orderBy(trials, [](const Trial &trial) { return trial.seconds(); })) {
    const Trial &trial = trials[index];
    bool hasChance =
        finalists.empty() || (finalists.size() < maxChallengers &&
                              trial.seconds() <= noiseFactor * trials[finalists[0]].seconds());
    if (trial.isValid() && (hasChance || trial.variant == baseline))
      finalists.push_back(index);
  }
  return finalists;
}

std::vector<size_t> rank(const std::vector<Trial> &trials, const Variant &baseline) {
  std::vector<size_t> order = orderBy(trials, [](const Trial &trial) {
    return std::tuple(trial.fate, trial.isValid() && trial.finalTimes.empty(),
                      trial.isValid() ? trial.seconds() : 0);
  });
  if (order.empty())
    return order;
  const Trial &fastest = trials[order.front()];
  auto winner = order.begin();
  for (auto place = order.begin(); place != order.end(); ++place) {
    const Trial &trial = trials[*place];
    if (!trial.isValid() || trial.finalTimes.empty() != fastest.finalTimes.empty())
      break;
    if (trial.variant == baseline && !beats(fastest, trial)) {
      winner = place;
      break;
    }
    if (trial.variant != baseline && *place < *winner && isClose(trial, fastest))
      winner = place;
  }
  std::rotate(order.begin(), winner, winner + 1);
  return order;
}

} // namespace clfold
