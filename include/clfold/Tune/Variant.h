// One point of the space that tuning searches.
#pragma once

#include "clfold/Geometry/PhysicalSize.h"
#include "clfold/Popcount/PopcountForm.h"
#include "clfold/Tune/Problem.h"

#include <vector>

namespace clfold {

struct Variant {
  Size logical;
  Size physical;
  Layout layout = Layout::Strided;
  std::optional<uint64_t> unroll; ///< Absent if the fold decides, like `jam`.
  std::optional<bool> jam;
  PopcountForm popcount = PopcountForm::Builtin;
  bool optimises = true;
  MacroChoice macros;

  auto operator<=>(const Variant &) const = default;

  bool folds() const { return logical != physical; }
  Size trips() const { return Mapping{logical, physical}.trips(); }

  /// The flags of `clfold` for the choices other than sizes, where they are not the default.
  std::vector<std::string> shapeFlags() const;

  /// As in {"-DTILE=16", "-DWAY=2"}.
  std::vector<std::string> macroFlags(std::span<const TuningParameter> parameters) const;

  /// As in "32x2 --jam -DTILE=16". The logical size is named if it is not `usual`.
  std::string describe(const Size &usual, std::span<const TuningParameter> parameters = {}) const;
};

} // namespace clfold
