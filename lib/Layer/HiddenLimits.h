// Some drivers take smaller groups than they report. What they refuse of an empty kernel, they
// refuse of every kernel, so one small build finds such a limit for all.
#pragma once

#include "Launch.h"

namespace clfold::layer {

struct HiddenLimit {
  std::atomic<uint64_t> items = UINT64_MAX;
  std::atomic<bool> isLate = false; ///< Larger groups fail in their events.
  std::atomic<uint64_t> soughtUpTo = 0;

  /// Returns `items`, after looking for a limit below a size that has failed. That waits for the
  /// device, so it is left out in a callback.
  uint64_t seek(const Launch &launch, uint64_t failed);
};

/// It lives as long as the process.
HiddenLimit &hiddenLimitOf(cl_device_id device);

/// What to try after `failed` items, if each attempt takes a build: 1 by the fifth.
uint64_t stepDown(uint64_t failed, unsigned stepsTaken);

} // namespace clfold::layer
