// A bench for the tests of tuning.
#pragma once

#include "clfold/Tune/Tuner.h"

#include <cmath>
#include <random>

namespace clfold::fake {

inline Size size(uint64_t x, uint64_t y = 1) { return {{x, y, 1}}; }

/// A device with a clock of its own, on which a variant takes what `cost` says.
struct FakeBench : Bench {
  std::function<double(const Variant &)> cost = [](const Variant &) { return 1e-3; };
  std::function<Fate(const Variant &)> fate = [](const Variant &) { return Fate::Valid; };
  std::function<double(const Variant &)> firstImpression = [](const Variant &) { return 1.0; };
  std::function<bool(const Variant &)> crashesLater = [](const Variant &) { return false; };
  std::function<std::optional<Space>(const MacroChoice &)> open;
  double buildSeconds = 2;
  double noise = 0; ///< A launch takes up to so much longer.
  double interruptsAt = INFINITY;
  double clock = 0;
  std::mt19937 random;
  std::vector<double> limits;

  bool isFinal = false;

  void beginFinal(size_t /*worker*/) override { isFinal = true; }
  double now() override { return clock; }
  bool isInterrupted() override { return clock >= interruptsAt; }

  /// By default this fold neither jams nor unrolls.
  Folded fold(const Variant &variant) override {
    clock += 0.01;
    Variant shape = variant;
    shape.jam = variant.jam.value_or(false);
    shape.unroll = variant.unroll.value_or(1);
    return {"// " + variant.describe({}) + "\n" + shape.describe({})};
  }

  double launch(const Variant &variant) {
    double seconds = cost(variant) * (1 + noise * random() / std::mt19937::max());
    clock += seconds;
    return seconds;
  }

  std::optional<Space> spaceFor(const MacroChoice &macros) override { return open(macros); }

  Measurement validate(const Trial &trial, double limit, size_t /*worker*/) override {
    limits.push_back(limit);
    const Variant &variant = trial.variant;
    if (fate(variant) == Fate::TimedOut || buildSeconds + 6 * cost(variant) > limit) {
      clock += limit;
      return {{Fate::TimedOut, "no answer"}};
    }
    clock += buildSeconds;
    if (fate(variant) != Fate::Valid)
      return {{fate(variant), "planted\nsecond line"}};
    return {{}, {launch(variant)}};
  }

  Race race(const std::vector<const Trial *> &runners, uint64_t rounds, double limit,
            size_t /*worker*/) override {
    double deadline = clock + limit;
    Race result;
    for (const Trial *trial : runners) {
      if (isFinal && crashesLater(trial->variant))
        return {{Fate::Crashed, "planted"}};
      result.times.emplace_back();
      for (uint64_t round = 0; round < rounds; ++round)
        result.times.back().push_back(launch(trial->variant) *
                                      (isFinal ? 1 : firstImpression(trial->variant)));
    }
    if (clock <= deadline)
      return result;
    clock = deadline;
    return {{Fate::TimedOut, "no answer"}};
  }
};

inline Space cpu(Size logical) {
  return {.logical = logical, .model = CostModel({DeviceKind::Cpu})};
}

} // namespace clfold::fake
