// The variables through which `clfold run` sets up the layer. docs/run.md describes them.
#pragma once

namespace clfold::environment {

/// These two stand in one folder.
inline constexpr const char *layerFile = "libclfold-layer.so";
inline constexpr const char *preloadFile = "libclfold-preload.so";

inline constexpr const char *layers = "OPENCL_LAYERS";
inline constexpr const char *savedLayers = "CLFOLD_LAYERS";
inline constexpr const char *program = "CLFOLD_PROGRAM";
inline constexpr const char *advertise = "CLFOLD_ADVERTISE";
inline constexpr const char *groupLimit = "CLFOLD_MAX_WORK_GROUP_SIZE";
inline constexpr const char *extentLimit = "CLFOLD_MAX_WORK_ITEM_SIZES";
inline constexpr const char *localLimit = "CLFOLD_MAX_LOCAL_MEMORY";
inline constexpr const char *maxGroups = "CLFOLD_MAX_GROUPS";
inline constexpr const char *subGroupSize = "CLFOLD_SUB_GROUP_SIZE";
inline constexpr const char *lockstep = "CLFOLD_LOCKSTEP";
inline constexpr const char *rejectBinaries = "CLFOLD_REJECT_BINARIES";
inline constexpr const char *quiet = "CLFOLD_QUIET";
inline constexpr const char *dump = "CLFOLD_DUMP";
inline constexpr const char *capture = "CLFOLD_CAPTURE";
inline constexpr const char *folds = "CLFOLD_FOLDS";
inline constexpr const char *profile = "CLFOLD_PROFILE";
inline constexpr const char *foldFlags = "CLFOLD_FOLD_FLAGS";
/// A folder for what Ledger.h describes, and the most bytes that its captures take.
inline constexpr const char *ledger = "CLFOLD_LEDGER";
inline constexpr const char *captureBytes = "CLFOLD_CAPTURE_BYTES";
inline constexpr const char *cacheFolder = "CLFOLD_CACHE_DIR";
inline constexpr const char *cacheBytes = "CLFOLD_CACHE_BYTES";
/// A file that gets a line for each event: its kind and a message, and perhaps the kernel, the
/// program and the size that it is about, parted by tabs.
inline constexpr const char *log = "CLFOLD_LOG";

} // namespace clfold::environment
