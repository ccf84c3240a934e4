#include "Summary.h"

#include <algorithm>
#include <istream>
#include <sstream>

namespace clfold {
namespace {

/// A program that searches for a size may fail at hundreds.
std::string listSizes(const std::vector<std::string> &sizes) {
  constexpr size_t mostListed = 6;
  std::string list;
  for (size_t at = 0; at < std::min(sizes.size(), mostListed); ++at)
    list += (at ? ", " : "") + sizes[at];
  return sizes.size() > mostListed
             ? list + " and " + std::to_string(sizes.size() - mostListed) + " other sizes"
             : list;
}

} // namespace

RunSummary::RunSummary(std::istream &log) {
  for (std::string line; std::getline(log, line);) {
    std::istringstream fields(line);
    std::string kind;
    Message message;
    for (std::string *field :
         {&kind, &message.text, &message.kernel, &message.program, &message.size})
      std::getline(fields, *field, '\t');
    programsByKernel[message.kernel].insert(message.program);
    byKind[kind].insert(std::move(message));
  }
}

std::vector<std::string> RunSummary::linesOf(const std::string &kind) const {
  const std::string lead = "groups of ";
  // What comes before the size, and after it.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> sizesByText;
  for (const Message &message : messages(kind)) {
    std::string text = message.text;
    if (programsByKernel.at(message.kernel).size() > 1)
      text += " [" + message.program + "]";
    if (size_t at = text.find(lead + message.size);
        !message.size.empty() && at != std::string::npos)
      sizesByText[{text.substr(0, at + lead.size()),
                   text.substr(at + lead.size() + message.size.size())}]
          .push_back(message.size);
    else
      sizesByText[{text, ""}];
  }
  std::vector<std::string> lines;
  for (auto &[text, sizes] : sizesByText) {
    std::ranges::sort(sizes, {},
                      [](const std::string &size) { return std::pair(size.size(), size); });
    lines.push_back(text.first + listSizes(sizes) + text.second);
  }
  return lines;
}

const std::set<RunSummary::Message> &RunSummary::messages(const std::string &kind) const {
  static const std::set<Message> none;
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
  for (const char *kind : {"tuned", "regrouped", "supplied", "unbatched", "captured"})
    if (!messages(kind).empty())
      out << ", " << messages(kind).size() << " " << kind;
  out << "\n";
  for (const char *kind :
       {"folded", "refused", "tuned", "regrouped", "supplied", "unbatched", "captured"})
    for (const std::string &line : linesOf(kind))
      out << "  " << kind << " " << line << "\n";
}

void RunSummary::printAdvice(std::ostream &out) const {
  if (!messages("raised").empty())
    out << "clfold: note: the program was shown more than the device's limits; if it works without "
           "clfold, use --advertise device\n";
  if (!messages("modest").empty())
    out << "clfold: note: the program asked for a kernel's limit first, and was shown less than "
           "1024 for the device's; if it needs more, use --advertise 1024\n";
}

bool RunSummary::passesStrict() const {
  return !messages("loaded").empty() && messages("refused").empty();
}

} // namespace clfold
