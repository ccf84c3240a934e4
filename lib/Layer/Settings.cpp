#include "Settings.h"

#include "Entry.h"
#include "clfold/Geometry/Size.h"
#include "clfold/Layer/Environment.h"

#include <algorithm>
#include <filesystem>

#include <dlfcn.h>
#include <unistd.h>

namespace clfold::layer {
namespace {

std::string variable(const char *name) {
  const char *value = secure_getenv(name);
  return value ? value : "";
}

/// The program may change its folder later.
std::string pathIn(const char *name) {
  std::error_code ignored;
  return variable(name).empty() ? "" : std::filesystem::absolute(variable(name), ignored).string();
}

void readCount(const char *name, uint64_t &count) {
  if (std::optional<uint64_t> value = parseCount(variable(name), INT64_MAX))
    count = *value;
  else if (!variable(name).empty())
    dprintf(STDERR_FILENO, "clfold: warning: %s is not a positive number, and is ignored\n", name);
}

std::string programBesideLayer() {
  // A copy in memory has no folder, but the preloaded library that made it has.
  for (const void *address : {reinterpret_cast<const void *>(&settings), clfoldStarter()}) {
    std::error_code error;
    if (Dl_info module{}; dladdr(address, &module))
      if (auto file = std::filesystem::canonical(module.dli_fname, error); !error)
        return (file.parent_path().parent_path() / "bin" / "clfold").string();
  }
  return "";
}

Settings readSettings() {
  Settings read;
  read.program =
      variable(environment::program).empty() ? programBesideLayer() : pathIn(environment::program);
  uint64_t advertised = UINT64_MAX;
  if (variable(environment::advertise) == "device")
    advertised = 0;
  else
    readCount(environment::advertise, advertised);
  if (advertised != UINT64_MAX)
    read.advertised = advertised;
  readCount(environment::groupLimit, read.groupLimit);
  read.extentLimit = parseSize(variable(environment::extentLimit));
  readCount(environment::localLimit, read.localLimit);
  readCount(environment::maxGroups, read.maxGroups);
  readCount(environment::subGroupSize, read.subGroupSize);
  if (read.subGroupSize && !isSubGroupWidth(read.subGroupSize)) {
    dprintf(STDERR_FILENO, "clfold: warning: %s is not a power of two up to %d, and is ignored\n",
            environment::subGroupSize, int{maxSubGroupWidth});
    read.subGroupSize = 0;
  }
  read.isLockstep = variable(environment::lockstep) == "1";
  readCount(environment::cacheBytes, read.cacheBytes);
  read.rejectsBinaries = variable(environment::rejectBinaries) == "1";
  read.isQuiet = variable(environment::quiet) == "1";
  read.dumpFolder = pathIn(environment::dump);
  read.captureFolder = pathIn(environment::capture);
  read.ledgerFolder = pathIn(environment::ledger);
  readCount(environment::captureBytes, read.captureBytes);
  read.foldsFile = pathIn(environment::folds);
  read.profile = variable(environment::profile);
  read.foldFlags = variable(environment::foldFlags);
  read.logFile = pathIn(environment::log);
  read.cacheFolder = pathIn(environment::cacheFolder);
  for (auto [name, below] :
       {std::pair("XDG_CACHE_HOME", "/clfold"), std::pair("HOME", "/.cache/clfold")})
    if (read.cacheFolder.empty() && variable(name).starts_with('/'))
      read.cacheFolder = variable(name) + below;
  return read;
}

} // namespace

const Settings &settings() {
  // Nothing here is ever destroyed: programs call OpenCL from their own destructors.
  static const Settings &read = *new Settings(readSettings());
  return read;
}

std::string fileNameFor(std::string name) {
  constexpr size_t longest = 100;
  name.resize(std::min(name.size(), longest));
  std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c); }, '_');
  return name;
}

} // namespace clfold::layer
