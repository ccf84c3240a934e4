#include "Sites.h"

#include "clfold/Geometry/Size.h"
#include "clfold/Layer/Ledger.h"
#include "clfold/Support/Files.h"
#include "clfold/Support/JsonValue.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>
#include <map>

namespace clfold {
namespace {

namespace fs = std::filesystem;

/// Without the data, which are large.
uint64_t itemsOf(const fs::path &launchFile) {
  uint64_t items = 1;
  for (const JsonValue &extent :
       JsonValue::parse(readBytes(launchFile), launchFile).at("global_size").elements())
    items *= extent.unsignedInteger();
  return items;
}

std::vector<CapturedLaunch> readCaptures(const fs::path &folder, const ledger::Counts &counts) {
  std::map<uint64_t, std::map<uint64_t, fs::path>> byItems; // And then by the launch's number.
  for (const fs::path &path : fs::directory_iterator(folder))
    if (std::string name = path.filename(); name.starts_with(ledger::capturePrefix))
      if (std::optional<uint64_t> number =
              parseCount(name.substr(std::strlen(ledger::capturePrefix)), UINT64_MAX))
        byItems[itemsOf(path / "launch.json")][*number] = path / "launch.json";
  std::multimap<double, CapturedLaunch, std::greater<>> bySeconds;
  for (const auto &[items, files] : byItems) {
    const auto *shape = llvm::find_if(
        counts.shapes, [wanted = items](const auto &each) { return each.items == wanted; });
    bool isCounted = shape != counts.shapes.end();
    double launches = isCounted ? shape->tally.launches.load() : 1;
    for (const fs::path &file : llvm::make_second_range(files))
      bySeconds.emplace(isCounted ? shape->tally.seconds() : 0,
                        CapturedLaunch{file, launches / files.size()});
  }
  auto captures = llvm::make_second_range(bySeconds);
  return {captures.begin(), captures.end()};
}

std::optional<TimedSite> readSite(const fs::path &folder) {
  if (!exists(folder / ledger::siteFile) || !exists(folder / ledger::countsFile))
    return std::nullopt;
  Bytes bytes = readBytes(folder / ledger::countsFile);
  ledger::Counts counts;
  std::memcpy(static_cast<void *>(&counts), bytes.data(), std::min(bytes.size(), sizeof counts));
  if (!counts.all.launches)
    return std::nullopt;
  Record facts = Record::decode(readBytes(folder / ledger::siteFile)).value_or(Record());
  auto part = [&](const char *name) { return Record::decode(facts.text(name)).value_or(Record()); };
  TimedSite site{facts,
                 part("source"),
                 part("device"),
                 part("question"),
                 part("survey"),
                 counts.all.seconds(),
                 readCaptures(folder, counts),
                 facts.text("obstacle")};
  if (site.obstacle.empty() && site.captures.empty())
    site.obstacle =
        "no launch was captured" + (exists(folder / ledger::noCaptureFile)
                                        ? ": " + readBytes(folder / ledger::noCaptureFile)
                                        : "");
  return site;
}

} // namespace

std::string TimedSite::title() const {
  std::optional<Size> logical = parseSize(question.text("logical"));
  return kernel() + (logical ? " in groups of " + logical->str() : " without a local size");
}

std::vector<TimedSite> readLedger(const fs::path &folder) {
  std::vector<TimedSite> sites;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder))
    if (std::optional<TimedSite> site = entry.is_directory() ? readSite(entry) : std::nullopt)
      sites.push_back(std::move(*site));
  std::ranges::sort(sites, std::greater(), &TimedSite::seconds);
  return sites;
}

} // namespace clfold
