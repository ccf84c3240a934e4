// clfold-run: `clfold run` for a board that has no Clang.
#include "clfold/Run/RunProgram.h"
#include "clfold/Usage/Help.h"
#include "clfold/Usage/PlainReader.h"

#include <csignal>
#include <iostream>

using namespace clfold;

namespace {

constexpr Command program{
    .id = 1,
    .name = "clfold-run",
    .summary = "run an unmodified OpenCL program with folds that were made elsewhere",
    .description = "clfold-run starts an unmodified program, and repairs each launch that its "
                   "device is too small for.",
    .synopsis = "clfold-run --folds FILE [options] -- PROGRAM [ARGUMENTS]",
    .details =
        R"(It needs no Clang: the folds come from a file. A launch that the file lacks fails as it would
have, and is recorded there:

    clfold-run --folds app.folds -- ./app     on the board: records what is missing
    clfold folds app.folds                    on a workstation: adds those folds
    clfold-run --folds app.folds -- ./app     on the board: runs them

The file holds kernel source, so trust it as you trust code. Where clfold is installed beside
clfold-run, missing folds are made at once. docs/boards.md has more.)",
    .exitStatus = "the program's own, as are its signals; 127 means that it could not be started."};

enum class Wish { Run, Help, ManualPage, Version };

// clang-format off
OptionGroup otherOptions(Wish &to) {
  return {"Other", {
    {"-h", program.id, "print this text", sets(to, Wish::Help)},
    {"--help", program.id, "", sets(to, Wish::Help)},
    {"--help-man", program.id, "print it as a manual page", sets(to, Wish::ManualPage)},
    {"--version", program.id, "print the version", sets(to, Wish::Version)},
  }};
}
// clang-format on

/// Returns the words after the options.
std::vector<std::string> applyOptions(const OptionTable &table,
                                      std::span<const std::string> words) {
  std::vector<const Option *> options = optionsOf(table, program.id);
  while (!words.empty() && words.front().starts_with('-')) {
    if (words.front() == "--")
      return {words.begin() + 1, words.end()};
    OptionValue value = readPlainOption(options, words);
    findOption(options, value.name)->apply(value);
    words = words.subspan(value.words.size());
  }
  return {words.begin(), words.end()};
}

bool run(const std::vector<std::string> &words) {
  RunOptions options;
  Wish wish = Wish::Run;
  OptionTable table{layerOptions(options, program.id), otherOptions(wish)};
  std::vector<std::string> command = applyOptions(table, words);
  constexpr std::string_view related[] = {"clfold", "clfold folds", "clfold-device"};
  switch (wish) {
  case Wish::Run: endAs(runUnderLayer(options, command));
  case Wish::Help: std::cout << helpText(program, table); break;
  case Wish::ManualPage: std::cout << manualPage(program, table, related); break;
  case Wish::Version: std::cout << "clfold-run " CLFOLD_VERSION "\n"; break;
  }
  return static_cast<bool>(std::cout.flush());
}

} // namespace

int main(int count, char **arguments) {
  // Our summary must not change how we end, even past a size limit.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run({arguments + 1, arguments + count}) ? 0 : 1;
  } catch (const UsageError &error) {
    std::cerr << "clfold-run: error: " << error.what() << "\nTry 'clfold-run --help'.\n";
    return 2;
  } catch (const std::exception &error) {
    std::cerr << "clfold-run: error: " << error.what() << '\n';
  }
  return 1;
}
