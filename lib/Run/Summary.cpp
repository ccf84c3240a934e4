#include "Summary.h"

#include <istream>

namespace clfold {

RunSummary::RunSummary(std::istream &log) {
  for (std::string line; std::getline(log, line);)
    if (size_t tab = line.find('\t'); tab != std::string::npos)
      byKind[line.substr(0, tab)].insert(line.substr(tab + 1));
}

const std::set<std::string> &RunSummary::messages(const std::string &kind) const {
  static const std::set<std::string> none;
  auto found = byKind.find(kind);
  return found == byKind.end() ? none : found->second;
}

void RunSummary::print(std::ostream &out) const {
  if (messages("loaded").empty()) {
    out << "clfold: warning: the layer was never loaded: the program made no OpenCL call, or is "
           "out of clfold's reach\n";
    return;
  }
  out << "clfold: " << messages("folded").size() << " folded, " << messages("refused").size()
      << " refused";
  for (const char *kind : {"regrouped", "supplied", "unbatched", "captured"})
    if (!messages(kind).empty())
      out << ", " << messages(kind).size() << " " << kind;
  out << "\n";
  for (const char *kind : {"folded", "refused", "regrouped", "supplied", "unbatched", "captured"})
    for (const std::string &message : messages(kind))
      out << "  " << kind << " " << message << "\n";
}

bool RunSummary::passesStrict() const {
  return !messages("loaded").empty() && messages("refused").empty();
}

} // namespace clfold
