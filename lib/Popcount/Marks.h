// The operators that every count has some of. They spare most code any evaluation.
#pragma once

#include "Setting.h"

#include "llvm/ADT/DenseMap.h"

namespace clfold {

struct Marks {
  unsigned takesBits = 0; ///< Masks, remainders, table look-ups and sign tests.
  bool adds = false;
  bool partsNeighbours = false; ///< Could treat the two lowest bits differently.
  bool loops = false;
  bool readsCountTable = false; ///< A table that could hold the counts of a byte or two.
  bool isImpure = false;        ///< Holds something that the prover cannot run.
  bool callsForeignCount = false;

  Marks &operator|=(const Marks &other);
  bool mayCount() const {
    return readsCountTable || (adds && (loops || (takesBits > 1 && partsNeighbours)));
  }
};

/// The marks of one function's parts.
class MarkedFunction {
public:
  /// `marksOfCallee` is asked about every function that this one calls.
  MarkedFunction(const clang::FunctionDecl &function,
                 llvm::function_ref<Marks(const clang::FunctionDecl &)> marksOfCallee);

  /// Empty for a part that cannot count, unless it is a statement of a block.
  Marks of(const clang::Stmt *node) const { return kept.lookup(node); }

  Marks whole;
  bool hasGoto = false;
  bool isOpaque =
      false; ///< Too deep, or it holds a block, whose uses of variables are not followed.

private:
  Marks mark(const clang::Stmt *node, unsigned depth,
             llvm::function_ref<Marks(const clang::FunctionDecl &)> marksOfCallee);

  llvm::DenseMap<const clang::Stmt *, Marks> kept;
};

} // namespace clfold
