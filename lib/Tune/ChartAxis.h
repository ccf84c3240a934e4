// An axis of seconds, with round ends and ticks.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace clfold {

class ChartAxis {
public:
  struct Tick {
    double place;
    std::string label; ///< With its unit.
  };

  /// Holds all of `seconds`. It is logarithmic if they span a decade.
  static ChartAxis fitting(std::span<const double> seconds);
  static ChartAxis linear(double least, double most);

  bool isLogarithmic() const { return logarithmic; }
  /// From 0 to 1.
  double place(double seconds) const;
  const std::vector<Tick> &ticks() const { return marks; }

  /// The least n for which every nth tick is `gap` from the next.
  size_t strideFor(double gap) const;

private:
  static ChartAxis inDecades(double least, double most);

  bool logarithmic = false;
  double low = 0;
  double high = 1;
  std::vector<Tick> marks;
};

} // namespace clfold
