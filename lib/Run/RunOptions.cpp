#include "clfold/Run/RunOptions.h"

#include "clfold/Layer/Environment.h"

#include <filesystem>

namespace clfold {

using Value = const OptionValue &;

// clang-format off
OptionGroup layerOptions(RunOptions &to, CommandSet command) {
  return {"The layer", {
    {"--folds FILE", command,
     "use the folds in FILE, and add those that are made; without clfold, record what it lacks",
     [&](Value value) {
       to.variables[environment::folds] = std::filesystem::absolute(value.nonEmpty()).string();
     }},
    {"--advertise N|device", command,
     "report work-group limits of at least N, or the true ones (default: 1024, or 256 if the program asks a kernel first)",
     [&](Value value) {
       if (value.text != "device" && !parseCount(value.text, maxGroupItems))
         value.reject("'device' or a number from 1 to " + std::to_string(maxGroupItems));
       to.variables[environment::advertise] = value.text;
     }},
    {"--max-work-group-size N", command, "pretend that the device allows no more, for testing",
     [&](Value value) { to.variables[environment::groupLimit] = std::to_string(value.count()); }},
    {"--max-work-item-sizes X,Y,Z", command, "pretend that it allows no more in each dimension",
     [&](Value value) {
       value.extents();
       to.variables[environment::extentLimit] = value.text;
     }},
    {"--max-local-memory N", command, "pretend that the device has no more bytes of local memory",
     [&](Value value) { to.variables[environment::localLimit] = std::to_string(value.count()); }},
    {"--max-groups N", command, "give the driver each launch in batches of at most N work-groups",
     [&](Value value) { to.variables[environment::maxGroups] = std::to_string(value.count()); }},
    {"--sub-group-size W", command,
     "show the device with sub-groups of this width and their extensions, and give every kernel "
     "those; a kernel's own required width comes first",
     [&](Value value) {
       to.variables[environment::subGroupSize] = std::to_string(value.subGroupWidth());
     }},
    {"--lockstep", command,
     "run each statement of a sub-group (default: of 32) at once, in every kernel that could tell",
     [&](Value) { to.variables[environment::lockstep] = "1"; }},
    {"--reject-binaries", command,
     "refuse program binaries of unknown source, so that they are built again",
     [&](Value) { to.variables[environment::rejectBinaries] = "1"; }},
    {"--strict", command, "exit with 1 if a launch failed, or the layer never loaded",
     sets(to.isStrict, true)},
    {"--quiet", command, "print nothing", [&](Value) { to.variables[environment::quiet] = "1"; }},
    {"--dump DIR", command, "save each original and folded source",
     [&](Value value) { to.variables[environment::dump] = value.nonEmpty(); }},
    {"--capture DIR", command,
     "save each distinct launch, for 'clfold verify --launch' and 'clfold tune'",
     [&](Value value) { to.variables[environment::capture] = value.nonEmpty(); }},
    {"--print-env", command, "print the variables that set all this up, and run nothing",
     sets(to.printsVariables, true)},
  }};
}
// clang-format on

} // namespace clfold
