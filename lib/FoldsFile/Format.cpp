// The file's text. Checksums are of the content, so that a formatter or other line ends do no harm.
#include "RecordJson.h"
#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Support/Checksum.h"

namespace clfold {
namespace {

constexpr const char *formatName = "clfold folds";
constexpr const char *notice = "This file holds the source of OpenCL kernels, which programs run "
                               "in place of their own. Trust it and guard it as you do code.";

Json writeEntry(const FoldsEntry &entry, const std::string &programId) {
  Json object = {{"question", jsonOf(entry.question)}, {"device", jsonOf(entry.device)}};
  if (!entry.flags.empty())
    object["flags"] = entry.flags;
  if (!entry.isMissing())
    object["answer"] = jsonOf(entry.answer);
  if (entry.isOpen())
    object["surroundings"] = jsonOf(entry.surroundings);
  std::string checksum = checksumOf(programId + object.dump());
  object["checksum"] = checksum;
  return object;
}

FoldsEntry readEntry(const JsonValue &object, const std::string &programId) {
  object.allowKeys({"question", "flags", "device", "answer", "surroundings", "checksum"});
  Json content = object.json();
  content.erase("checksum");
  if (object.at("checksum").string() != checksumOf(programId + content.dump()))
    object.fail("this entry is damaged: it does not match its checksum");
  auto read = [&](const char *key) {
    return object.find(key) ? recordOf(object.at(key)) : Record();
  };
  return {read("question"), object.find("flags") ? object.at("flags").string() : "", read("device"),
          read("answer"), read("surroundings")};
}

} // namespace

std::string programIdOf(const Record &source) { return checksumOf(jsonOf(source).dump()); }

std::string formatFoldsFile(const FoldsFile &file) {
  OrderedJson programs = OrderedJson::array();
  for (const auto &[id, program] : file) {
    OrderedJson entries = OrderedJson::array();
    for (const FoldsEntry &entry : program.entries)
      entries.emplace_back(writeEntry(entry, id));
    programs.push_back(
        {{"id", id}, {"source", jsonOf(program.source)}, {"entries", std::move(entries)}});
  }
  return formatJson(OrderedJson{{"format", formatName},
                                {"version", foldsFileVersion},
                                {"notice", notice},
                                {"programs", std::move(programs)}});
}

FoldsFile parseFoldsFile(std::string_view text, const std::string &origin) {
  // As `touch` leaves it, or the first writer if it is killed.
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return {};
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw LaunchError(origin + ": it is saved as UTF-16, and must be UTF-8");
  JsonValue document = JsonValue::parse(text, origin);
  if (!document.isObject() || !document.find("format") ||
      document.at("format").json() != formatName)
    document.fail("this is not a file of folds");
  document.requireVersion(foldsFileVersion);
  document.allowKeys({"format", "version", "notice", "programs"});
  FoldsFile file;
  for (const JsonValue &object : document.at("programs").elements()) {
    object.allowKeys({"id", "source", "entries"});
    std::string id = object.at("id").string();
    if (id != checksumOf(object.at("source").json().dump()))
      object.fail("this program is damaged: its source does not match its id");
    FoldsProgram &program = file.try_emplace(id, recordOf(object.at("source"))).first->second;
    for (const JsonValue &entry : object.at("entries").elements())
      program.entries.push_back(readEntry(entry, id));
  }
  return file;
}

} // namespace clfold
