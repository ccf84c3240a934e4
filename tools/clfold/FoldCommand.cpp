#include "Commands.h"
#include "DeviceOptions.h"
#include "Files.h"
#include "FoldOptions.h"
#include "clfold/Report/Report.h"

#include "llvm/ADT/STLExtras.h"

#include <iostream>

namespace clfold {
namespace {

const char *const helpStart =
    R"(clfold rewrites OpenCL C kernels so that they run on devices with smaller work-groups.
Each physical work-item loops over several of the original ones between barriers.

Usage: clfold FILE|- [-o OUT] [options] [build options]
       clfold verify FILE ...   run the original and the fold on a device, and compare them
       clfold tune FILE ...     find the fastest fold that gives the right results there
       clfold report FILE ...   say whether each kernel fits a device, and if not, why
       clfold devices           list the devices of this machine, and their limits
       clfold run -- PROGRAM    repair the launches of an unmodified program as it runs
Each subcommand has its own --help.

Example: a kernel written for 500 work-items, on a device that allows 100.

    clfold kernel.cl --local-size 500 --max-work-group-size 100 -o folded.cl

The comment at the top of folded.cl gives the physical size, here 96. Launch as many
work-groups as before at that size: 4 groups were global 2000 and local 500, and are now
global 384 and local 96. Arguments, offsets and results stay the same.

The kernel:
  --local-size [KERNEL=]X[,Y[,Z]]  the work-group size that it is written for; a kernel's own
                                   reqd_work_group_size comes first; may be repeated
  --kernel NAME                    leave the other kernels alone; may be repeated

The device:
)";

const char *const helpEnd =
    R"(  --max-work-group-size N          its CL_DEVICE_MAX_WORK_GROUP_SIZE
  --max-work-item-sizes X,Y,Z      its CL_DEVICE_MAX_WORK_ITEM_SIZES
  --max-local-memory BYTES         its CL_DEVICE_LOCAL_MEM_SIZE; a kernel over it is refused

The shape of the output:
  --physical-size X[,Y[,Z]]        fold to this size (default: the best that fits)
  --layout strided|blocked         neighbouring items go to neighbouring work-items (strided,
                                   the default), or to the same one
  --unroll N                       unroll item loops of up to N trips (default: 16; 1 for none)
  --jam, --no-jam                  whether item loops go inside loops over local memory
                                   (default: up to 16 trips)

Hand-written bit counts become popcount wherever that is proved to give the same result:
  --no-popcount                    leave them as they are
  --popcount-form builtin|masks    the device's instruction (default), or portable arithmetic
  --remarks                        say at each rewritten line what was proved

Build options, as for clBuildProgram; build the output with the same ones:
  -D NAME[=VALUE]  -U NAME  -I FOLDER  -include FILE  -cl-std=CL1.2  -cl-...

Other:
  -o OUT                           replace OUT atomically (default: standard output)
  --trace-passes                   print each kernel after each pass to standard error
  -h, --help, --version

Exit status: 0 done; 1 the input was refused, and nothing was written; 2 wrong usage.
)";

} // namespace

ExitStatus runFold(std::span<const std::string> arguments) {
  FoldOptions foldOptions;
  std::string output = "-";
  bool showsVersion = false;
  DeviceOptions device;
  Options options;
  device.addTo(options);
  addFoldOptions(options, foldOptions);
  options.addBuildOptions(foldOptions.build);
  options.addValue("-o", [&](const OptionValue &value) { output = value.text; });
  options.addFlag("--version", [&] { showsVersion = true; });
  std::optional<std::vector<std::string>> words = options.parse(arguments);
  if (!words || showsVersion) {
    replaceOutput("-", words ? "clfold " CLFOLD_VERSION "\n"
                             : std::string(helpStart) + deviceHelp + helpEnd);
    return ExitStatus::Done;
  }
  std::string input = onlyInput(*words);
  if (output.empty())
    throw UsageError("-o needs a file name");

  SourceInput source = readSource(input);
  std::optional<ChosenDevice> chosen = device.applyTo(foldOptions, source);
  FoldResult result = fold(source, foldOptions);
  if (std::optional<GpuTarget> gpu = chosen ? chosen->profile.gpuTarget() : std::nullopt;
      gpu && result.output)
    llvm::append_range(result.diagnostics, warnOfSpills(source, foldOptions, result, *gpu));
  std::cerr << result.trace;
  report(result.diagnostics);
  if (!result.output)
    return ExitStatus::Refused;
  replaceOutput(output, *result.output);
  return ExitStatus::Done;
}

} // namespace clfold
