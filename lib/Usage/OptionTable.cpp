#include "clfold/Usage/OptionTable.h"

#include "Text.h"

#include <algorithm>

namespace clfold {

std::vector<std::string> Option::choices() const {
  std::string_view form = takesValue() ? usage.substr(name().size() + 1) : "";
  if (takesValue() && mayNameKernel())
    form.remove_prefix(form.find(']') + 1);
  if (form.empty() || form.find_first_not_of("abcdefghijklmnopqrstuvwxyz-|") != std::string::npos)
    return {};
  return splitAt(form, "|");
}

void Option::apply(const OptionValue &value) const {
  std::vector<std::string> accepted = choices();
  if (accepted.empty() ||
      std::ranges::count(accepted,
                         value.text.substr(mayNameKernel() ? value.text.find('=') + 1 : 0)))
    return effect(value);
  std::string expected;
  for (const std::string &choice : accepted)
    expected += (expected.empty() ? "'" : " or '") + choice + "'";
  value.reject(expected);
}

std::vector<const Option *> optionsOf(const OptionTable &table, CommandSet commands) {
  std::vector<const Option *> found;
  for (const OptionGroup &group : table)
    for (const Option &option : group.options)
      if (option.effect && (option.commands & commands))
        found.push_back(&option);
  return found;
}

const Option *findOption(std::span<const Option *const> options, std::string_view name) {
  auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end() ? nullptr : *found;
}

} // namespace clfold
