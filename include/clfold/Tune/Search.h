// The order in which variants are tried, which follows what has been measured.
#pragma once

#include "clfold/Tune/Variant.h"

namespace clfold {

/// No variant comes twice. Several may be proposed before the first is recorded.
class Search {
public:
  virtual ~Search() = default;

  /// Nothing if none is left, or if none can be had just now.
  virtual std::optional<Variant> next() = 0;

  /// Keeps `variant` from being proposed.
  virtual void skip(const Variant &variant) = 0;

  /// `seconds` is absent if it failed. `cost` is how long it took to find that out.
  virtual void record(const Variant &variant, std::optional<double> seconds, double cost) = 0;

  /// Forgets the other folds of a logical size, or of macros, with which the kernel does not work.
  virtual void dropFoldsOf(const Variant &variant) = 0;

  /// Zero only if the space is used up.
  virtual size_t untried() const = 0;
};

} // namespace clfold
