// Asks clfold, in another process, or the cache. LayerService.h describes requests and answers.
#pragma once

#include "clfold/Support/Record.h"

namespace clfold::layer {

/// Nanoseconds since 1970.
uint64_t now();

/// The answer is a refusal if a file that it rests on has changed since `builtAt`, when the driver
/// read it.
Record askClfold(const Record &request, uint64_t builtAt);

} // namespace clfold::layer
