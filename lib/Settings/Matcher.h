// Our table of options, in the hands of LLVM's option library.
#pragma once

#include "clfold/Usage/OptionTable.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Option/OptTable.h"

namespace clfold {

class Matcher {
public:
  explicit Matcher(std::span<const Option *const> options);

  /// The option at the front of `words`, if it is one of ours. A value is the next word or, for a
  /// name with two dashes, follows '='. Throws a UsageError if it is missing.
  std::optional<OptionValue> match(std::span<const std::string> words) const;

  /// The name that is a slip or two away from `name`, or an empty string.
  std::string nearest(llvm::StringRef name) const;

private:
  /// What `table` points into. LLVM 22 takes all names as one array of a size known at compile
  /// time.
  char names[8192] = "\0-\0--";
#if LLVM_VERSION_MAJOR >= 20
  llvm::StringTable strings{names};
#endif
  std::vector<llvm::opt::OptTable::Info> rows;
  std::unique_ptr<llvm::opt::OptTable> table;
};

} // namespace clfold
