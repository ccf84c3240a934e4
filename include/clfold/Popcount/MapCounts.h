// The first stage: proved bit counts become calls. Folding starts again from its result.
#pragma once

#include "clfold/Popcount/PopcountForm.h"
#include "clfold/Rewrite/LineMap.h"
#include "clfold/Rewrite/Pins.h"

#include <map>

namespace clfold {

struct MappedProgram {
  std::unique_ptr<ParsedUnit> unit; ///< Null if nothing was mapped.

  PinnedMacros pinnedMacros;
  LineMap lines; ///< Empty unless `mapsLines` is set.
};

struct CountOptions {
  PopcountForm form = PopcountForm::Builtin;
  std::vector<std::string> kernels; ///< If any are named, only what those reach is mapped.
  bool remarks = false;
  bool mapsLines = false;
  std::string *trace = nullptr;                    ///< Takes an output that fails its check.
  std::map<std::string, PopcountForm> kernelForms; ///< By kernel, where that is not `form`.
};

MappedProgram mapBitCounts(Program &program, const CountOptions &options, Diagnostics &diagnostics);

} // namespace clfold
