#include "clfold/Settings/Settings.h"

#include "clfold/Frontend/Files.h"
#include "clfold/Settings/SettingsFile.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

/// `run` and `folds` find their kernels elsewhere, and take only the shape of folds from the file.
bool readsSource(const OptionReader &reader) { return reader.knows("--kernel"); }

std::string sourceOf(const CommandLine &given) {
  std::string source = given.operands.empty() ? "-" : given.operands.front();
  const OptionValue *assumed = given.find("--assume-filename");
  return source == "-" && assumed ? assumed->nonEmpty() : source;
}

/// Empty if there is none.
std::string chooseFile(const CommandLine &given, const std::string &source) {
  const OptionValue *named = given.find("--config");
  if (named && given.find("--no-config"))
    throw UsageError("--config and --no-config contradict each other");
  if (named)
    return named->nonEmpty();
  // A launch file says all that there is to say of its kernel.
  if (given.find("--no-config") || given.find("--launch") || source.empty())
    return "";
  return findSettingsFile(source);
}

/// For most options the last one wins. These would add up, or clash.
bool isReplaced(const StoredOption &stored, const CommandLine &given) {
  const std::string &name = stored.words.front();
  if (name == "--profile")
    return given.find("--device") || given.find("--worker");
  if (llvm::any_of(given.options, [&](const OptionValue &option) {
        return replacesOption(option.words, stored.words);
      }))
    return true;
  return name == "--kernel" && given.find(name);
}

void dropWhatDoesNotApply(std::vector<StoredOption> &stored, const CommandLine &given,
                          const OptionReader &reader) {
  auto namesKernel = [](const StoredOption &option) { return option.words.front() == "--kernel"; };
  bool launchesOneKernel = reader.knows("--launch") && !given.find("--guess");
  if (launchesOneKernel && llvm::count_if(stored, namesKernel) > 1)
    std::erase_if(stored, namesKernel);
  std::erase_if(stored, [&](const StoredOption &option) {
    std::string name = option.words[0].substr(0, option.words[0].find('='));
    // A launch has arguments of its own.
    return isReplaced(option, given) || (!readsSource(reader) && !reader.hasKey(name)) ||
           (name == "--arg" && reader.knows("--launch")) ||
           (name.starts_with("--") && !reader.knows(name));
  });
}

/// A file that nobody named does not keep a program from running.
StoredSettings readOrPassOver(const std::string &path, const OptionTable &table) {
  try {
    return parseSettings(readInput(path), path, "-", table);
  } catch (LocatedUsageError &mistake) {
    mistake.reason.severity = Diagnostic::Severity::Warning;
    mistake.reason.message += "; the file is not used";
    report({mistake.reason});
    return {};
  }
}

} // namespace

UsedSettings applyWithSettings(const CommandLine &given, const OptionReader &reader,
                               const OptionTable &table) {
  UsedSettings used;
  std::vector<StoredOption> stored;
  if (reader.knows("--config")) {
    std::string source = readsSource(reader) ? sourceOf(given) : "-";
    used.path = chooseFile(given, source);
    StoredSettings read;
    if (!used.path.empty())
      read =
          readsSource(reader) || given.find("--config")
              ? parseSettings(readInput(used.path), used.path, source.empty() ? "-" : source, table)
              : readOrPassOver(used.path, table);
    stored = std::move(read.options);
    for (SavedWinner &winner : read.winners)
      if (!source.empty() && source != "-" && winner.file == nameInSettings(used.path, source))
        used.winners.push_back(std::move(winner));
  }
  dropWhatDoesNotApply(stored, given, reader);

  auto applyStored = [&](bool folders) {
    for (StoredOption &option : stored) {
      if ((option.words.front() == "-I") != folders)
        continue;
      try {
        reader.apply(reader.readOption(option.words));
      } catch (const UsageError &mistake) {
        option.place.message = mistake.what();
        throw LocatedUsageError(option.place);
      }
      llvm::append_range(used.words, option.words);
    }
  };
  applyStored(/*folders=*/false);
  for (const OptionValue &option : given.options)
    reader.apply(option);
  // Of two -I, the first wins.
  applyStored(/*folders=*/true);
  return used;
}

} // namespace clfold
