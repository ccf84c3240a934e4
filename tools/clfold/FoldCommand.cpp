#include "Commands.h"
#include "DeviceOptions.h"
#include "FoldOptions.h"
#include "Settings.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Products/FoldFile.h"

#include "llvm/ADT/StringExtras.h"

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
                                   reqd_work_group_size comes first; once for each kernel
  --kernel NAME                    leave the other kernels alone; may be repeated
  --kernel-suffix TEXT             add this to the name of each kernel that has a size, so that
                                   a host which still launches the original fails to find it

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
  --no-popcount, --popcount        leave them as they are, or do not
  --popcount-form builtin|masks    the device's instruction (default), or portable arithmetic
  --remarks                        say at each rewritten line what was proved

Build options, as for clBuildProgram; build the output with the same ones:
  -D NAME[=VALUE]  -U NAME  -I FOLDER  -include FILE  -cl-std=CL1.2  -cl-...

)";

const char *const helpRest = R"(
Defaults come from the nearest file named .clfold in or above the input's folder:
  --config FILE, --no-config       take them from this file, or from none
  --dump-config                    print that file's path and the options taken from it

Other:
  --line-directives                add #line, so that a driver's errors point at the original
  --no-line-directives             do not (the default)
  --warnings-as-errors             write nothing, and exit with 1, if clfold has a warning
  --no-warnings-as-errors          do not (the default)
  -w                               print no warnings; as a build option, it also reaches the driver
  --assume-filename PATH           the name of standard input, for messages and includes
  --diagnostics-format text|sarif  how messages go to standard error
  --trace-passes                   print each kernel after each pass to standard error
  -h, --help, --version

Exit status: 0 done; 1 the input was refused and nothing was written, or --check found a change;
             2 wrong usage.
)";

const char *const productHelp = R"(The output:
  -o OUT                           replace OUT atomically (default: standard output)
  -i                               replace the input, so keep the original elsewhere
  --diff                           print what would change
  --check                          exit with 1 if anything would change
  --header FILE, --symbol NAME     a header for C and C++ with the source and a launch function
  --manifest FILE                  JSON with each kernel's logical and physical size
  --limits N,N,...                 fold for each of these limits, into OUT.N.cl and those two files
  -MD, -MF FILE, -MT TARGET, -MP   a depfile for Make and Ninja, as a C compiler writes it
  --absolute-depfile               for CMake or Ninja: list the inputs by their absolute paths
)";

void addProducts(Options &options, Products &to) {
  options.addValue("-o", [&](const OptionValue &value) {
    if (value.text.empty())
      throw UsageError("-o needs a file name");
    to.output = value.text;
  });
  options.addValue("--header", [&](const OptionValue &value) { to.header = value.nonEmpty(); });
  options.addValue("--manifest", [&](const OptionValue &value) { to.manifest = value.nonEmpty(); });
  options.addValue("--symbol", [&](const OptionValue &value) {
    if (!llvm::all_of(value.nonEmpty(), [](char c) { return llvm::isAlnum(c) || c == '_'; }) ||
        llvm::isDigit(value.text[0]))
      value.reject("an identifier of C");
    if (value.text == "cl")
      value.reject("free: OpenCL's own names start with it");
    to.symbol = value.text;
  });
  options.addValue("--limits", [&](const OptionValue &value) {
    std::set<uint64_t, std::greater<>> distinct;
    for (llvm::StringRef part : llvm::split(value.text, ','))
      distinct.insert(OptionValue{value.name, part.str()}.count());
    to.limits.assign(distinct.begin(), distinct.end());
  });
  options.addFlag("-MD", [&] { to.writesDepfile = true; });
  options.addFlag("--absolute-depfile", [&] { to.listsAbsolutePaths = true; });
  options.addFlag("-MP", [&] { to.addsEmptyRules = true; });
  options.addValue("-MF", [&](const OptionValue &value) {
    to.writesDepfile = true, to.depfile = value.nonEmpty();
  });
  options.addValue("-MT",
                   [&](const OptionValue &value) { to.targets.push_back(value.nonEmpty()); });
  options.addFlag("-i", [&] { to.isInPlace = true; });
  options.addFlag("--diff", [&] { to.showsDiff = true; });
  options.addFlag("--check", [&] { to.checks = true; });
}

} // namespace

ExitStatus runFold(std::span<const std::string> arguments) {
  FoldSetup setup;
  FoldJob command;
  Settings settings;
  bool showsVersion = false;
  bool showsSettings = false;
  Options options;
  settings.addTo(options);
  addDeviceOptions(options, setup);
  addProducts(options, command.products);
  addFoldOptions(options, setup.fold);
  addSuffixOption(options, setup.fold.kernelSuffix);
  options.addFlag("--warnings-as-errors", [&] { setup.fold.warningsAreErrors = true; });
  options.addFlag("--no-warnings-as-errors", [&] { setup.fold.warningsAreErrors = false; });
  options.collectWarningsIn(command.usageWarnings);
  options.addBuildOptions(setup.fold.build, &setup.buildWords);
  options.addValue("--assume-filename",
                   [&](const OptionValue &value) { command.assumedName = value.nonEmpty(); });
  options.addChoice("--diagnostics-format", {"text", "sarif"},
                    [&](const std::string &name) { command.writesSarif = name == "sarif"; });
  options.addFlag("--dump-config", [&] { showsSettings = true; });
  options.addFlag("--version", [&] { showsVersion = true; });
  std::optional<std::vector<std::string>> words = options.parse(arguments);
  if (!words || showsVersion) {
    replaceOutput("-",
                  words ? "clfold " CLFOLD_VERSION "\n"
                        : std::string(helpStart) + deviceHelp + helpEnd + productHelp + helpRest);
    return ExitStatus::Done;
  }
  if (showsSettings) {
    const Settings &used = settings;
    replaceOutput("-", used.path.empty() ? "" : used.path + "\n" + shellLine(used.words) + "\n");
    return ExitStatus::Done;
  }
  command.settingsFile = settings.path;
  return foldFile(setup, command, *words) ? ExitStatus::Done : ExitStatus::Refused;
}

} // namespace clfold
