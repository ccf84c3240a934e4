#include "Standing.h"

#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Geometry/LaunchPlanJson.h"
#include "clfold/Support/Json.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

constexpr double nanosecond = 1e-9;
constexpr double permille = 1e-3;

constexpr std::pair<PopcountForm, const char *> countForms[] = {
    {PopcountForm::Builtin, "builtin"},
    {PopcountForm::Masks, "masks"},
    {PopcountForm::AsWritten, "as written"}};

std::string inUnits(double value, double unit) {
  return std::to_string(std::llround(value / unit));
}

Record recordOf(const Variant &variant) {
  Record record;
  record.add("logical", variant.logical.str(","))
      .add("physical", variant.physical.str(","))
      .add("is blocked", variant.layout == Layout::Blocked ? "yes" : "")
      .add("unroll", variant.unroll ? std::to_string(*variant.unroll) : "")
      .add("jam", !variant.jam   ? ""
                  : *variant.jam ? "yes"
                                 : "no")
      .add("is plain", variant.optimises ? "" : "yes");
  for (auto [form, name] : countForms)
    if (form == variant.popcount)
      record.add("popcount", name);
  return record;
}

Variant variantOf(const Record &record) {
  Variant variant{parseSize(record.text("logical")).value_or(Size()),
                  parseSize(record.text("physical")).value_or(Size()),
                  record.text("is blocked").empty() ? Layout::Strided : Layout::Blocked,
                  parseCount(record.text("unroll"), UINT64_MAX)};
  if (!record.text("jam").empty())
    variant.jam = record.text("jam") == "yes";
  variant.optimises = record.text("is plain").empty();
  for (auto [form, name] : countForms)
    if (name == record.text("popcount"))
      variant.popcount = form;
  return variant;
}

Record decode(const std::string &bytes) { return Record::decode(bytes).value_or(Record()); }

Standing standingIn(const FoldsFile &file, const TimedSite &site) {
  Standing standing;
  auto program = file.find(programIdOf(site.source));
  if (program == file.end())
    return standing;
  for (const FoldsEntry &entry : program->second.entries) {
    const Record &answer = entry.answer;
    if (!entry.asksAs({site.question, "", site.device}) ||
        !sayTheSame(answer.only("rests on"), site.survey.only("rests on")))
      continue;
    standing.secondsSearched = permille * answer.number("milliseconds");
    standing.timedItems = answer.number("timed items");
    for (const std::string &encoded : answer.all("tried")) {
      Record tried = decode(encoded);
      uint64_t time = tried.number("nanoseconds");
      standing.tried[variantOf(tried)] = time ? std::optional(nanosecond * time) : std::nullopt;
    }
    if (!answer.text("text").empty())
      standing.winner = {variantOf(decode(answer.text("winner"))), answer.text("text"),
                         answer.text("absent faults"),
                         permille * std::max<uint64_t>(answer.number("gain permille"), 1),
                         answer.text("doubt")};
  }
  return standing;
}

} // namespace

Standing loadStanding(const std::string &foldsFile, const TimedSite &site) {
  return standingIn(readFoldsFile(foldsFile), site);
}

void saveStanding(const std::string &foldsFile, const TimedSite &site, const Standing &standing) {
  Record answer = site.survey.only("rests on");
  answer.add("milliseconds", inUnits(standing.secondsSearched, permille))
      .add("timed items", std::to_string(standing.timedItems));
  for (const auto &[variant, seconds] : standing.tried)
    answer.add("tried", recordOf(variant)
                            .add("nanoseconds", seconds ? inUnits(*seconds, nanosecond) : "")
                            .encode());
  if (const std::optional<ProgramWinner> &winner = standing.winner) {
    const Variant &variant = winner->variant;
    answer.add("winner", recordOf(variant).encode())
        .add("gain permille", inUnits(winner->gain, permille))
        .add("doubt", winner->doubt)
        .add("text", winner->text)
        .add("options", site.survey.text("options"))
        .add("parameters", site.survey.text("parameters"))
        .add("absent faults", winner->absentFaults)
        .add("plan", formatJson(writeLaunchPlan({variant.logical, variant.physical})))
        .add("summary", site.kernel() + " from " + variant.logical.str() + " to " +
                            variant.describe(variant.logical));
  }
  updateFoldsFile(foldsFile, [&](FoldsFile &file) {
    return addEntry(file, site.source, {site.question, "", site.device, answer});
  });
}

} // namespace clfold
