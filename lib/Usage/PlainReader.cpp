#include "clfold/Usage/PlainReader.h"

namespace clfold {

OptionValue readPlainOption(std::span<const Option *const> options,
                            std::span<const std::string> words) {
  const std::string &word = words.front();
  std::string name = word.substr(0, word.find('='));
  bool isJoined = name != word;
  const Option *option = findOption(options, name);
  if (!option)
    throw UsageError("unknown option '" + name + "'");
  if (isJoined && !option->takesValue())
    throw UsageError(name + " takes no value");
  if (isJoined || !option->takesValue())
    return {name, isJoined ? word.substr(name.size() + 1) : "", {word}};
  if (words.size() < 2)
    throw UsageError(name + " needs a value");
  return {name, words[1], {word, words[1]}};
}

} // namespace clfold
