// The tree as text, for --trace-passes. Macros are expanded, and names may still collide.
#pragma once

#include "IR/Verifier.h"

namespace clfold {

struct Program;

/// The function after `pass`, with what its stage has decided in comments.
std::string traceOf(const Function &function, std::string_view name, std::string_view pass,
                    Stage stage);

/// The function with each statement's nodes, value and accesses in comments.
std::string traceOfFacts(Program &program, const Function &function, std::string_view name);

} // namespace clfold
