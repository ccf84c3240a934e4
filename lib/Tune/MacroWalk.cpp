#include "clfold/Tune/MacroWalk.h"

#include <numbers>
#include <numeric>

namespace clfold {
namespace {

constexpr double mostNumbered = 1e15;
constexpr int mostStepsAtOnce = 20'000;
constexpr size_t mostValuesAround = 32;
constexpr int jumpsAround = 60;

} // namespace

// NOLINTNEXTLINE(cert-msc32-c, cert-msc51-cpp): equal times should give equal searches.
MacroWalk::MacroWalk(const Space &space) : space(space) {
  for (const TuningParameter &parameter : space.parameters)
    size *= parameter.values.size();
  if (size > mostNumbered)
    return;
  // Steps of the golden section leave no large gap at any time.
  stride = static_cast<uint64_t>(size / std::numbers::phi) + 1;
  while (std::gcd(stride, static_cast<uint64_t>(size)) != 1)
    ++stride;
  if (size > mostStepsAtOnce)
    return;
  MacroWalk ahead = *this;
  while (ahead.next()) {
  }
  count = ahead.found;
}

MacroChoice MacroWalk::step() {
  ++steps;
  if (stride)
    place = (place + stride) % static_cast<uint64_t>(size);
  MacroChoice choice;
  uint64_t digits = place;
  for (const TuningParameter &parameter : space.parameters) {
    choice.push_back((stride ? digits : random()) % parameter.values.size());
    digits /= parameter.values.size();
  }
  return choice;
}

std::optional<MacroChoice> MacroWalk::next() {
  for (int taken = 0; taken < mostStepsAtOnce && !isOver(); ++taken)
    if (MacroChoice choice = step(); space.allows(choice)) {
      ++found;
      return choice;
    }
  return std::nullopt;
}

std::vector<MacroChoice> MacroWalk::around(const MacroChoice &choice) {
  std::vector<MacroChoice> near;
  auto offer = [&](const MacroChoice &other) {
    if (other != choice && space.allows(other))
      near.push_back(other);
  };
  for (size_t index = 0; index < choice.size(); ++index) {
    size_t values = space.parameters[index].values.size();
    size_t first = choice[index] - std::min<size_t>(choice[index], mostValuesAround / 2);
    MacroChoice other = choice;
    for (other[index] = first; other[index] < std::min(values, first + mostValuesAround);
         ++other[index])
      offer(other);
  }
  // Restrictions often tie two parameters, so that neither can move alone.
  for (int jump = 0; jump < jumpsAround; ++jump) {
    MacroChoice other = choice;
    for (int change = 0; change < 2 + jump % 2; ++change) {
      size_t index = random() % choice.size();
      other[index] = random() % space.parameters[index].values.size();
    }
    offer(other);
  }
  return near;
}

double MacroWalk::allowed() const {
  return count.value_or(isOver() || steps == 0 ? found : found / steps * size);
}

} // namespace clfold
