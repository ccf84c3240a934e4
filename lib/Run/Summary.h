// What the layer did under a program, read from its log.
#pragma once

#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace clfold {

class RunSummary {
public:
  /// Layer/Environment.h gives the form of the log.
  explicit RunSummary(std::istream &log);

  void print(std::ostream &out) const;
  bool passesStrict() const;
  /// For a run that has failed: which other limits the program could be shown.
  void printAdvice(std::ostream &out) const;

private:
  struct Message {
    std::string text, kernel, program, size;

    auto operator<=>(const Message &) const = default;
  };

  const std::set<Message> &messages(const std::string &kind) const;
  /// Those that differ only in their size share a line. A program is named where two have a kernel
  /// of one name.
  std::vector<std::string> linesOf(const std::string &kind) const;

  std::map<std::string, std::set<Message>> byKind;
  std::map<std::string, std::set<std::string>> programsByKernel;
};

} // namespace clfold
