// The commands of clfold: what their help says, and which library does their work.
#pragma once

#include "Options.h"

namespace clfold {

struct Subcommand {
  std::string_view word; ///< Empty for plain `clfold`.
  Command command;
  /// Returns false for exit status 1. May throw a UsageError or a Refusal.
  bool (*run)(Invocation &, const TypedCommand &);
};

/// Plain `clfold` comes first.
std::span<const Subcommand> subcommands();

} // namespace clfold
