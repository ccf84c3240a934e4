#include "Commands.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Report/ListDevices.h"

namespace clfold {
namespace {

constexpr const char *helpText =
    R"(clfold devices lists the OpenCL devices of this machine, with their limits.

Usage: clfold devices [--json] [--profiles]

  --json             print a profile file, which --profile FILE reads on any machine
  --profiles         compare the built-in profiles instead; --json adds their sources
  --device DEVICE    list only this one: an index, a type, or part of a name
  --worker COMMAND   ask another machine, as in --worker 'ssh board clfold-device'
  --timeout SECONDS  how long a driver may take to answer (default: 60)

Exit status: 0 done; 1 no device was found; 2 wrong usage.
)";

} // namespace

ExitStatus runDevices(std::span<const std::string> arguments) {
  DeviceListing listing;
  Options options;
  options.addFlag("--json", [&] { listing.asJson = true; });
  options.addFlag("--profiles", [&] { listing.listsBuiltIn = true; });
  options.addValue("--device", [&](const OptionValue &value) { listing.device = value.text; });
  options.addValue("--worker", [&](const OptionValue &value) { listing.worker = value.text; });
  options.addValue("--timeout", [&](const OptionValue &value) {
    listing.timeout = Seconds(std::min<uint64_t>(value.count(), 86'400));
  });
  std::optional<std::vector<std::string>> words = options.parse(arguments);
  if (!words) {
    replaceOutput("-", helpText);
    return ExitStatus::Done;
  }
  if (!words->empty())
    throw UsageError("'clfold devices' takes no file, but got '" + words->front() + "'");

  listDevices(listing);
  return ExitStatus::Done;
}

} // namespace clfold
