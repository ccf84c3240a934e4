#include "Binder.h"

#include "Verification.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Verify/Arguments.h"
#include "clfold/Verify/Guess.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <iostream>
#include <numeric>

namespace clfold {
namespace {

using llvm::StringRef;

class Binder {
public:
  Binder(const LaunchOptions &options, Subject &subject, KernelLaunch stored)
      : options(options), subject(subject), signature(subject.signature),
        stored(std::move(stored)) {}

  void bind(const TypedCommand *typed) {
    subject.launch.kernel = signature.kernel;
    bindGeometry();
    bindArguments();
    if (mistakes.empty())
      return;
    if (!typed)
      throw LaunchError(mistakes.front());
    for (const std::string &mistake : mistakes)
      report({{Diagnostic::Severity::Error, mistake}});
    std::cerr << "The kernel is:\n  " << signature.str()
              << "\nCheck the guessed values, and run:\n  "
              << shellLine(correct(typed->name, typed->words)) << "\n";
    throw UsageError("nothing was launched");
  }

private:
  Size findLogicalSize() {
    std::optional<Size> given;
    if (!stored.geometry.localSize.empty()) {
      given.emplace();
      llvm::copy(stored.geometry.localSize, given->extents.begin());
    }
    given = options.logicalSizeOf(signature, given);
    if (!given) {
      mistakes.push_back(subject.choosesSize()
                             ? "a launch has one local size, so give one beside 'any'"
                             : "the work-group size of '" + signature.kernel +
                                   "' is unknown; pass --local-size");
      Extents global = options.globalSize.value_or(stored.geometry.globalSize);
      given = Size{{global.empty() ? 256 : std::gcd<uint64_t>(global[0], 256), 1, 1}};
      llvm::append_range(additions, std::array<std::string, 2>{"--local-size", given->str(",")});
    }
    return *given;
  }

  void bindGeometry() {
    Size logical = findLogicalSize();
    Geometry geometry{options.globalSize.value_or(stored.geometry.globalSize),
                      {},
                      options.globalOffset.value_or(stored.geometry.globalOffset)};
    std::erase_if(subject.fold.kernelSizes,
                  [&](const auto &entry) { return entry.first != signature.kernel; });
    std::erase_if(subject.fold.launch.moreSizes,
                  [&](const auto &entry) { return entry.first != signature.kernel; });
    if (std::vector<Size> suited = namedSizesFor(subject, geometry);
        !suited.empty() && !llvm::is_contained(suited, logical))
      logical = suited.front();
    subject.launchAt(logical);
    if (geometry.globalSize.empty()) {
      Size guess = logical;
      guess[0] *= 4;
      mistakes.emplace_back("--global-size is missing");
      llvm::append_range(additions, std::array<std::string, 2>{"--global-size", guess.str(",")});
      geometry.globalSize.assign(guess.extents.begin(), guess.extents.begin() + guess.dimensions());
    }
    while (!geometry.globalOffset.empty() && geometry.globalOffset.back() == 0)
      geometry.globalOffset.pop_back();
    if (geometry.globalOffset.size() > geometry.globalSize.size())
      throw UsageError("the global offset has more dimensions than the global size");
    geometry.globalOffset.resize(geometry.globalSize.size());
    Extents group(logical.extents.begin(), logical.extents.end());
    try {
      subject.launch.geometry = geometry.withLocalSize(group, options.fold.launch.isNonUniform);
    } catch (const LaunchError &error) {
      Extents rounded = roundUpToGroups(geometry.globalSize, group);
      if (logical.dimensions() > rounded.size() || rounded < geometry.globalSize)
        throw UsageError(error.what());
      mistakes.emplace_back(error.what());
      replacesGlobalSize = true;
      llvm::append_range(additions,
                         std::array<std::string, 2>{"--global-size", withCommas(rounded)});
      group.resize(rounded.size());
      subject.launch.geometry = {rounded, group, geometry.globalOffset};
    }
  }

