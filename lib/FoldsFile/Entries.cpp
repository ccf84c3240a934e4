// Which entries are the same, and which outdate others.
#include "RecordJson.h"
#include "clfold/FoldsFile/FoldsFile.h"

#include <algorithm>

namespace clfold {
namespace {

bool restOnSameFiles(const FoldsEntry &one, const FoldsEntry &other) {
  return jsonOf(one.answer.only("rests on")) == jsonOf(other.answer.only("rests on"));
}

bool knowsMacros(const FoldsEntry &entry) { return !entry.question.all("macro").empty(); }

/// Versions of a header each keep their own answer, and so do drivers that differ only in macros.
bool outdates(const FoldsEntry &later, const FoldsEntry &earlier) {
  bool hasOtherMacros =
      knowsMacros(later) && knowsMacros(earlier) && !sayTheSame(later.question, earlier.question);
  return later.asksAs(earlier) && !hasOtherMacros &&
         (earlier.isOpen() || (!later.isOpen() && restOnSameFiles(later, earlier)));
}

bool addsNothingTo(const FoldsEntry &later, const FoldsEntry &earlier) {
  if (!later.asksAs(earlier))
    return false;
  if (knowsMacros(later) != knowsMacros(earlier))
    return knowsMacros(earlier) && !later.isMissing() && restOnSameFiles(later, earlier);
  return later.flags == earlier.flags && sayTheSame(later.question, earlier.question) &&
         sayTheSame(later.surroundings, earlier.surroundings) &&
         (later.isMissing() || sayTheSame(later.answer, earlier.answer));
}

} // namespace

bool FoldsEntry::asksAs(const FoldsEntry &other) const {
  return sayTheSame(question.without("macro"), other.question.without("macro")) &&
         sayTheSame(device, other.device);
}

bool sayTheSame(const Record &one, const Record &other) { return jsonOf(one) == jsonOf(other); }

Record requestFor(const Record &source, const FoldsEntry &entry) {
  Record request = entry.question;
  request.append(source).append(entry.device).append(entry.surroundings);
  return request.add("fold flags", entry.flags);
}

bool addEntry(FoldsFile &file, const Record &source, FoldsEntry entry) {
  // These hold on one machine alone, or repeat the source.
  entry.answer = entry.answer.without("dependency").without("fingerprint");
  if (!entry.asksForFold() && !entry.isTuning() && entry.question.text("wants substitute").empty())
    entry.answer = entry.answer.without("text");
  if (!entry.isOpen())
    entry.surroundings = {};
  FoldsProgram &program = file.try_emplace(programIdOf(source), source).first->second;
  if (std::ranges::any_of(program.entries,
                          [&](const FoldsEntry &old) { return addsNothingTo(entry, old); }))
    return false;
  std::erase_if(program.entries, [&](const FoldsEntry &old) { return outdates(entry, old); });
  program.entries.push_back(std::move(entry));
  return true;
}

} // namespace clfold
