// Charts of times, in SVG. They stretch to any width while their text keeps its size.
#pragma once

#include "ChartAxis.h"
#include "Html.h"

#include <optional>

namespace clfold {

struct ChartPoint {
  /// Each has a shape of its own, and covers those before it.
  enum class Mark { Plain, Baseline, Winner };

  double seconds = 0;
  Mark mark = Mark::Plain;
  std::string tip;
};

struct ChartRow {
  std::string label; ///< A long one is shortened.
  std::string note;  ///< At its right end; up to 8 characters.
  bool isStressed = false;
  std::vector<ChartPoint> points;
  std::optional<std::pair<double, double>> box; ///< A range of times, behind the points.
};

/// `description` stands for the chart in a screen reader.
Html drawRows(const std::vector<ChartRow> &rows, const ChartAxis &axis,
              const std::string &description);

struct ChartEvent {
  double when = 0; ///< In seconds.
  ChartPoint point;
  bool hasFailed = false; ///< Then the point has only a tip.
};

/// The events, of which one at least has not failed, and a line along the least time so far.
Html drawHistory(std::vector<ChartEvent> events, const ChartAxis &axis,
                 const std::string &description);

} // namespace clfold
