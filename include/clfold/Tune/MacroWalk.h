// Finds allowed values for the parameters, in a space that may be too large to list.
#pragma once

#include "clfold/Tune/Space.h"

#include <random>

namespace clfold {

/// Visits every choice once, in an order that spreads them over the space from the start.
class MacroWalk {
public:
  /// `space` must outlive the walk.
  explicit MacroWalk(const Space &space);

  /// Nothing if the walk is over, or has looked for a while in vain.
  std::optional<MacroChoice> next();

  /// The allowed choices that differ from `choice` in one value, and some that differ in a few.
  std::vector<MacroChoice> around(const MacroChoice &choice);

  bool isOver() const { return steps == size; }

  /// How many choices are allowed. An estimate unless `isCounted`.
  double allowed() const;
  bool isCounted() const { return count || isOver(); }

private:
  MacroChoice step();

  const Space &space;
  double size = 1;
  double steps = 0;
  double found = 0;
  std::optional<double> count; ///< Of a small space, ahead of the walk.
  uint64_t stride = 0;         ///< Zero if the choices cannot be numbered, and are drawn by lot.
  uint64_t place = 0;
  std::mt19937 random;
};

} // namespace clfold
