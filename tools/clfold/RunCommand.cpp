#include "Commands.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Layer/Environment.h"
#include "clfold/LayerService/RunProgram.h"

namespace clfold {

constexpr const char *helpText =
    R"(clfold run starts an unmodified program, and folds each launch that its device is too small for.

Usage: clfold run [options] -- PROGRAM [ARGUMENTS]

  --advertise N|device       report work-group limits of at least N, or the true ones
                             (default: 1024 for devices, 256 for kernels)
  --max-work-group-size N    pretend that the device allows no more, for testing
  --reject-binaries          refuse program binaries of unknown source, so that they are built again
  --strict                   exit with 1 if a launch could not be repaired, or the layer never loaded
  --quiet                    print nothing
  --dump DIR                 save each original and folded source
  --capture DIR              save each distinct launch, for 'clfold verify --launch' and 'clfold tune'
  --print-env                print the variables that set all this up, and run nothing

The exit status and signals are the program's own; 127 means that it could not be started.
)";

ExitStatus runProgram(std::span<const std::string> arguments) {
  RunOptions run;
  Options options;
  options.addValue("--advertise", [&](const OptionValue &value) {
    if (value.text != "device" && !parseCount(value.text, maxGroupItems))
      value.reject("'device' or a number from 1 to " + std::to_string(maxGroupItems));
    run.variables[environment::advertise] = value.text;
  });
  options.addValue("--max-work-group-size", [&](const OptionValue &value) {
    run.variables[environment::groupLimit] = std::to_string(value.count());
  });
  options.addValue("--dump", [&](const OptionValue &value) {
    run.variables[environment::dump] = value.nonEmpty();
  });
  options.addValue("--capture", [&](const OptionValue &value) {
    run.variables[environment::capture] = value.nonEmpty();
  });
  options.addFlag("--reject-binaries", [&] { run.variables[environment::rejectBinaries] = "1"; });
  options.addFlag("--quiet", [&] { run.variables[environment::quiet] = "1"; });
  options.addFlag("--strict", [&] { run.isStrict = true; });
  options.addFlag("--print-env", [&] { run.printsVariables = true; });
  options.endAtFirstWord();
  std::optional<std::vector<std::string>> command = options.parse(arguments);
  if (!command) {
    replaceOutput("-", helpText);
    return ExitStatus::Done;
  }
  return runUnderLayer(run, *command) ? ExitStatus::Done : ExitStatus::Refused;
}

ExitStatus runLayerService(std::span<const std::string>) {
  serveLayer();
  return ExitStatus::Done;
}

} // namespace clfold
