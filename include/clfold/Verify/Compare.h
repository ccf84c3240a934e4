// Whether two buffers hold the same results.
#pragma once

#include "clfold/Analysis/Signature.h"

namespace clfold {

/// Integers must be equal. Any NaN equals any other, an infinity only itself, and -0 equals 0.
/// Other floats may differ by `relative` times the expected value, or by `absolute`.
struct Tolerance {
  /// The default depends on the type.
  std::optional<double> relative;
  /// The default is `relative` times the median magnitude in the buffer, which lets sums cancel.
  std::optional<double> absolute;

  double relativeFor(unsigned scalarBytes) const;
};

struct Difference {
  std::string argument;
  uint64_t index = 0; ///< Of the element.
  std::string member; ///< As in ".position.s1"; empty for a scalar.
  std::string expected;
  std::string actual;

  /// As in "bodies[17].position.s1".
  std::string place() const;
};

struct Comparison {
  std::optional<Difference> first; ///< The first that is beyond the tolerance.
  uint64_t compared = 0;           ///< Like the next two, this counts scalars.
  uint64_t wrong = 0;
  uint64_t tolerated = 0;  ///< Floats that pass although their bits differ.
  double largestError = 0; ///< Among those, relative to the expected value or the median.

  bool isIdentical() const { return wrong == 0 && tolerated == 0; }
  void add(const Comparison &later);
};

/// Whether these are floats, and all that changed became NaN, as it might in a wrong fold too.
bool gainsOnlyNans(const DataType &type, std::string_view before, std::string_view after);

/// Compares two equally long runs of elements of `type`. Padding is ignored.
Comparison compareElements(const std::string &argument, const DataType &type,
                           std::string_view expected, std::string_view actual,
                           const Tolerance &tolerance);

} // namespace clfold
