#include "Commands.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Settings/SettingsFile.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>
#include <iostream>

using namespace clfold;

namespace {

using Subcommands = std::map<std::string, decltype(&runFold)>;

const Subcommands &subcommands() {
  static const Subcommands all{{"devices", runDevices},
                               {"report", runReport},
                               {"run", runProgram},
                               {"tune", runTune},
                               {"verify", runVerify}};
  return all;
}

/// Prints what the last of the words typed after `clfold` could become. Files are the shell's job.
ExitStatus complete(std::vector<std::string> typed) {
  std::vector<std::string> words;
  if (typed.size() == 1)
    llvm::append_range(words, llvm::make_first_range(subcommands()));
  auto named = typed.size() > 1 ? subcommands().find(typed.front()) : subcommands().end();
  bool isNamed = named != subcommands().end();
  typed.erase(typed.begin(), typed.begin() + isNamed);
  typed.insert(typed.begin(), "--complete");
  try {
    (isNamed ? named->second : runFold)(typed);
  } catch (const Completions &found) {
    llvm::append_range(words, found.words);
  }
  for (const std::string &word : words)
    if (word.starts_with(typed.back()))
      std::cout << word << "\n";
  return ExitStatus::Done;
}

ExitStatus run(std::span<const std::string> arguments) {
  if (arguments.size() > 1 && arguments.front() == "--complete")
    return complete({arguments.begin() + 1, arguments.end()});
  auto named = arguments.empty() ? subcommands().end() : subcommands().find(arguments.front());
  bool isNamed = named != subcommands().end();
  try {
    if (!arguments.empty() && arguments.front() == "answer-layer")
      return runLayerService(arguments.subspan(1));
    return isNamed ? named->second(arguments.subspan(1)) : runFold(arguments);
  } catch (const LocatedUsageError &mistake) {
    report({mistake.reason});
  } catch (const UsageError &mistake) {
    report({{Diagnostic::Severity::Error, mistake.what()}});
    std::cerr << "Try 'clfold " << (isNamed ? named->first + " " : "") << "--help'.\n";
  }
  return ExitStatus::WrongUsage;
}

} // namespace

int main(int count, char **arguments) {
  // A write past a size limit must fail, not kill us with a temporary file left behind.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(run(std::vector<std::string>(arguments + 1, arguments + count)));
  } catch (const Refusal &refusal) {
    report(refusal.reasons);
  } catch (const std::exception &error) {
    std::cerr << "clfold: error: " << error.what() << "\n";
  }
  return static_cast<int>(ExitStatus::Refused);
}
