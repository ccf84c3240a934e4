// The text that answers for a program which the driver cannot build. Layer/Substitutes.h describes
// it.
#pragma once

#include "Units.h"

namespace clfold {

void writeSubstitute(WholeProgram program, const Record &request, Record &answer);

// A fold's program has to build on that driver too, so it shares these steps.

/// Takes the device to lack the built-ins that the request `distrusts`, whatever it claims.
void distrustBuiltins(const Record &request, FoldOptions &options);

bool isShrunk(const Record &request, uint64_t localBytes);

/// The source in which the kernels that keep the driver from building it are spilled, but for the
/// request's own.
std::string shrinkOthers(WholeProgram program, const Record &request);

/// The text without the required sizes that exceed the request's `most required`, but for that of
/// its own kernel. `program` holds the options that the text was made with.
std::string withoutLargeSizes(WholeProgram program, std::string text, const Record &request);

} // namespace clfold
