// Which conditionals and -D options the output must check again when it is built.
#pragma once

#include "clfold/Analysis/Kernels.h"
#include "clfold/Rewrite/Program.h"

namespace clfold {

struct Pins {
  std::set<uint32_t> conditionals; ///< Checked where they stand.
  /// Conditionals of headers that decide the same at the end of the program. Repeating them there
  /// saves pasting the header.
  std::set<uint32_t> repeated;
  Words macros; ///< Names of -D options whose values the output rests on.
};

/// `folded` have new bodies; `resized` have only been given a size.
Pins findPins(Program &program, const std::vector<const Kernel *> &folded,
              const std::vector<const Kernel *> &resized);

} // namespace clfold
