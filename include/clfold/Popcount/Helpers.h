// The functions that rewritten code calls. Each lets the preprocessor choose the best count that
// the device has.
#pragma once

#include "clfold/Analysis/IntegerType.h"
#include "clfold/Popcount/Popcount.h"

#include <set>
#include <string>

namespace clfold {

class Helpers {
public:
  /// The helper that takes this unsigned type. For scalars it returns uint, and for vectors the
  /// same type.
  std::string nameFor(size_t width, size_t lanes);

  /// From now on, `nameFor` gives helpers that use masks, whatever the form of the others.
  void switchToMasks() { usesMasks = true; }

  /// The definitions of all that were asked for.
  std::string definitions(PopcountForm form) const;

private:
  std::set<std::pair<size_t, size_t>> needed; ///< Lanes and width, so that scalars come first.
  std::set<std::pair<size_t, size_t>> neededWithMasks;
  bool usesMasks = false;
};

} // namespace clfold
