// What the layer did under a program, read from its log.
#pragma once

#include <map>
#include <ostream>
#include <set>
#include <string>

namespace clfold {

class RunSummary {
public:
  /// Layer/Environment.h gives the form of the log.
  explicit RunSummary(std::istream &log);

  void print(std::ostream &out) const;
  bool passesStrict() const;
  bool hasRaisedLimits() const { return !messages("raised").empty(); }

private:
  const std::set<std::string> &messages(const std::string &kind) const;

  std::map<std::string, std::set<std::string>> byKind;
};

} // namespace clfold
