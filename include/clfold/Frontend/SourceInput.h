// The main file of a program.
#pragma once

#include <set>
#include <string>

namespace clfold {

struct SourceInput {
  std::string name; ///< For messages, and to find the headers beside it.
  std::string text;
  /// If set, gets every path at which a header was looked for, whether it was there or not.
  std::set<std::string> *filesLookedFor = nullptr;
};

} // namespace clfold
