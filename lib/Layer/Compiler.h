// Asks clfold, in another process, or the cache. LayerService.h describes requests and answers.
#pragma once

#include "clfold/Support/Record.h"

namespace clfold::layer {

/// Nanoseconds since 1970.
uint64_t now();

/// Whether there is one to ask.
bool hasClfold();

/// A link that points elsewhere now is a change too, wherever in the path it is.
bool hasChanged(const std::string &file, uint64_t since);

/// The answer is a refusal if a file that it rests on has changed since `builtAt`, when the driver
/// read it, and then `is outdated`.
Record askClfold(const Record &request, uint64_t builtAt);

} // namespace clfold::layer
