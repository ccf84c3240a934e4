// Where an answer comes from: the file of folds, else clfold. What neither gives is recorded.
#include "Compiler.h"
#include "Folds.h"
#include "Headers.h"
#include "Settings.h"
#include "StoredFolds.h"

namespace clfold::layer {
namespace {

Record refusalFor(std::string reason) { return Record().add("refusal", std::move(reason)); }

Record askAndStore(const StoredProgram &stored, FoldsEntry entry, uint64_t builtAt) {
  entry.answer = askClfold(requestFor(stored.source(), entry), builtAt);
  if (entry.answer.text("is transient").empty() && entry.answer.text("is outdated").empty())
    stored.add(entry);
  return std::move(entry.answer);
}

} // namespace

StoredProgram Original::stored() const { return {*recipe, device}; }

Record Original::completed(Record question) const {
  question.add("shrunk to", recipe->shrunkTo);
  if (settings().subGroupSize)
    question.add("sub-group size", std::to_string(settings().subGroupSize));
  if (settings().isLockstep)
    question.add("lockstep", "yes");
  for (const std::string &macro : known.macros.value_or(std::vector<std::string>()))
    question.add("macro", macro);
  return question;
}

std::string Original::findOutdatedHeader() const {
  std::string header = findReplacedHeader(recipe->headers);
  return header.empty() ? "" : "'" + header + "' has changed since the program was built";
}

std::optional<Record> Original::askForProfile(const Record &request) const {
  if (settings().profile.empty() || !findOutdatedHeader().empty())
    return std::nullopt;
  StoredProgram program = stored();
  FoldsEntry entry = program.entryFor(completed(request).without("macro"));
  entry.device = Record().add("profile", settings().profile);
  Record answer = askAndStore(program, std::move(entry), recipe->builtAt);
  return program.isSafe(answer) ? std::optional(std::move(answer)) : std::nullopt;
}

Record Original::ask(const Record &request) {
  if (std::string reason = findOutdatedHeader(); !reason.empty())
    return refusalFor(reason);
  StoredProgram program = stored();
  FoldsEntry entry = program.entryFor(completed(request));
  if (!entry.asksForFold())
    askForProfile(request);
  // A capture needs the survey's text, which the file leaves out.
  bool prefersClfold = !settings().profile.empty() || !settings().captureFolder.empty() ||
                       !settings().ledgerFolder.empty();
  bool canAsk = settings().foldsFile.empty() || hasClfold();
  if (std::optional<Record> answer =
          prefersClfold && canAsk ? std::nullopt : program.findAnswer(entry.question))
    return *answer;
  if (canAsk)
    return askAndStore(program, std::move(entry), recipe->builtAt);
  if (std::string reason = program.findRefusal(entry.question); !reason.empty())
    return refusalFor(reason);

  // With the device's macros in the record, one trip to the workstation is enough.
  if (!request.fields().empty() && learnMacros({}))
    return ask(request);
  std::string reason = "'" + settings().foldsFile + "' has no fold for it";
  if (program.add(std::move(entry)))
    reason += "; that is recorded there, and 'clfold folds' on a workstation adds it";
  return refusalFor(reason).add("is transient", "yes");
}

} // namespace clfold::layer
