// Liveness of private variables on Clang's control-flow graph.
#pragma once

#include "clfold/Analysis/Footprint.h"

namespace clfold {

PrivatePeak findPrivatePeak(const ParsedUnit &unit, ProgramFacts &facts,
                            const clang::FunctionDecl &kernel);

SourceLine lineAt(const ParsedUnit &unit, clang::SourceLocation location);
SizedVariable sizeOf(const ParsedUnit &unit, const clang::VarDecl &variable);

} // namespace clfold
