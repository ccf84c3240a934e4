#include "Commands.h"
#include "clfold/Frontend/Files.h"
#include "clfold/LayerService/ServeLayer.h"
#include "clfold/Settings/SettingsFile.h"
#include "clfold/Usage/Help.h"

#include <algorithm>
#include <iostream>

using namespace clfold;

namespace {

using Words = std::span<const std::string>;

enum ExitStatus { Done = 0, Refused = 1, WrongUsage = 2 };

/// Takes the subcommand's name from `words`, if they start with one.
const Subcommand &chooseCommand(Words &words) {
  for (const Subcommand &named : subcommands().subspan(1))
    if (!words.empty() && words.front() == named.word) {
      words = words.subspan(1);
      return named;
    }
  return subcommands().front();
}

/// Prints what the last of the words typed after `clfold` could become.
void complete(Words typed, const OptionTable &table) {
  std::vector<std::string> offers;
  const Subcommand &chosen = typed.size() > 1 ? chooseCommand(typed) : subcommands().front();
  if (typed.size() == 1 && chosen.word.empty())
    for (const Subcommand &named : subcommands().subspan(1))
      offers.emplace_back(named.word);
  std::ranges::copy(OptionReader(table, chosen.command).complete(typed), back_inserter(offers));
  for (const std::string &offer : offers)
    if (offer.starts_with(typed.back()))
      std::cout << offer << "\n";
}

/// Empty unless the user asks for help or the version.
std::string textAskedFor(const CommandLine &line, const OptionReader &reader,
                         const Command &command, const OptionTable &table) {
  if (line.find("-h") || line.find("--help"))
    return helpText(command, table);
  if (line.find("--help-man")) {
    std::vector<std::string_view> related;
    for (const Subcommand &other : subcommands())
      related.push_back(other.command.name);
    related.emplace_back("clfold-device");
    return manualPage(command, table, related);
  }
  if (!line.find("--version"))
    return "";
  // A build can thus ask whether this version takes an option and its value.
  for (const OptionValue &option : line.options)
    reader.apply(option);
  return "clfold " CLFOLD_VERSION "\n";
}

bool run(const Subcommand &chosen, Words words) {
  Invocation given;
  OptionTable table = optionTable(given);
  // The shells' completion scripts and the layer start clfold in these two ways.
  if (chosen.word.empty() && words.size() > 1 && words.front() == "--complete") {
    complete(words.subspan(1), table);
    return true;
  }
  if (chosen.word.empty() && !words.empty() && words.front() == "answer-layer") {
    serveLayer(readShapeFlags);
    return true;
  }

  OptionReader reader(table, chosen.command);
  CommandLine line = reader.read(words);
  if (std::string text = textAskedFor(line, reader, chosen.command, table); !text.empty()) {
    replaceOutput("-", text);
    return true;
  }
  given.settings = applyWithSettings(line, reader, table);
  given.winners = readWinners(given.settings.winners, line, chosen.command);
  given.warnings = line.warnings();
  // A plain fold may hide them, make them errors or write them as SARIF.
  if (chosen.command.id != ForFold)
    report(given.warnings);
  return chosen.run(given, {chosen.word, words, line.operands});
}

} // namespace

int main(int count, char **arguments) {
  const std::vector<std::string> all(arguments + 1, arguments + count);
  Words words = all;
  const Subcommand &chosen = chooseCommand(words);
  try {
    return run(chosen, words) ? Done : Refused;
  } catch (const LocatedUsageError &mistake) {
    report({mistake.reason});
    return WrongUsage;
  } catch (const UsageError &mistake) {
    report({{Diagnostic::Severity::Error, mistake.what()}});
    std::cerr << "Try '" << chosen.command.name << " --help'.\n";
    return WrongUsage;
  } catch (const Refusal &refusal) {
    report(refusal.reasons);
  } catch (const std::exception &error) {
    std::cerr << "clfold: error: " << error.what() << "\n";
  }
  return Refused;
}
