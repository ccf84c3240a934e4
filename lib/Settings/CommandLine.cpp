#include "clfold/Settings/CommandLine.h"

#include "Matcher.h"
#include "PastedText.h"
#include "clfold/Frontend/BuildOptions.h"

#include <utility>

namespace clfold {
namespace {

using llvm::StringRef;

/// Drivers' flags are known only by their first letters, so one of ours that lacks a dash would
/// pass for one. Returns an empty string if the word is not that close to any.
std::string ownOptionMeantBy(StringRef word, std::span<const Option *const> options) {
  constexpr size_t shortestInexact = 8;
  std::string name = "-" + word.split('=').first.str();
  std::ranges::replace(name, '_', '-');
  if (findOption(options, name) && name.size() > 3)
    return name;
  // The first letter must be right, since it is all that sets -Dlocal_size or -Iconfig apart.
  for (const Option *option : options)
    if (StringRef known = option->name();
        name.size() >= shortestInexact && known.starts_with(name.substr(0, 3)) &&
        (known.starts_with(name) || known.edit_distance(name) <= name.size() / shortestInexact))
      return known.str();
  return "";
}

} // namespace

const OptionValue *CommandLine::find(std::string_view name) const {
  auto found = std::ranges::find(options.rbegin(), options.rend(), name, &OptionValue::name);
  return found == options.rend() ? nullptr : &*found;
}

Diagnostics CommandLine::warnings() const {
  // Only a named kernel has several sizes, though repeating a bare one may seem to ask for more.
  Diagnostics warnings;
  const OptionValue *last = nullptr;
  for (const OptionValue &option : options) {
    if (option.name != "--local-size" || !parseSize(option.text))
      continue;
    const OptionValue *earlier = std::exchange(last, &option);
    if (earlier && parseSize(earlier->text) != parseSize(option.text))
      warnings.push_back(
          {Diagnostic::Severity::Warning,
           "--local-size " + option.text + " replaces --local-size " + earlier->text +
               "; for both, name the kernel, as in --local-size KERNEL=" + option.text});
  }
  return warnings;
}

OptionReader::OptionReader(const OptionTable &table, const Command &command)
    : options(optionsOf(table, command.id)), named(options), runsProgram(command.runsProgram) {
  std::erase(named, findOption(options, anyBuildOption));
  matcher = std::make_shared<Matcher>(named);
}

bool OptionReader::hasKey(std::string_view name) const {
  constexpr std::string_view negation = "--no-";
  const Option *option = findOption(options, name.starts_with(negation)
                                                 ? "--" + std::string(name.substr(negation.size()))
                                                 : name);
  return option && option->key != Option::Key::None;
}

CommandLine OptionReader::read(std::span<const std::string> words) const {
  CommandLine given;
  bool optionsEnded = false;
  for (size_t count = 0; !words.empty(); words = words.subspan(count)) {
    const std::string &word = words.front();
    count = 1;
    if (optionsEnded || word.size() < 2 || word[0] != '-') {
      given.operands.push_back(word);
      optionsEnded |= runsProgram;
    } else if (word == "--") {
      optionsEnded = true;
    } else {
      count = given.options.emplace_back(readOption(words)).words.size();
    }
  }
  return given;
}

OptionValue OptionReader::readOption(std::span<const std::string> words) const {
  if (std::optional<OptionValue> own = matcher->match(words))
    return std::move(*own);
  StringRef word = words.front();
  std::string meant = ownOptionMeantBy(word, named);
  if (size_t count = meant.empty() && knows(anyBuildOption) ? BuildOptions().take(words) : 0) {
    checkIsOneOption(words.first(count));
    return {std::string(anyBuildOption), "", {words.begin(), words.begin() + count}};
  }
  if (StringRef name = word.split('=').first; knows(name))
    meant = name;
  else if (meant.empty() && name.size() > 4)
    meant = matcher->nearest(name);
  throw UsageError("unknown option '" + word.str() + "'" +
                   (meant.empty() ? "" : "; did you mean " + meant + "?"));
}

std::vector<std::string> OptionReader::complete(std::span<const std::string> words) const {
  // Unlike `read`, this passes over mistakes: the line is still being typed.
  const Option *awaitsValue = nullptr;
  for (const std::string &word : words.first(words.size() - 1)) {
    if (!awaitsValue && (word == "--" || (runsProgram && !word.starts_with('-'))))
      return {};
    const Option *option = awaitsValue ? nullptr : findOption(named, word);
    awaitsValue = option && option->takesValue() ? option : nullptr;
  }
  if (awaitsValue)
    return awaitsValue->suggest ? awaitsValue->suggest() : awaitsValue->choices();
  std::vector<std::string> names;
  if (words.back().starts_with('-'))
    for (const Option *option : named)
      names.emplace_back(option->name());
  return names;
}

} // namespace clfold
