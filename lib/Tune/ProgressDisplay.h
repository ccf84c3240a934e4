// Shows a search on standard error as it goes.
#pragma once

#include "clfold/Tune/Tuner.h"

#include <cmath>

namespace clfold {

/// One line that is rewritten on a terminal, and elsewhere a line for each candidate.
class ProgressDisplay {
public:
  ProgressDisplay(Bench &bench, double budget, const Space &space);
  ~ProgressDisplay() { show(""); }

  Progress callbacks();

private:
  std::string clock();
  std::string describe(const Variant &variant) const {
    return variant.describe(space.logical, space.parameters);
  }
  void finish(const Trial &trial);
  void announce(const std::string &line);
  void show(const std::string &line) const;

  Bench &bench;
  double budget;
  const Space &space;
  bool isTerminal;
  double bestSeconds = INFINITY;
  std::string best;
};

} // namespace clfold
