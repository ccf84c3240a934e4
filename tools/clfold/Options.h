// A table of command-line options, which each subcommand fills with its own.
#pragma once

#include "clfold/Frontend/BuildOptions.h"
#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Launch/Size.h"
#include "clfold/Support/UsageError.h"

#include <functional>
#include <map>
#include <stdexcept>

namespace clfold {

enum class ExitStatus { Done = 0, Refused = 1, WrongUsage = 2 };

/// Ends a subcommand whose first word is --complete. These could stand for its last word.
struct Completions : std::exception {
  std::vector<std::string> words;
};

/// An option as the user gave it. Its readers throw a UsageError.
struct OptionValue {
  std::string name;
  std::string text;

  [[noreturn]] void reject(const std::string &expected) const;
  uint64_t count() const;
  const std::string &nonEmpty() const;
  /// Reads `part` of the text as the size of a work-group.
  Size groupSize(std::string_view part) const;
};

/// Words that have been told apart, but have had no effect yet.
struct CommandLine {
  std::vector<OptionValue> options;
  std::vector<std::string> others;

  /// The last option with this name, or null.
  const OptionValue *find(std::string_view name) const;
};

class Options {
public:
  void addFlag(std::string name, std::function<void()> set);
  /// The value follows as the next word or, for a long option, after '='.
  void addValue(std::string name, std::function<void(const OptionValue &)> set);
  /// An option with one of a few values.
  void addChoice(std::string name, std::vector<std::string> choices,
                 std::function<void(const std::string &)> set);
  /// Values for a shell to offer.
  void suggest(std::string name, std::function<std::vector<std::string>()> list);
  /// Accepts the options of clBuildProgram. `words` gets them as they were given.
  void addBuildOptions(BuildOptions &build, std::vector<std::string> *words = nullptr);

  /// The first word that is no option starts another command, whose options are its own.
  void endAtFirstWord() { endsAtFirstWord = true; }

  /// `around` sees the command line, and calls its second argument to give that its effect. It
  /// can `apply` other options before and after.
  using Surround = std::function<void(const CommandLine &, const std::function<void()> &)>;
  void aroundApplying(Surround around) { surround = std::move(around); }

  /// `review` sees the command line once it has had its effect, and returns warnings about it.
  void addReview(std::function<Diagnostics(const CommandLine &)> review) {
    reviews.push_back(std::move(review));
  }
  /// The warnings go there, and not to standard error.
  void collectWarningsIn(Diagnostics &collected) { warnings = &collected; }

  bool knows(std::string_view name) const { return flags.contains(name) || values.contains(name); }

  /// Gives one option its effect.
  void apply(std::span<const std::string> words) const;

  /// Returns the words that are no options, or nothing if the user asked for help.
  std::optional<std::vector<std::string>> parse(std::span<const std::string> arguments) const;

private:
  std::pair<OptionValue, size_t> readOption(std::span<const std::string> arguments) const;
  std::vector<std::string> names() const;
  std::string ownOptionMeantBy(std::string_view word) const;
  Completions complete(std::span<const std::string> typed) const;

  std::map<std::string, std::function<void()>, std::less<>> flags;
  std::map<std::string, std::function<void(const OptionValue &)>, std::less<>> values;
  std::map<std::string, std::function<std::vector<std::string>()>, std::less<>> suggestions;
  std::vector<std::function<Diagnostics(const CommandLine &)>> reviews;
  Diagnostics *warnings = nullptr;
  Surround surround;
  bool endsAtFirstWord = false;
  BuildOptions *build = nullptr;
  std::vector<std::string> *buildWords = nullptr;
};

} // namespace clfold
