// The program `clfold`. Loading Clang takes as long as a short OpenCL program runs, so this serves
// a plain `clfold run` itself, and loads the library with all the commands for anything else.
#include "Main.h"
#include "clfold/Layer/Environment.h"
#include "clfold/Run/RunProgram.h"
#include "clfold/Usage/PlainReader.h"
#include "clfold/Usage/SettingsPath.h"

#include <csignal>
#include <iostream>

#include <dlfcn.h>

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
  std::filesystem::path path =
      ownProgram().parent_path().parent_path() / "lib" / "libclfold-commands.so";
  void *library = dlopen(path.c_str(), RTLD_LAZY);
  void *entry = library ? dlsym(library, "runClfoldCommand") : nullptr;
  if (!entry)
    throw std::runtime_error(dlerror());
  return reinterpret_cast<decltype(&runClfoldCommand)>(entry)(count, arguments);
} catch (const std::exception &error) {
  std::cerr << "clfold: error: " << error.what() << "\n";
  return 1;
}
