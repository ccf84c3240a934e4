#include "clfold/ProgramTune/Slices.h"

#include <algorithm>
#include <cmath>

namespace clfold {

double Prospect::weight() const {
  constexpr double halvingSeconds = 15;
  return std::sqrt(share) / (1 + secondsSearched / halvingSeconds);
}

double firstSlice(std::span<const Prospect> prospects, double seconds) {
  // A kernel joins while its slice would be worth raising to the least, and all can have that.
  double weights = prospects.front().weight();
  size_t count = 1;
  for (; count < prospects.size(); ++count) {
    double weight = prospects[count].weight();
    if ((count + 1) * leastSlice > seconds ||
        seconds * weight / (weights + weight) < leastSlice / 3)
      break;
    weights += weight;
  }
  return count == 1
             ? seconds
             : leastSlice + (seconds - count * leastSlice) * prospects.front().weight() / weights;
}

} // namespace clfold
