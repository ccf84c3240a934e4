#include "CommandLine.h"

#include "llvm/ADT/StringRef.h"

#include <stdexcept>

namespace clfold {

const char *const helpText =
    R"(clfold rewrites OpenCL C kernels so that they run on devices with smaller work-groups.
Each physical work-item loops over several of the original ones between barriers.

Usage: clfold FILE|- [-o OUT] [options] [build options]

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
  --max-work-group-size N          its CL_DEVICE_MAX_WORK_GROUP_SIZE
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

namespace {

using llvm::StringRef;

[[noreturn]] void reject(StringRef option, StringRef value, const std::string &expected) {
  throw std::invalid_argument(option.str() + " '" + value.str() + "' is not " + expected);
}

uint64_t readCount(StringRef option, StringRef value) {
  if (std::optional<uint64_t> count = parseCount(value, INT64_MAX))
    return *count;
  reject(option, value, "a positive whole number");
}

Size readGroupSize(StringRef option, StringRef value, StringRef text) {
  std::optional<Size> size = parseSize(text);
  if (!size || !isReasonable(*size))
    reject(option, value,
           "X[,Y[,Z]]: up to three positive numbers whose product is at most " +
               std::to_string(maxGroupItems));
  return *size;
}

void readLocalSize(StringRef option, StringRef value, CommandLine &command) {
  if (!value.contains('=')) {
    command.options.localSize = readGroupSize(option, value, value);
    return;
  }
  auto [kernel, size] = value.split('=');
  command.options.kernelSizes[kernel.str()] = readGroupSize(option, value, size);
}

void readItemSizes(StringRef option, StringRef value, CommandLine &command) {
  command.options.limits.extents = parseSize(value);
  if (!command.options.limits.extents || value.count(',') != dimensionCount - 1)
    reject(option, value, "X,Y,Z: three positive numbers");
}

void readLayout(StringRef option, StringRef value, CommandLine &command) {
  if (value != "strided" && value != "blocked")
    reject(option, value, "'strided' or 'blocked'");
  command.options.layout = value == "strided" ? Layout::Strided : Layout::Blocked;
}

void readPopcountForm(StringRef option, StringRef value, CommandLine &command) {
  if (value != "builtin" && value != "masks")
    reject(option, value, "'builtin' or 'masks'");
  command.options.popcount = value == "builtin" ? PopcountForm::Builtin : PopcountForm::Masks;
}

using ValueReader = void (*)(StringRef option, StringRef value, CommandLine &command);

const std::map<StringRef, ValueReader> &valueOptions() {
  using C = CommandLine;
  static const std::map<StringRef, ValueReader> readers{
      {"-o", [](StringRef, StringRef v, C &c) { c.output = v; }},
      {"--kernel", [](StringRef, StringRef v, C &c) { c.options.kernels.push_back(v.str()); }},
      {"--local-size", readLocalSize},
      {"--max-work-group-size",
       [](StringRef o, StringRef v, C &c) { c.options.limits.groupItems = readCount(o, v); }},
      {"--max-work-item-sizes", readItemSizes},
      {"--max-local-memory",
       [](StringRef o, StringRef v, C &c) {
         c.options.limits.localBytes = v == "0" ? 0 : readCount(o, v);
       }},
      {"--physical-size",
       [](StringRef o, StringRef v, C &c) { c.options.physicalSize = readGroupSize(o, v, v); }},
      {"--layout", readLayout},
      {"--popcount-form", readPopcountForm},
      {"--unroll",
       [](StringRef o, StringRef v, C &c) { c.options.unroll = v == "0" ? 1 : readCount(o, v); }},
  };
  return readers;
}

bool readFlag(StringRef word, CommandLine &command) {
  if (word == "-h" || word == "--help")
    command.action = CommandLine::Action::ShowHelp;
  else if (word == "--version")
    command.action = CommandLine::Action::ShowVersion;
  else if (word == "--jam" || word == "--no-jam")
    command.options.jam = word == "--jam";
  else if (word == "--trace-passes")
    command.options.tracesPasses = true;
  else if (word == "--no-popcount")
    command.options.popcount = PopcountForm::AsWritten;
  else if (word == "--remarks")
    command.options.remarks = true;
  else
    return false;
  return true;
}

/// Returns how many words the option at the front of `arguments` has.
size_t readOption(std::span<const std::string> arguments, CommandLine &command) {
  StringRef word = arguments.front();
  if (readFlag(word, command))
    return 1;
  auto [name, attached] = word.starts_with("--") ? word.split('=') : std::pair(word, StringRef());
  if (auto reader = valueOptions().find(name); reader != valueOptions().end()) {
    bool separate = name == word;
    if (separate && arguments.size() < 2)
      throw std::invalid_argument(name.str() + " needs a value");
    reader->second(name, separate ? StringRef(arguments[1]) : attached, command);
    return separate ? 2 : 1;
  }
  if (size_t count = command.options.build.take(arguments))
    return count;
  std::string hint;
  for (const auto &[known, reader] : valueOptions())
    if (name.size() > 4 && name.edit_distance(known) <= 2)
      hint = "; did you mean " + known.str() + "?";
  throw std::invalid_argument("unknown option '" + word.str() + "'" + hint);
}

} // namespace

CommandLine parseCommandLine(std::span<const std::string> arguments) {
  CommandLine command;
  bool optionsEnded = false;
  while (!arguments.empty()) {
    const std::string &word = arguments.front();
    size_t count = 1;
    if (word == "--" && !optionsEnded)
      optionsEnded = true;
    else if (word.size() > 1 && word[0] == '-' && !optionsEnded)
      count = readOption(arguments, command);
    else if (command.input.empty())
      command.input = word;
    else
      throw std::invalid_argument("one input file at a time: got '" + command.input + "' and '" +
                                  word + "'");
    arguments = arguments.subspan(count);
  }
  if (command.action == CommandLine::Action::Fold && command.input.empty())
    throw std::invalid_argument("no input file");
  if (command.output.empty())
    throw std::invalid_argument("-o needs a file name");
  return command;
}

} // namespace clfold
