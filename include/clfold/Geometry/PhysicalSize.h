// How the items of a logical work-group are shared among the lanes of a physical one.
#pragma once

#include "clfold/Geometry/Size.h"

namespace clfold {

enum class Layout {
  Strided, ///< Lane p runs items p, p + P, p + 2P: neighbouring lanes run neighbouring items.
  Blocked, ///< Each lane runs neighbouring items; the first lanes may have one more.
};

struct Mapping {
  Size logical;
  Size physical;
  Layout layout = Layout::Strided;

  /// How many items each lane runs, in each dimension.
  Size trips() const;
  bool folds(unsigned dimension) const { return logical[dimension] != physical[dimension]; }
  bool isRagged(unsigned dimension) const { return logical[dimension] % physical[dimension] != 0; }
};

/// `logical` if it fits. Otherwise the size with the fewest trips whose rows are a multiple of
/// `rowMultiple` wide, as far as the limits allow.
Size choosePhysicalSize(const Size &logical, const Limits &limits, uint64_t rowMultiple = 16);

/// The largest size that `keepsSubGroups`.
Size chooseSizeForSubGroups(const Size &logical, const Limits &limits);

/// Whether every trip runs whole, equal sub-groups of consecutive items, however wide the
/// device makes them.
bool keepsSubGroups(const Mapping &mapping);

/// Whether each run of `width` consecutive items shares a trip and a warp of that width.
bool keepsWarps(const Mapping &mapping, uint64_t width);

} // namespace clfold
