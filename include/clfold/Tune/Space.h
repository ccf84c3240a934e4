// Which variants there are, and what to expect of each before anything is measured.
#pragma once

#include "clfold/Target/CostModel.h"
#include "clfold/Tune/Variant.h"

#include <functional>
#include <map>

namespace clfold {

struct Space {
  Size logical;
  std::vector<Size> otherLogicalSizes;
  Limits limits;
  CostModel model;            ///< For the device that is timed.
  bool mapsCounts = false;    ///< Whether the popcount form changes the output.
  uint64_t subGroupWidth = 0; ///< That which the fold gives the kernel, if any.

  /// What the user chose, which is not searched.
  struct Fixed {
    std::optional<Size> physical; ///< An upper bound in each dimension, as for `fold`.
    std::optional<Layout> layout;
    std::optional<uint64_t> unroll;
    std::optional<bool> jam;
    std::optional<PopcountForm> popcount;
    std::optional<bool> optimises;
  } fixed;

  /// The physical size that a plain fold chooses, by logical size. Unlike the model's,
  /// which stands in for it, that knows what the kernel needs of sub-groups and warps.
  std::map<Size, Size> defaultSizes;

  /// The values with which the kernel has these folds. For other values, see `Bench::spaceFor`.
  MacroChoice macros;
  std::vector<TuningParameter> parameters;
  std::function<bool(const MacroChoice &)> allows = [](const MacroChoice &) { return true; };
  std::optional<uint64_t> mostChoices; ///< Of macros, that may be tried.

  /// What an earlier search tried. Only the baseline and the fastest are tried again.
  struct Earlier {
    Variant variant;
    std::optional<double> seconds; ///< Absent if it failed.
  };
  std::vector<Earlier> earlier;

  /// Every variant that obeys the limits. Several may give the same text.
  std::vector<Variant> variants() const;

  /// What the others must beat: the kernel as written if it fits, else the default fold.
  Variant baseline() const;

  /// The baseline and the device's default fold, then variants far from them and from each other
  /// that often win on such a device.
  std::vector<Variant> openings() const;

  /// The variant that is most like `other`, which may be for other macros and another size.
  Variant foldedLike(const Variant &other) const;

  /// The time to expect, in no unit. It only orders variants.
  double guess(const Variant &variant) const;
};

/// Usual work-group sizes that divide `global`, apart from `given`. None exceeds `most`.
std::vector<Size> otherLocalSizes(const CostModel &model, const Size &global, const Size &given,
                                  const Size &most);

} // namespace clfold
