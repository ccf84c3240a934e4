// The figures of one kernel's page, each with the table of its numbers.
#pragma once

#include "Chart.h"
#include "clfold/Tune/Tuner.h"

namespace clfold {

/// As in "12.5 µs".
std::string typesetSeconds(double seconds);

/// Whether it is valid, and has a time to show.
bool isTimed(const Trial &trial);

class PageFigures {
public:
  /// One trial at least `isTimed`. `firstName` is what the first of the ranking is called.
  PageFigures(const Tuning &tuning, std::string firstName);

  Html key() const;
  Html byPhysicalSize() const;
  /// The kernel's macros, then the fold's choices.
  Html byParameter() const;
  Html bestSoFar() const;
  Html spreads() const;

private:
  /// The trials that share one value of a choice.
  struct Group {
    std::string value;
    std::vector<size_t> trials; ///< The fastest first, and failures last.
  };

  /// `valueOf` gives a pair: what orders the values, and the value's name.
  template <class ValueOf> std::vector<Group> groupBy(ValueOf valueOf) const;
  std::vector<Group> groupByMacro(size_t parameter) const;
  Html compare(const std::string &choice, const std::vector<Group> &groups,
               const Html &caption) const;
  Html spreadOf(const std::vector<size_t> &runners) const;
  ChartPoint pointOf(size_t trial) const;

  const Tuning &tuning;
  std::string firstName;
  std::vector<size_t> ranks; ///< By trial, from 1.
  ChartAxis axis;            ///< Shared, so that the figures can be compared.
};

} // namespace clfold
