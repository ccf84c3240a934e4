// What the user asked of the layer, and how it answers them.
#pragma once

#include "Log.h"
#include "clfold/Geometry/Size.h"
#include "clfold/Geometry/SubGroups.h"

#include <cstdint>
#include <string>

namespace clfold::layer {

struct Settings {
  std::string program; ///< The path of clfold.
  /// Limits are reported as at least this, so 0 keeps them true. Limits.cpp has the default.
  std::optional<uint64_t> advertised;
  uint64_t groupLimit = UINT64_MAX; ///< The device is taken to allow no more.
  uint64_t localLimit = UINT64_MAX; ///< Or to have no more local memory.
  std::optional<Size> extentLimit;  ///< Or to allow no more in each dimension.
  uint64_t maxGroups = 0;           ///< In one batch; 0 for no limit.
  uint64_t subGroupSize = 0;        ///< If not 0, the device is shown with such sub-groups.
  bool isLockstep = false;
  bool rejectsBinaries = false;
  bool isQuiet = false;
  std::string dumpFolder;
  std::string captureFolder;
  std::string ledgerFolder;
  uint64_t captureBytes = uint64_t{1} << 30; ///< In the ledger.
  std::string foldsFile;
  std::string profile;   ///< A profile file's text. The folds in the file are made for that device.
  std::string foldFlags; ///< As typed for a shell.
  std::string cacheFolder;
  uint64_t cacheBytes = uint64_t{256} << 20;
  std::string logFile;

  /// Of the sub-groups of a kernel that requires no other; 0 if that is up to the driver.
  uint64_t width() const { return subGroupSize || !isLockstep ? subGroupSize : usualWarpWidth; }
};

/// Read from the environment at the first call.
const Settings &settings();

/// Makes a name from the driver safe as part of a file's name.
std::string fileNameFor(std::string name);

} // namespace clfold::layer
