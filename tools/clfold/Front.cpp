// The program `clfold`. Loading Clang takes as long as a short OpenCL program runs, so this serves
// a plain `clfold run` itself, and becomes the program with all the commands for anything else. A
// library in its place would get the Clang of whatever is preloaded, such as Oclgrind's.
#include "clfold/Layer/Environment.h"
#include "clfold/Run/RunProgram.h"
#include "clfold/Usage/PlainReader.h"
#include "clfold/Usage/SettingsPath.h"

#include <csignal>
#include <iostream>

#include <unistd.h>

using namespace clfold;

namespace {

/// Returns if the words hold more than the layer's own options, or a mistake.
void runIfPlain(std::span<const std::string> words) try {
  constexpr CommandSet command = 1;
  RunOptions given;
  OptionTable table{layerOptions(given, command)};
  std::vector<const Option *> options = optionsOf(table, command);
  while (!words.empty() && words.front() != "--") {
    if (!words.front().starts_with("--"))
      return;
    OptionValue value = readPlainOption(options, words);
    findOption(options, value.name)->apply(value);
    words = words.subspan(value.words.size());
  }
  std::error_code gone;
  if (words.empty() || !findSettingsAbove(std::filesystem::current_path(gone) / "-").empty())
    return;
  given.variables[environment::program] = ownProgram().string();
  endAs(runUnderLayer(given, {words.begin() + 1, words.end()}));
} catch (const UsageError &) {
  return;
}

} // namespace

int main(int count, char **arguments) try {
  // A write past a size limit must fail, not kill us with a temporary file left behind.
  std::signal(SIGXFSZ, SIG_IGN);
  if (count > 1 && std::string_view(arguments[1]) == "run")
    runIfPlain(std::vector<std::string>(arguments + 2, arguments + count));
  std::filesystem::path path = ownProgram().parent_path().parent_path() / "lib" / "clfold-commands";
  execv(path.c_str(), arguments);
  int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot start '" + path.string() + "'");
} catch (const std::exception &error) {
  std::cerr << "clfold: error: " << error.what() << "\n";
  return 1;
}
