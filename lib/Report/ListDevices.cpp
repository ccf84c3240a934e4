#include "clfold/Report/ListDevices.h"

#include "clfold/Frontend/Files.h"
#include "clfold/Survey/Survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

constexpr const char *advice =
    "no OpenCL device was found. Install the driver for your GPU (on Debian: mesa-opencl-icd, "
    "intel-opencl-icd or nvidia-opencl-icd), or pocl-opencl-icd to use the CPU. Without a device, "
    "'clfold devices --profiles' lists built-in profiles for --profile";

using Row = std::vector<std::string>;

std::string table(const std::vector<Row> &rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row &row : rows)
    for (auto [width, cell] : llvm::zip(widths, row))
      width = std::max(width, cell.size());
  std::string text;
  for (const Row &row : rows) {
    for (auto [width, cell] : llvm::zip(widths, row))
      text += cell + std::string(width + 2 - cell.size(), ' ');
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string count(uint64_t number) { return number ? std::to_string(number) : "?"; }

std::string memory(uint64_t bytes) {
  for (auto [shift, unit] : {std::pair(30, " GiB"), std::pair(20, " MiB"), std::pair(10, " KiB")}) {
    bool isWhole = bytes % (uint64_t{1} << shift) == 0;
    if (bytes >> shift && (isWhole || shift == 30))
      return (isWhole ? "" : "over ") + std::to_string(bytes >> shift) + unit;
  }
  return bytes ? std::to_string(bytes) + " B" : "?";
}

Row rowFor(const Profile &profile, const std::string &key) {
  const DeviceInfo &device = profile.device;
  std::string popcount = !profile.hasHardwarePopcount   ? "?"
                         : *profile.hasHardwarePopcount ? "yes"
                                                        : "no";
  if (profile.id.empty())
    popcount = !profile.popcountSpellings           ? "?"
               : profile.popcountSpellings->empty() ? "none"
                                                    : llvm::join(*profile.popcountSpellings, ", ");
  llvm::StringRef language = device.languageVersion;
  language.consume_front("OpenCL C ");
  return {
      key,
      device.name + (profile.id.empty() ? " (" + device.platform + ")" : ""),
      count(device.maxWorkGroupSize) +
          (profile.barrierGroupItems ? " (" + count(*profile.barrierGroupItems) + " with barriers)"
                                     : ""),
      device.maxWorkItemSizes.empty() ? "?" : formatExtents(device.maxWorkItemSizes),
      count(device.computeUnits),
      memory(device.localMemoryBytes),
      memory(device.constantMemoryBytes),
      language.empty() ? "?" : language.split(' ').first.str(),
      device.subGroupSizes.empty() ? "-"
                                   : llvm::join(llvm::map_range(device.subGroupSizes, count), ","),
      popcount};
}

std::string describe(const std::vector<Profile> &profiles, bool isBuiltIn) {
  std::vector<Row> rows{{isBuiltIn ? "Profile" : "#", "Device", "Work-group", "Dimensions", "Units",
                         "Local", "Constant", "OpenCL C", "Sub-groups",
                         isBuiltIn ? "Hardware popcount" : "Popcount builds as"}};
  std::string notes;
  for (auto [index, profile] : llvm::enumerate(profiles)) {
    rows.push_back(rowFor(profile, isBuiltIn ? profile.id : std::to_string(index)));
    if (!profile.note.empty())
      notes += profile.id + ": " + profile.note + "\n";
  }
  return table(rows) + (notes.empty() ? "" : "\n" + notes);
}

} // namespace

void listDevices(const DeviceListing &listing) {
  Survey survey{builtInProfiles()};
  if (!listing.listsBuiltIn) {
    WorkerCommand command = workerCommand(listing.worker, listing.device);
    command.startTimeout = listing.timeout;
    survey = surveyDevices(command, !listing.worker.empty(), listing.timeout);
  }
  for (const std::string &problem : survey.problems)
    report({{Diagnostic::Severity::Warning, problem}});
  if (listing.asJson)
    replaceOutput("-", writeProfiles(survey.profiles, survey.problems));
  if (survey.profiles.empty())
    throw Refusal(Diagnostic{Diagnostic::Severity::Error, advice});
  if (!listing.asJson)
    replaceOutput("-", describe(survey.profiles, listing.listsBuiltIn));
}

} // namespace clfold
