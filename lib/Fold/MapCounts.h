// The first stage: proved bit counts become calls. Folding starts again from its result.
#pragma once

#include "LineMap.h"
#include "Program.h"
#include "clfold/Fold/Fold.h"

namespace clfold {

struct MappedProgram {
  std::unique_ptr<ParsedUnit> unit; ///< Null if nothing was mapped.

  Words pinnedMacros;
  LineMap lines; ///< Empty unless the output is to have #line.
};

MappedProgram mapBitCounts(Program &program, const FoldOptions &options, FoldResult &result);

} // namespace clfold
