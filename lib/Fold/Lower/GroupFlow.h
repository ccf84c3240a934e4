// Tells the group's own control flow from that of its lanes.
#pragma once

#include "IR/Tree.h"

namespace clfold {

/// Whether the statement's branches decide which barrier the group reaches next.
bool steersGroup(const Stmt &root);

} // namespace clfold
