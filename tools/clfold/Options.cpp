#include "Options.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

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

void Options::addFlag(std::string name, std::function<void()> set) {
  flags[std::move(name)] = std::move(set);
}

void Options::addValue(std::string name, std::function<void(const OptionValue &)> set) {
  values[std::move(name)] = std::move(set);
}

void Options::addBuildOptions(BuildOptions &options, std::vector<std::string> *words) {
  build = &options;
  buildWords = words;
}

/// Returns how many words the option at the front of `arguments` has.
size_t Options::readOption(std::span<const std::string> arguments) const {
  StringRef word = arguments.front();
  if (auto flag = flags.find(arguments.front()); flag != flags.end()) {
    flag->second();
    return 1;
  }
  auto [name, attached] = word.starts_with("--") ? word.split('=') : std::pair(word, StringRef());
  if (auto reader = values.find(std::string_view(name)); reader != values.end()) {
    bool separate = name == word;
    if (separate && arguments.size() < 2)
      throw UsageError(name.str() + " needs a value");
    reader->second({name.str(), separate ? arguments[1] : attached.str()});
    return separate ? 2 : 1;
  }
  if (size_t count = build ? build->take(arguments) : 0) {
    if (buildWords)
      llvm::append_range(*buildWords, arguments.first(count));
    return count;
  }
  std::string hint;
  for (const std::string &known : llvm::concat<const std::string>(llvm::make_first_range(flags),
                                                                  llvm::make_first_range(values)))
    if (name.size() > 4 && name.edit_distance(known) <= 2)
      hint = "; did you mean " + known + "?";
  throw UsageError("unknown option '" + word.str() + "'" + hint);
}

std::optional<std::vector<std::string>>
Options::parse(std::span<const std::string> arguments) const {
  std::vector<std::string> others;
  bool optionsEnded = false;
  bool wantsHelp = false;
  while (!arguments.empty()) {
    const std::string &word = arguments.front();
    size_t count = 1;
    if (optionsEnded || word.size() < 2 || word[0] != '-')
      others.push_back(word);
    else if (word == "--")
      optionsEnded = true;
    else if (word == "-h" || word == "--help")
      wantsHelp = true;
    else
      count = readOption(arguments);
    optionsEnded |= endsAtFirstWord && !others.empty();
    arguments = arguments.subspan(count);
  }
  return wantsHelp ? std::nullopt : std::optional(std::move(others));
}

std::string onlyInput(const std::vector<std::string> &words) {
  if (words.empty() || words[0].empty())
    throw UsageError("no input file");
  if (words.size() > 1)
    throw UsageError("one input file at a time: got '" + words[0] + "' and '" + words[1] + "'");
  return words[0];
}

} // namespace clfold
