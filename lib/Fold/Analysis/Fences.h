// What a barrier orders, beside making the items wait for one another.
#pragma once

#include "IR/Tree.h"

namespace clfold {

enum class FenceReach : uint8_t {
  Local,  ///< Local memory at most.
  Global, ///< Global memory too, for the items of the group.
  Images,
  Beyond, ///< Its scope may hold other groups, or its arguments are not spelled out.
};

FenceReach reachOf(const Stmt &barrier);

} // namespace clfold
