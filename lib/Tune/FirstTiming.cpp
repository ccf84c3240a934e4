#include "FirstTiming.h"

#include <algorithm>

namespace clfold {
namespace {

constexpr double glanceSeconds = 0.02;
constexpr double closerLookSeconds = 0.12;
/// A launch of this length averages out most disturbances by itself.
constexpr double longSeconds = 0.2;
constexpr double mostRounds = 20;
constexpr double closeFactor = 1.5;

} // namespace

FirstTiming timeFirst(Bench &bench, const TimingOrder &order) {
  using Pairing = TimingOrder::Pairing;
  double start = bench.now();
  FirstTiming timing;
  timing.times.emplace_back();
  std::vector<double> &times = timing.times.front();
  // Returns the last runner's times. Each race also warms up for a round.
  auto run = [&](const std::vector<const Trial *> &runners, double roundSeconds, double wanted) {
    double left = order.deadline - bench.now();
    double rounds = std::min(wanted, left / (2 * roundSeconds) - 1);
    if (rounds < 1)
      return std::vector<double>();
    Bench::Race race = bench.race(runners, static_cast<uint64_t>(rounds), left, order.worker);
    if (race.fate != Fate::Valid) {
      timing.fate = race.fate;
      timing.reason = race.reason;
      timing.harm = race.harm;
      return std::vector<double>();
    }
    std::ranges::copy(race.times.front(), std::back_inserter(times));
    return race.times.back();
  };

  double once = std::max(order.trial.seconds(), 1e-9);
  if (!run({&order.trial}, once,
           once > longSeconds ? 1 : std::clamp(glanceSeconds / once, 2.0, mostRounds))
           .empty()) {
    once = std::max(std::ranges::min(times), 1e-9);
    bool isClose = !order.leader || order.scale * once < closeFactor * order.leader->seconds();
    double more = std::clamp(closerLookSeconds / once, once > longSeconds ? 1.0 : 3.0, mostRounds);
    if (order.pairing == Pairing::Always || (order.pairing == Pairing::IfClose && isClose)) {
      std::vector<double> leaderTimes =
          run({&order.trial, &*order.leader}, once + order.leader->seconds(), more);
      if (double here = lowerQuartile(leaderTimes); !leaderTimes.empty() && here > 0)
        timing.scale = order.leader->seconds() / here;
    } else if (isClose) {
      run({&order.trial}, once, more - times.size());
    }
  }
  timing.seconds = bench.now() - start;
  return timing;
}

} // namespace clfold
