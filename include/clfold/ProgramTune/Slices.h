// Shares a budget among the kernels of a program, by what can be gained.
#pragma once

#include <span>

namespace clfold {

struct Prospect {
  double share = 0;           ///< Of the program's time on the device, as it runs now.
  double secondsSearched = 0; ///< In earlier runs too.

  /// Many small gains come from the first few candidates, so time grows slower than the share, and
  /// a kernel that has been searched has less left to give.
  double weight() const;
};

/// The seconds for the first of `prospects`, which are in falling order of weight. Those at the end
/// get none, if the rest would otherwise have too little to learn anything.
double firstSlice(std::span<const Prospect> prospects, double seconds);

inline constexpr double leastSlice = 8;

} // namespace clfold
