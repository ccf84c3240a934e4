// The subcommands. Each takes the words after its name, and may throw a UsageError or a Refusal.
#pragma once

#include "Options.h"

namespace clfold {

ExitStatus runFold(std::span<const std::string> arguments);
ExitStatus runDevices(std::span<const std::string> arguments);
ExitStatus runReport(std::span<const std::string> arguments);
ExitStatus runProgram(std::span<const std::string> arguments);
/// Not for people: the layer starts this.
ExitStatus runLayerService(std::span<const std::string> arguments);
ExitStatus runTune(std::span<const std::string> arguments);
ExitStatus runVerify(std::span<const std::string> arguments);

} // namespace clfold
