// Runs a program so that whoever started us can treat us as that program.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clfold {

struct ChildEnd {
  int status = 0;
  int signal = 0;
  std::string failure; ///< Why it could not be started.
};

/// Passes on the signals that are sent to us alone. They stay blocked afterwards, so that a late
/// one cannot change how we end; a caller with long work ahead unblocks them. Only the child gets
/// `variables`.
ChildEnd runChild(std::vector<std::string> command,
                  const std::map<std::string, std::string> &variables);

/// Exits with the child's status, or dies of its signal.
[[noreturn]] void endAs(const ChildEnd &end);

} // namespace clfold
