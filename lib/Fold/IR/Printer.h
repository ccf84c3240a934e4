// Writes the tree as tokens and lines. Spacing within leaves, and macros, are left to the Speller.
#pragma once

#include "IR/Tree.h"
#include "clfold/Rewrite/Code.h"

#include <functional>

namespace clfold {

struct PrintOptions {
  std::function<bool(std::string_view)> isMacro; ///< No label gets such a name.
  /// For a trace: what to say about a statement, in comments above it.
  std::function<std::vector<std::string>(const Stmt &)> notes;
};

/// The function's body, with the signature if the function has one of its own.
Code print(const Function &function, const PrintOptions &options);

Code print(const Expr &expression);
Code print(const Fragment &fragment);

} // namespace clfold
