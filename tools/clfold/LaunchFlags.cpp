#include "LaunchFlags.h"

#include "DeviceOptions.h"
#include "FoldOptions.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace clfold {

const char *const launchHelp = R"(The launch:
  --kernel NAME                    which kernel, if there are several
  --global-size X[,Y[,Z]]          as for the original kernel
  --global-offset X[,Y[,Z]]
  --local-size X[,Y[,Z]]           the size that it is written for, unless it declares one
  --arg NAME=VALUE                 one for each parameter; counts are in its element type:
      a scalar, vector or struct   7   0.5   1,2,3,4   '{.width=128}'   bytes:HEX   file:PATH
      a buffer                     random:COUNT[:LOW..HIGH]   zeros:COUNT   iota:COUNT
                                   fill:COUNT:VALUE   values:A,B,...   file:PATH (raw or .npy)
                                   same:OTHER   null
      local memory                 local:COUNT
      an image                     random:64x64:RGBA:FLOAT, or another fill
      a sampler                    normalized,repeat,linear   clamp_to_edge,nearest
  --seed N                         other random data
  --launch FILE                    a launch file, which may name the source; flags override it

The device:
  --device DEVICE                  an index, a type such as gpu, or part of a name
  --worker COMMAND                 how to start clfold-device, as in 'ssh board clfold-device'
  --profile FILE|NAME              fold with the limits and macros of this saved device too
  --reference DEVICE               run the original on this device of this machine, or 'oclgrind'
                                   (default: on the device if it fits, else PoCL or Oclgrind)
  --timeout SECONDS                for one build or launch (default: 60)

The comparison (integers must be equal):
  --tolerance R                    floats may differ by R times the expected value
                                   (default: 1e-4; half 2e-3; double 1e-12)
  --absolute-tolerance A           or by A (default: R times the buffer's median magnitude)
  --ignore NAME                    do not compare this buffer; may be repeated

The fold; of the options of 'clfold --help', only these and the build options apply:
  --max-work-group-size N          lower a limit of the device
  --max-work-item-sizes X,Y,Z
  --max-local-memory BYTES         local arguments count too
  --physical-size X[,Y[,Z]]        the shape of the output
  --layout strided|blocked
  --unroll N
  --jam, --no-jam
  --popcount, --no-popcount        what becomes of bit counts
  --popcount-form builtin|masks
  --line-directives, --no-line-directives
  --remarks, --trace-passes
  --config FILE, --no-config       where defaults come from
)";

namespace {

using llvm::StringRef;

Extents readExtents(const OptionValue &value, uint64_t least) {
  Extents extents;
  for (StringRef part : llvm::split(value.text, ','))
    if (part.getAsInteger(10, extents.emplace_back()) || extents.back() < least ||
        extents.size() > dimensionCount)
      value.reject(least ? "X[,Y[,Z]]: up to three positive numbers"
                         : "X[,Y[,Z]]: up to three whole numbers");
  return extents;
}

double readAmount(const OptionValue &value) {
  double amount = 0;
  if (!llvm::to_float(value.text, amount) || value.text.empty() || !std::isfinite(amount) ||
      amount < 0)
    value.reject("a number of at least 0");
  return amount;
}

} // namespace

void addLaunchOptions(Options &options, LaunchOptions &to, Settings &settings) {
  settings.takesOneKernel = true;
  settings.addTo(options);
  addFoldOptions(options, to.fold);
  options.addBuildOptions(to.fold.build, &to.buildWords);
  options.addValue("--global-size",
                   [&](const OptionValue &value) { to.globalSize = readExtents(value, 1); });
  options.addValue("--global-offset",
                   [&](const OptionValue &value) { to.globalOffset = readExtents(value, 0); });
  options.addValue("--arg", [&](const OptionValue &value) {
    auto [name, text] = StringRef(value.text).split('=');
    if (name.empty() || name == value.text)
      value.reject("NAME=VALUE");
    to.arguments.emplace_back(name, text);
  });
  options.addValue(
      "--seed", [&](const OptionValue &value) { to.seed = value.text == "0" ? 0 : value.count(); });
  options.addValue("--launch", [&](const OptionValue &value) { to.launchFile = value.nonEmpty(); });
  addDeviceOptions(options, to);
  options.addValue("--reference",
                   [&](const OptionValue &value) { to.referenceDevice = value.nonEmpty(); });
  options.addValue("--timeout", [&](const OptionValue &value) {
    double seconds = readAmount(value);
    if (seconds == 0 || seconds > 1e6)
      value.reject("a positive number of seconds, up to a million");
    to.timeout = std::chrono::ceil<std::chrono::milliseconds>(Seconds(seconds));
  });
  options.addValue("--tolerance",
                   [&](const OptionValue &value) { to.tolerance.relative = readAmount(value); });
  options.addValue("--absolute-tolerance",
                   [&](const OptionValue &value) { to.tolerance.absolute = readAmount(value); });
  options.addValue("--ignore",
                   [&](const OptionValue &value) { to.ignoredArguments.insert(value.text); });
}

} // namespace clfold
