#pragma once

#include "clfold/Tune/Expression.h"

namespace clfold {

/// The text of an expression, before its names are known.
struct Formula {
  std::string text;
  std::string origin; ///< As in "--global-size".

  Expression parse(const ExpressionNames &names) const { return {text, origin, names}; }
};

using Formulas = std::vector<Formula>;

} // namespace clfold
