#include "Options.h"

#include "clfold/Frontend/Files.h"
#include "clfold/Settings/PastedText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {

using llvm::StringRef;

void OptionValue::reject(const std::string &expected) const {
  throw UsageError(name + " '" + text + "' is not " + expected);
}

uint64_t OptionValue::count() const {
  if (std::optional<uint64_t> number = parseCount(text, INT64_MAX))
    return *number;
  reject("a positive whole number");
}

const std::string &OptionValue::nonEmpty() const {
  if (text.empty())
    throw UsageError(name + " needs a value");
  return text;
}

Size OptionValue::groupSize(std::string_view part) const {
  std::optional<Size> size = parseSize(part);
  if (!size || !isReasonable(*size))
    reject("X[,Y[,Z]]: up to three positive numbers whose product is at most " +
           std::to_string(maxGroupItems));
  return *size;
}

const OptionValue *CommandLine::find(std::string_view name) const {
  auto found = std::ranges::find(options.rbegin(), options.rend(), name, &OptionValue::name);
  return found == options.rend() ? nullptr : &*found;
}

void Options::addFlag(std::string name, std::function<void()> set) {
  flags[std::move(name)] = std::move(set);
}

void Options::addValue(std::string name, std::function<void(const OptionValue &)> set) {
  values[std::move(name)] = std::move(set);
}

void Options::addChoice(std::string name, std::vector<std::string> choices,
                        std::function<void(const std::string &)> set) {
  suggest(name, [choices] { return choices; });
  addValue(std::move(name),
           [choices = std::move(choices), set = std::move(set)](const OptionValue &value) {
             if (!llvm::is_contained(choices, value.text))
               value.reject("'" + llvm::join(choices, "' or '") + "'");
             set(value.text);
           });
}

void Options::suggest(std::string name, std::function<std::vector<std::string>()> list) {
  suggestions[std::move(name)] = std::move(list);
}

void Options::addBuildOptions(BuildOptions &options, std::vector<std::string> *words) {
  build = &options;
  buildWords = words;
}

std::vector<std::string> Options::names() const {
  std::vector<std::string> all{"--help"};
  llvm::append_range(all, llvm::make_first_range(flags));
  llvm::append_range(all, llvm::make_first_range(values));
  return all;
}

/// Drivers' flags are known only by their first letters, so one of ours that lacks a dash would
/// pass for one. Returns an empty string if the word is not that close to any.
std::string Options::ownOptionMeantBy(std::string_view word) const {
  constexpr size_t shortestInexact = 8;
  std::string name = "-" + StringRef(word).split('=').first.str();
  std::ranges::replace(name, '_', '-');
  if (knows(name) && name.size() > 3)
    return name;
  // The first letter must be right, since it is all that sets -Dlocal_size or -Iconfig apart.
  for (const std::string &known : names())
    if (name.size() >= shortestInexact && known.starts_with(name.substr(0, 3)) &&
        (known.starts_with(name) ||
         StringRef(name).edit_distance(known) <= name.size() / shortestInexact))
      return known;
  return "";
}

/// Returns the option at the front of `arguments`, and how many words it has.
std::pair<OptionValue, size_t> Options::readOption(std::span<const std::string> arguments) const {
  StringRef word = arguments.front();
  if (flags.contains(arguments.front()))
    return {{word.str()}, 1};
  auto [name, attached] = word.starts_with("--") ? word.split('=') : std::pair(word, StringRef());
  if (values.contains(std::string_view(name))) {
    bool separate = name == word;
    if (separate && arguments.size() < 2)
      throw UsageError(name.str() + " needs a value");
    return {{name.str(), separate ? arguments[1] : attached.str()}, separate ? 2U : 1U};
  }
  if (std::string own = ownOptionMeantBy(word); !own.empty())
    throw UsageError("unknown option '" + word.str() + "'; did you mean " + own + "?");
  if (size_t count = build ? BuildOptions().take(arguments) : 0) {
    checkIsOneOption(arguments.first(count));
    return {{word.str()}, count};
  }
  std::string hint;
  for (const std::string &known : names())
    if (name.size() > 4 && name.edit_distance(known) <= 2)
      hint = "; did you mean " + known + "?";
  throw UsageError("unknown option '" + word.str() + "'" + hint);
}

void Options::apply(std::span<const std::string> words) const {
  OptionValue option = readOption(words).first;
  if (auto flag = flags.find(option.name); flag != flags.end())
    return flag->second();
  if (auto reader = values.find(option.name); reader != values.end())
    return reader->second(option);
  build->take(words);
  if (buildWords)
    llvm::append_range(*buildWords, words);
}

Completions Options::complete(std::span<const std::string> typed) const {
  Completions found;
  bool isValue = false;
  for (const std::string &word : typed.first(typed.size() - 1)) {
    if (!isValue && (word == "--" || (endsAtFirstWord && !word.starts_with('-'))))
      return found;
    isValue = !isValue && values.contains(word);
  }
  if (isValue) {
    if (auto list = suggestions.find(typed[typed.size() - 2]); list != suggestions.end())
      found.words = list->second();
  } else if (typed.back().starts_with('-')) {
    found.words = names();
  }
  return found;
}

std::optional<std::vector<std::string>>
Options::parse(std::span<const std::string> arguments) const {
  if (arguments.size() > 1 && arguments.front() == "--complete")
    throw complete(arguments.subspan(1));
  CommandLine given;
  std::vector<std::span<const std::string>> optionWords;
  bool optionsEnded = false;
  bool wantsHelp = false;
  while (!arguments.empty()) {
    const std::string &word = arguments.front();
    size_t count = 1;
    if (optionsEnded || word.size() < 2 || word[0] != '-') {
      given.others.push_back(word);
    } else if (word == "--") {
      optionsEnded = true;
    } else if (word == "-h" || word == "--help") {
      wantsHelp = true;
    } else {
      std::tie(given.options.emplace_back(), count) = readOption(arguments);
      optionWords.push_back(arguments.first(count));
    }
    optionsEnded |= endsAtFirstWord && !given.others.empty();
    arguments = arguments.subspan(count);
  }
  if (wantsHelp)
    return std::nullopt;
  auto applyGiven = [&] {
    for (std::span<const std::string> words : optionWords)
      apply(words);
  };
  if (surround && !given.find("--version"))
    surround(given, applyGiven);
  else
    applyGiven();
  for (const auto &review : reviews)
    if (warnings)
      llvm::append_range(*warnings, review(given));
    else
      report(review(given));
  return std::move(given.others);
}

} // namespace clfold
