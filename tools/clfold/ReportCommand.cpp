#include "Commands.h"
#include "DeviceOptions.h"
#include "FoldOptions.h"
#include "Settings.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Report/ReportFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace clfold {
namespace {

using llvm::StringRef;

constexpr const char *helpStart =
    R"(clfold report says whether each kernel fits a device, before and after folding, and if not, why.

Usage: clfold report FILE|- [--json] [options] [build options]

Example:

    clfold report kernel.cl --local-size 512 --profile hd7970

The device (or --max-work-group-size, --max-work-item-sizes and --max-local-memory):
)";

constexpr const char *helpEnd = R"(
The launch:
  --local-size [KERNEL=]X[,Y[,Z]]  the size that the kernel is written for, unless it declares one
  --global-size X[,Y[,Z]]          the original's, to be told the folded kernel's
  --arg NAME=local:COUNT           the elements of a __local argument; zeros:COUNT and the like
                                   give the size of a __constant one; others are ignored
  --kernel NAME                    report only on this one; may be repeated

  --json                           print JSON; docs/report.md lists the keys
  -o OUT                           replace OUT atomically (default: standard output)

It also takes the options of 'clfold --help' that shape the fold, and build options.
Exit status: 0 a report was made, whatever it says; 1 the input was refused; 2 wrong usage.
)";

void readArgument(const OptionValue &value, ReportRequest &request) {
  auto [name, text] = StringRef(value.text).split('=');
  if (name.empty() || text.empty())
    value.reject("NAME=VALUE");
  auto [fill, rest] = text.split(':');
  uint64_t &count = request.elementCounts[name.str()];
  if (uint64_t bytes = 0; fill == "file" && !llvm::sys::fs::file_size(rest, bytes))
    request.fileBytes[name.str()] = bytes;
  else if (text.contains(':') &&
           !llvm::is_contained(
               {"local", "zeros", "random", "iota", "fill", "values", "same", "bytes"}, fill))
    value.reject("a value that 'clfold verify' takes, such as local:COUNT or file:PATH of a file "
                 "that exists");
  bool isImage = fill != "local" && rest.split(':').first.contains('x');
  if (!llvm::is_contained({"local", "zeros", "random", "iota", "fill"}, fill) || isImage)
    return;
  count = parseCount(rest.split(':').first, maxArgumentBytes).value_or(0);
  if (!count)
    value.reject(name.str() + "=" + fill.str() + ":COUNT, with a positive number of elements");
}

Extents readGlobalSize(const OptionValue &value) {
  Extents extents;
  for (StringRef part : llvm::split(value.text, ','))
    extents.push_back(parseCount(part, INT64_MAX).value_or(0));
  if (extents.size() > dimensionCount || llvm::is_contained(extents, 0))
    value.reject("X[,Y[,Z]]: up to three positive numbers");
  return extents;
}

} // namespace

ExitStatus runReport(std::span<const std::string> arguments) {
  FoldSetup setup;
  ReportJob job;
  ReportRequest &request = job.request;
  Options options;
  Settings settings;
  settings.addTo(options);
  addFoldOptions(options, setup.fold);
  addDeviceOptions(options, setup);
  options.addBuildOptions(setup.fold.build, &setup.buildWords);
  options.addFlag("--json", [&] { job.asJson = true; });
  options.addValue("-o", [&](const OptionValue &value) { job.output = value.nonEmpty(); });
  options.addValue("--arg", [&](const OptionValue &value) { readArgument(value, request); });
  options.addValue("--global-size",
                   [&](const OptionValue &value) { request.globalSize = readGlobalSize(value); });
  std::optional<std::vector<std::string>> words = options.parse(arguments);
  if (!words) {
    replaceOutput("-", llvm::join_items("", helpStart, deviceHelp, helpEnd));
    return ExitStatus::Done;
  }

  job.settingsFile = settings.path;
  reportOnFile(setup, job, onlyInput(*words));
  return ExitStatus::Done;
}

} // namespace clfold
