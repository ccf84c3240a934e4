#include "StoredFolds.h"

#include "Cache.h"
#include "Compiler.h"
#include "DeviceFacts.h"
#include "Headers.h"
#include "Settings.h"
#include "clfold/Support/Checksum.h"
#include "clfold/Target/Drivers.h"

#include <filesystem>
#include <utility>

#include <sys/stat.h>
#include <unistd.h>

namespace clfold::layer {
namespace {

/// The file as this process saw it last. Others may add to it, or replace it, at any time.
class FileInMemory {
public:
  std::shared_ptr<const FoldsFile> read() {
    std::scoped_lock lock(guard);
    struct stat status{};
    stat(settings().foldsFile.c_str(), &status);
    Stamp current{status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    if (std::exchange(stamp, current) == current)
      return content;
    try {
      content = std::make_shared<const FoldsFile>(readFoldsFile(settings().foldsFile));
      isUnreadable = false;
    } catch (const LaunchError &error) {
      tell(Event::Warning, error.what() + std::string("; the file is neither used nor changed"));
      isUnreadable = true;
    }
    return content;
  }

  bool add(const Record &source, const FoldsEntry &entry) {
    // A program may repeat a failing launch in every frame.
    std::string key = checksumOf(requestFor(source, entry).append(entry.answer).encode());
    read();
    std::scoped_lock lock(guard);
    if (auto earlier = added.find(key); earlier != added.end() || isUnreadable)
      return !isUnreadable && earlier->second;
    try {
      if (FoldsFile copy = *content; addEntry(copy, source, entry))
        updateFoldsFile(settings().foldsFile,
                        [&](FoldsFile &file) { return addEntry(file, source, entry); });
      return added[key] = true;
    } catch (const LaunchError &error) {
      tell(Event::Warning, error.what() + std::string("; nothing is added to the file of folds"));
      return added[key] = false;
    }
  }

private:
  using Stamp = std::tuple<ino_t, off_t, time_t, int64_t>;

  std::mutex guard;
  std::optional<Stamp> stamp;
  std::shared_ptr<const FoldsFile> content = std::make_shared<const FoldsFile>();
  bool isUnreadable = false;
  std::map<std::string, bool> added;
};

FileInMemory &fileInMemory() {
  static auto &file = *new FileInMemory;
  return file;
}

/// A path where clfold found nothing counts too: a header there would come first.
bool hasSameHeaders(const Record &answer, const Recipe &recipe) {
  return std::ranges::all_of(answer.all("rests on"), [&](const std::string &encoded) {
    Record file = Record::decode(encoded).value_or(Record());
    std::string path = pathRestedOn(encoded, recipe);
    if (file.text("checksum").empty())
      return access(path.c_str(), F_OK) != 0;
    std::optional<std::string> bytes = readFile(path);
    // To a board without a clock, every file is from the future.
    return bytes && checksumOf(*bytes) == file.text("checksum") &&
           (!hasChanged(path, recipe.builtAt) || hasChanged(path, now()));
  });
}

Record surroundingsOf(const Recipe &recipe) {
  Record surroundings;
  surroundings.add("folder", recipe.folder).add("is recorded", "yes");
  for (const std::string &encoded : recipe.units) {
    Record unit = Record::decode(encoded).value_or(Record());
    std::string text = unit.text("text");
    for (const std::string &header : unit.all("header"))
      text += "\n" + Record::decode(header).value_or(Record()).text("text");
    for (const auto &[path, header] : readHeaders(text, unit.text("options"), recipe.folder))
      surroundings.add("file", Record().add("path", path).add("text", header).encode());
  }
  return surroundings;
}

bool hasUsersSubGroups(const Record &question) {
  return question.number("sub-group size") == settings().subGroupSize &&
         question.text("lockstep").empty() != settings().isLockstep;
}

} // namespace

std::string pathRestedOn(const std::string &file, const Recipe &recipe) {
  return std::filesystem::path(recipe.folder) /
         Record::decode(file).value_or(Record()).text("path");
}

StoredProgram::StoredProgram(const Recipe &recipe, cl_device_id device) : recipe(recipe) {
  describeDevice(device, this->device);
  for (const std::string &unit : recipe.units)
    sourceOfProgram.add("unit", unit);
  sourceOfProgram.add("link options", recipe.linkOptions);
}

FoldsEntry StoredProgram::entryFor(Record question) const {
  FoldsEntry entry{std::move(question), "", device};
  entry.surroundings.add("folder", recipe.folder);
  if (entry.asksForFold())
    entry.flags = settings().foldFlags;
  return entry;
}

template <class Test> std::vector<FoldsEntry> StoredProgram::entriesWhere(Test test) const {
  std::vector<FoldsEntry> entries;
  if (settings().foldsFile.empty())
    return entries;
  std::shared_ptr<const FoldsFile> file = fileInMemory().read();
  auto program = file->find(programIdOf(sourceOfProgram));
  if (program == file->end())
    return entries;
  const std::vector<FoldsEntry> &all = program->second.entries;
  // This device's first, and the newest first.
  for (bool isOwn : {true, false})
    std::copy_if(all.rbegin(), all.rend(), std::back_inserter(entries),
                 [&](const FoldsEntry &entry) {
                   return test(entry) && sayTheSame(entry.device, device) == isOwn;
                 });
  return entries;
}

bool StoredProgram::isSafe(const Record &answer) const {
  DeviceInfo driver{.type = device.text("type"),
                    .platform = device.text("platform"),
                    .platformVersion = device.text("platform version")};
  std::optional<std::set<DriverFault>> absent = parseFaults(answer.text("absent faults"));
  return answer.text("absent faults").empty() ||
         (absent && std::ranges::includes(faultsAbsentFrom(driver), *absent));
}

bool StoredProgram::holds(const FoldsEntry &entry) const {
  // Where other flags can be obeyed, they are.
  bool hasFlags = !entry.asksForFold() || settings().foldFlags.empty() ||
                  entry.flags == settings().foldFlags || !hasClfold();
  // A later clfold may know of more faults than this layer does.
  bool isJudgedByMaker = !entry.answer.text("absent faults").empty() &&
                         !parseFaults(entry.answer.text("absent faults")) &&
                         sayTheSame(entry.device, device);
  return !entry.isOpen() && hasFlags && (isJudgedByMaker || isSafe(entry.answer)) &&
         hasSameHeaders(entry.answer, recipe);
}

std::optional<Record> StoredProgram::findAnswer(const Record &question) const {
  FoldsEntry asked = entryFor(question);
  std::vector<FoldsEntry> found = entriesWhere([&](const FoldsEntry &entry) {
    // Other devices' folds are chosen by what fits, and another driver may lack less.
    bool dependsOnDriver =
        asked.asksForFold() || asked.isTuning() ||
        (!question.text("wants substitute").empty() && !entry.answer.text("is needless").empty());
    bool isAnswer = sayTheSame(entry.question, question)
                        ? !dependsOnDriver || sayTheSame(entry.device, device)
                        : question.all("macro").empty() && entry.asksAs(asked);
    return isAnswer && holds(entry);
  });
  return found.empty() ? std::nullopt : std::optional(found.front().answer);
}

std::string StoredProgram::findRefusal(const Record &question) const {
  FoldsEntry asked = entryFor(question);
  std::vector<FoldsEntry> found = entriesWhere([&](const FoldsEntry &entry) {
    return entry.isOpen() && !entry.isMissing() && entry.asksAs(asked) &&
           (question.all("macro").empty() || sayTheSame(entry.question, question)) &&
           hasSameHeaders(entry.answer, recipe);
  });
  return found.empty() ? "" : found.front().answer.text("refusal");
}

std::vector<FoldsEntry> StoredProgram::findFolds(const std::string &kernel) const {
  return entriesWhere([&](const FoldsEntry &entry) {
    return entry.asksForFold() && entry.question.text("kernel") == kernel &&
           hasUsersSubGroups(entry.question) && holds(entry);
  });
}

bool StoredProgram::hasWinnerFor(const std::string &kernel) const {
  return !entriesWhere([&](const FoldsEntry &entry) {
            return entry.question.text("tuning of") == kernel && !entry.answer.text("plan").empty();
          }).empty();
}

bool StoredProgram::add(FoldsEntry entry) const {
  if (settings().foldsFile.empty())
    return false;
  if (entry.isOpen())
    entry.surroundings = surroundingsOf(recipe);
  return fileInMemory().add(sourceOfProgram, entry);
}

} // namespace clfold::layer
