#include "Commands.h"
#include "Files.h"

#include <csignal>
#include <iostream>

using namespace clfold;

namespace {

ExitStatus run(std::span<const std::string> arguments) {
  static const std::map<std::string, decltype(&runFold)> subcommands{
      {"devices", runDevices},           {"report", runReport}, {"run", runProgram},
      {"answer-layer", runLayerService}, {"tune", runTune},     {"verify", runVerify}};
  auto named = arguments.empty() ? subcommands.end() : subcommands.find(arguments.front());
  bool isNamed = named != subcommands.end();
  try {
    return isNamed ? named->second(arguments.subspan(1)) : runFold(arguments);
  } catch (const UsageError &mistake) {
    report({{Diagnostic::Severity::Error, mistake.what()}});
    std::cerr << "Try 'clfold " << (isNamed ? named->first + " " : "") << "--help'.\n";
    return ExitStatus::WrongUsage;
  }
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
