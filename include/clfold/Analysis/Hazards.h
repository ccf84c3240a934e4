// Code that works only because work-items run side by side, which folding changes.
#pragma once

#include "clfold/Analysis/Facts.h"

namespace clfold {

struct Hazards {
  struct Wait {
    TokenIndex loop;
    bool isCertain; ///< Only another item of the group can end it.
  };

  std::vector<TokenIndex> lockstep; ///< The first suspect read in each function.
  std::vector<Wait> waits;
  std::optional<TokenIndex> subGroupUse;
  uint64_t subGroupWidthNeeded = 1; ///< By constant lane numbers in shuffles and broadcasts.
};

Hazards findHazards(const ParsedUnit &unit, ProgramFacts &facts,
                    const std::vector<const clang::FunctionDecl *> &functions);

} // namespace clfold
