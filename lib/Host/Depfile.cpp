#include "clfold/Host/Host.h"

namespace clfold {
namespace {

std::string escapedForMake(const std::string &path) {
  if (path.find_first_of("\r\n\t") != std::string::npos || path.ends_with('\\'))
    throw std::invalid_argument("a depfile cannot hold the path '" + path + "'");
  std::string text;
  size_t backslashes = 0;
  for (char c : path) {
    // Backslashes are literal, except right before an escaped character.
    if (c == ' ' || c == '#' || c == ':')
      text.append(backslashes + 1, '\\');
    text.append(c == '$' ? 2 : 1, c);
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

} // namespace

std::string writeDepfile(const std::vector<std::string> &targets,
                         const std::vector<std::string> &inputs, bool addsEmptyRules) {
  std::string text;
  for (const std::string &target : targets)
    text.append(text.empty() ? "" : " ").append(escapedForMake(target));
  text += ":";
  for (const std::string &input : inputs)
    text.append(" \\\n  ").append(escapedForMake(input));
  text += "\n";
  for (size_t at = 0; at < inputs.size() && addsEmptyRules; ++at)
    text.append(escapedForMake(inputs[at])).append(":\n");
  return text;
}

} // namespace clfold