  /// The value for each parameter that has one. A misspelt name lends its value to the guess.
  std::map<std::string, std::string> matchNames() {
    std::map<std::string, std::string> values(options.arguments.rbegin(), options.arguments.rend());
    for (const auto &[name, value] : values) {
      if (std::ranges::count(signature.parameters, name, &Parameter::name))
        continue;
      dropped.insert(name);
      mistakes.push_back("'" + name + "' is no parameter of '" + signature.kernel + "'");
      for (const Parameter &parameter : signature.parameters)
        if (!values.contains(parameter.name) &&
            StringRef(name).edit_distance_insensitive(parameter.name) <= 1 + name.size() / 4 &&
            meant.emplace(parameter.name, value).second) {
          mistakes.back() += "; did you mean '" + parameter.name + "'?";
          break;
        }
    }
    return values;
  }

  void guess(const Parameter &parameter) {
    std::string value = meant.contains(parameter.name)
                            ? meant[parameter.name]
                            : suggestArgument(parameter, subject.hints, subject.launch.geometry);
    dropped.insert(parameter.name);
    llvm::append_range(additions,
                       std::array<std::string, 2>{"--arg", parameter.name + "=" + value});
  }

  void bindArguments() {
    size_t count = signature.parameters.size();
    if (stored.arguments.size() > count)
      throw UsageError(options.launchFile + " has " + std::to_string(stored.arguments.size()) +
                       " arguments, but the kernel is " + signature.str());
    std::map<std::string, std::string> values = matchNames();
    ArgumentSetting setting{options.seed << 16, subject.device.info.maxBufferBytes};
    std::vector<Argument> &arguments = subject.launch.arguments;
    arguments.resize(count);
    for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
      auto given = values.find(parameter.name);
      try {
        if (given != values.end()) {
          arguments[index] = parseArgument(signature, index, given->second, setting);
        } else if (index < stored.arguments.size()) {
          checkArgument(parameter, stored.arguments[index]);
          arguments[index] = std::move(stored.arguments[index]);
        } else {
          if (!meant.contains(parameter.name))
            mistakes.push_back("--arg " + parameter.name + " is missing");
          guess(parameter);
        }
      } catch (const LaunchError &error) {
        mistakes.push_back(given != values.end()
                               ? "--arg " + parameter.name + "=" + given->second + ": " +
                                     error.what()
                               : options.launchFile + ": the argument for '" +
                                     parameter.declaration + "': " + error.what());
        guess(parameter);
      }
    }
    for (auto [argument, parameter] : llvm::zip(arguments, signature.parameters))
      if (argument.kind == Argument::Kind::Alias && !arguments[argument.target].ownsMemory() &&
          !dropped.contains(signature.parameters[argument.target].name)) {
        mistakes.push_back("--arg " + parameter.name + ": '" +
                           signature.parameters[argument.target].name +
                           "' has no memory of its own to share");
        guess(parameter);
      }
  }

  std::vector<std::string> correct(std::string_view command,
                                   std::span<const std::string> commandLine) const {
    auto isDropped = [&](StringRef option, StringRef value) {
      return (option == "--arg" && dropped.contains(value.split('=').first.str())) ||
             (option == "--global-size" && replacesGlobalSize);
    };
    std::vector<std::string> words{"clfold", std::string(command)};
    size_t at = 0;
    for (; at < commandLine.size() && commandLine[at] != "--"; ++at) {
      StringRef word = commandLine[at];
      if (at + 1 < commandLine.size() && isDropped(word, commandLine[at + 1]))
        ++at;
      else if (auto [option, value] = word.split('='); !isDropped(option, value))
        words.push_back(commandLine[at]);
    }
    llvm::append_range(words, additions);
    llvm::append_range(words, commandLine.subspan(at));
    return words;
  }

  const LaunchOptions &options;
  Subject &subject;
  const Signature &signature;
  KernelLaunch stored;
  std::vector<std::string> mistakes;
  std::map<std::string, std::string> meant;
  std::set<std::string> dropped;      ///< The names whose --arg the corrected command lacks.
  std::vector<std::string> additions; ///< And the words that it adds.
  bool replacesGlobalSize = false;
};

} // namespace

void bindLaunch(const LaunchOptions &options, Subject &subject, KernelLaunch stored,
                const TypedCommand *typed) {
  Binder(options, subject, std::move(stored)).bind(typed);
}

} // namespace clfold
