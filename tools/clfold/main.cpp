#include "CommandLine.h"
#include "Files.h"

#include <csignal>
#include <iostream>

using namespace clfold;

namespace {

enum ExitStatus { Done = 0, Refused = 1, WrongUsage = 2 };

void report(const Diagnostics &diagnostics) {
  for (const Diagnostic &diagnostic : diagnostics)
    std::cerr << diagnostic.str();
}

ExitStatus runFold(const CommandLine &command) {
  SourceInput input{command.input == "-" ? "<stdin>" : command.input, readInput(command.input)};
  FoldResult result = fold(input, command.options);
  std::cerr << result.trace;
  report(result.diagnostics);
  if (!result.output)
    return Refused;
  replaceOutput(command.output, *result.output);
  return Done;
}

ExitStatus run(const std::vector<std::string> &arguments) {
  CommandLine command;
  try {
    command = parseCommandLine(arguments);
  } catch (const std::invalid_argument &mistake) {
    report({{Diagnostic::Severity::Error, mistake.what()}});
    std::cerr << "Try 'clfold --help'.\n";
    return WrongUsage;
  }
  if (command.action == CommandLine::Action::Fold)
    return runFold(command);
  replaceOutput("-", command.action == CommandLine::Action::ShowHelp ? helpText
                                                                     : "clfold " CLFOLD_VERSION
                                                                       "\n");
  return Done;
}

} // namespace

int main(int count, char **arguments) {
  // A write past a size limit must fail, not kill us with a temporary file left behind.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run({arguments + 1, arguments + count});
  } catch (const Refusal &refusal) {
    report(refusal.reasons);
  } catch (const std::exception &error) {
    std::cerr << "clfold: error: " << error.what() << "\n";
  }
  return Refused;
}
