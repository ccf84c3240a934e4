// What a macro does to its arguments and its surroundings, as far as its tokens tell.
#pragma once

#include "clfold/Rewrite/Program.h"

namespace clfold {

struct MacroBehaviour {
  std::set<size_t> used;      ///< Parameters, by position.
  std::set<size_t> evaluated; ///< For certain: outside sizeof, strings and other macros' calls.
  std::set<size_t> changed;
  std::set<size_t> changedThrough; ///< A member or an element is assigned, or what it points to.
  /// The operators and keywords outside all brackets, which take in the code around the call.
  Words loose;
  bool loads = false;
  bool hasEffects = false;
  bool isStatement = false;
  /// Names a variable of the function, jumps, takes an address, or hands on an argument.
  bool reachesOut = false;

  /// Whether an analysis of this definition holds for `other` too.
  bool covers(const MacroBehaviour &other) const;
};

MacroBehaviour behaviourOf(const RawDefinition &definition, const Program &program);

} // namespace clfold
