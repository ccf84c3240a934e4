#include "clfold/LayerService/CompleteFolds.h"

#include "Units.h"
#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Frontend/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

bool asksForSubstitute(const FoldsEntry &entry) {
  return !entry.question.text("wants substitute").empty();
}

/// Empty for what only serves other answers, such as a survey.
std::string describe(const FoldsEntry &entry) {
  const Record &question = entry.question;
  std::string refusal = entry.answer.text("refusal");
  if (!refusal.empty() && entry.asksForFold()) {
    std::optional<Size> logical = parseSize(question.text("logical"));
    std::string size = logical ? " in groups of " + logical->str() : "";
    return "refused " + question.text("kernel") + size + ": " + refusal;
  }
  if (entry.isTuning() && !entry.answer.text("plan").empty())
    return "tuned " + entry.answer.text("summary");
  if (entry.asksForFold())
    return "folded " + entry.answer.text("summary");
  if (!asksForSubstitute(entry) || !entry.answer.text("is needless").empty())
    return "";
  return refusal.empty() ? "a substitute for its build" : "refused a substitute: " + refusal;
}

/// A fold for any size is only tried first: the size's own is asked for if that is refused.
bool leavesFailure(const FoldsEntry &entry) {
  return entry.isOpen() && !describe(entry).empty() && !entry.question.number("any up to");
}

std::string list(const FoldsFile &file) {
  constexpr size_t idDigits = 8;
  std::string text;
  for (const auto &[id, program] : file) {
    std::map<std::string, std::set<std::string>> byDevice;
    for (const FoldsEntry &entry : program.entries)
      if (std::string line = describe(entry); !line.empty() && !entry.isMissing())
        byDevice[deviceOf(entry.device).device.name].insert(line);
    for (const auto &[device, lines] : byDevice)
      text += "program " + id.substr(0, idDigits) + ", for " + device + "\n  " +
              llvm::join(lines, "\n  ") + "\n";
  }
  // Names come from another machine.
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  return text;
}

} // namespace

bool completeFolds(const std::string &path, const std::string &flags, const FlagReader &readFlags) {
  const std::string absolute = std::filesystem::absolute(path);
  const FoldsFile before = parseFoldsFile(readInput(path), path);
  FoldsFile after = before;
  size_t added = 0;
  size_t failures = 0;
  for (const auto &[id, program] : before)
    for (FoldsEntry entry : program.entries) {
      if (!entry.isOpen())
        continue;
      if (entry.asksForFold() && !flags.empty())
        entry.flags = flags;
      entry.answer = answerLayer(requestFor(program.source, entry), readFlags);
      if (!entry.answer.text("is transient").empty())
        throw LaunchError(entry.answer.text("refusal"));
      added += !entry.isOpen() && !describe(entry).empty();
      failures += leavesFailure(entry);
      // One at a time, so that an interruption loses little.
      after = updateFoldsFile(
          absolute, [&](FoldsFile &file) { return addEntry(file, program.source, entry); });
    }
  replaceOutput("-", list(after) + std::to_string(added) + " added, " + std::to_string(failures) +
                         " refused\n");
  return !failures;
}

} // namespace clfold
