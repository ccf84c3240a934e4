#include "Settings.h"

#include "SettingsFile.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

/// For most options the last one wins. These would add up, or clash.
bool isReplaced(const StoredOption &setting, const CommandLine &given) {
  const std::string &name = setting.words.front();
  if (name == "--profile")
    return given.find("--device") || given.find("--worker");
  if (name == "--local-size")
    return llvm::any_of(given.options, [&](const OptionValue &option) {
      return option.name == name && option.text.find('=') == std::string::npos;
    });
  return name == "--kernel" && given.find(name);
}

} // namespace

void Settings::addTo(Options &options) {
  options.addValue("--config", [](const OptionValue &) {});
  options.addFlag("--no-config", [] {});
  options.beforeApplying([&](const CommandLine &given) { apply(options, given); });
}

void Settings::apply(const Options &options, const CommandLine &given) {
  std::string source = given.others.empty() ? "-" : given.others.front();
  const OptionValue *assumed = given.find("--assume-filename");
  if (source == "-" && assumed)
    source = assumed->nonEmpty();
  const OptionValue *named = given.find("--config");
  if (named && given.find("--no-config"))
    throw UsageError("--config and --no-config contradict each other");
  // A launch file says all that there is to say of its kernel.
  if (named)
    path = named->nonEmpty();
  else if (!given.find("--no-config") && !given.find("--launch") && !source.empty())
    path = findSettingsFile(source);
  if (path.empty())
    return;
  for (StoredOption &setting : readSettingsFile(path, source.empty() ? "-" : source)) {
    if (isReplaced(setting, given))
      continue;
    try {
      options.apply(setting.words);
    } catch (const UsageError &mistake) {
      setting.place.message = mistake.what();
      throw LocatedUsageError(setting.place);
    }
    llvm::append_range(words, setting.words);
  }
}

} // namespace clfold
