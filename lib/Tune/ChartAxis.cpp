#include "ChartAxis.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <cmath>

namespace clfold {
namespace {

/// No device's clock is finer, and some give 0 for a short launch.
constexpr double shortestTime = 1e-9;
/// Lets a product such as 5 * 1e-4 count as the round number that it stands for.
constexpr double slack = 1 + 1e-9;

/// In the unit that suits `typical`.
std::string labelOf(double seconds, double typical) {
  typical *= slack;
  auto [scale, unit] = typical >= 1      ? std::pair(1.0, "s")
                       : typical >= 1e-3 ? std::pair(1e3, "ms")
                       : typical >= 1e-6 ? std::pair(1e6, "µs")
                                         : std::pair(1e9, "ns");
  std::string label;
  llvm::raw_string_ostream(label) << llvm::format("%.7g %s", seconds * scale, unit);
  return label;
}

/// 1, 2, 5, 10, ... for 0, 1, 2, 3, ...
double roundNumber(int index) {
  int decade = static_cast<int>(std::floor(index / 3.0));
  constexpr double digits[] = {1, 2, 5};
  return digits[index - 3 * decade] * std::pow(10.0, decade);
}

int indexAtLeast(double number) {
  int index = 3 * static_cast<int>(std::floor(std::log10(number)));
  while (roundNumber(index) * slack < number)
    ++index;
  return index;
}

} // namespace

ChartAxis ChartAxis::fitting(std::span<const double> seconds) {
  if (seconds.empty())
    return linear(0, 1);
  auto [least, most] = std::ranges::minmax(seconds);
  return most >= 10 * std::max(least, shortestTime) ? inDecades(std::max(least, shortestTime), most)
                                                    : linear(least, most);
}

ChartAxis ChartAxis::linear(double least, double most) {
  // Differences below a few per cent are noise, and must not fill the chart.
  double lacking = std::max(0.04 * most, 4 * shortestTime) - (most - least);
  if (lacking > 0) {
    least = std::max(least - lacking / 2, 0.0);
    most += lacking / 2;
  }
  double step = roundNumber(indexAtLeast((most - least) / 6));
  auto first = static_cast<int64_t>(std::floor(least / step));
  auto last = static_cast<int64_t>(std::ceil(most / step));
  ChartAxis axis;
  axis.low = first * step;
  axis.high = last * step;
  for (int64_t count = first; count <= last; ++count)
    axis.marks.push_back({axis.place(count * step), labelOf(count * step, axis.high)});
  return axis;
}

ChartAxis ChartAxis::inDecades(double least, double most) {
  int first = indexAtLeast(least);
  first -= roundNumber(first) > least * slack;
  int last = indexAtLeast(most);
  ChartAxis axis;
  axis.logarithmic = true;
  axis.low = roundNumber(first);
  axis.high = roundNumber(last);
  for (int index = first; index <= last; ++index)
    if (double seconds = roundNumber(index); last - first < 9 || index % 3 == 0)
      axis.marks.push_back({axis.place(seconds), labelOf(seconds, seconds)});
  return axis;
}

double ChartAxis::place(double seconds) const {
  seconds = std::clamp(seconds, low, high);
  return logarithmic ? std::log(seconds / low) / std::log(high / low)
                     : (seconds - low) / (high - low);
}

size_t ChartAxis::strideFor(double gap) const {
  for (size_t stride = 1;; ++stride) {
    bool fits = true;
    for (size_t index = stride; index < marks.size(); index += stride)
      fits &= marks[index].place - marks[index - stride].place >= gap;
    if (fits)
      return stride;
  }
}

} // namespace clfold
