// The work of plain `clfold`: from a file to its products.
#pragma once

#include "clfold/Products/Products.h"
#include "clfold/Winners/Winners.h"

namespace clfold {

struct FoldJob {
  Products products;
  std::string assumedName;   ///< Of standard input.
  std::string settingsFile;  ///< If one was read, the products depend on it.
  Diagnostics usageWarnings; ///< They are treated as the fold's own.
  bool writesSarif = false;
  Winners winners;
  std::vector<std::string> pinnedMacros; ///< The output defines these itself.
};

/// Folds the one input among `operands`, and prints the messages. Returns false if it was refused,
/// or if a check found a change. Throws a UsageError or a LaunchError.
bool foldFile(FoldSetup setup, const FoldJob &job, const std::vector<std::string> &operands);

} // namespace clfold
