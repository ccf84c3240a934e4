#include "CommandLine.h"

#include "clfold/Device/Messages.h"
#include "clfold/Usage/Help.h"
#include "clfold/Usage/PlainReader.h"

#include <map>

namespace clfold {
namespace {

using Action = DeviceCommand::Action;
using Value = const OptionValue &;

constexpr CommandSet forAll = ~0U;

constexpr Command program{
    .id = forAll,
    .name = "clfold-device",
    .summary = "build and run OpenCL kernels on a device",
    .description = "clfold-device builds and runs OpenCL kernels on a device.",
    .synopsis = R"(clfold-device query         list the devices and their limits
clfold-device build FILE    build a source and list its kernels
clfold-device launch LAUNCH.json [--source FILE]
                            run a kernel as the launch file says, and time it
clfold-device kit FOLDER    check and time the folded kernels of a kit
clfold-device serve         answer another program on standard input and output)",
    .details = R"(A launch file gives the sizes that the kernel was written for. If the kernel has a
reqd_work_group_size, the same number of groups runs at that size, so one launch file
serves both a kernel and its folded form:

    clfold-device launch launch.json --source kernel.cl --output original
    clfold-device launch launch.json --source folded.cl --output folded
    diff -r original folded

docs/launch-files.md describes launch files, and docs/kit.md the kit.)",
    .exitStatus = "0 done; 1 failed; 2 wrong usage."};

// clang-format off
OptionTable optionTable(DeviceCommand &to) {
  constexpr auto anyText = &OptionValue::text;
  return {{"The device and the program", {
    {"--device DEVICE", forAll,
     "an index from 'query', a type (gpu, cpu, accelerator), 'pocl', or part of a device's or "
     "platform's name; by default a GPU, else PoCL",
     stores(to.device, anyText)},
    {"--options TEXT", Action::Build | Action::Launch,
     "build, launch: options for clBuildProgram, after the launch file's",
     stores(to.options, anyText)},
  }}, {"For 'launch'", {
    {"--source FILE", Action::Launch, "the OpenCL C source, in place of the launch file's",
     stores(to.source, anyText)},
    {"--local-size X[,Y[,Z]]", Action::Launch,
     "the size that the kernel was written for, in place of the file's",
     [&](Value value) {
       to.localSize = parseSize(value.text);
       if (!to.localSize)
         throw UsageError("--local-size takes one to three positive numbers, as in 32,8");
     }},
    {"--plan FILE", Action::Launch,
     "a launch plan as a manifest holds it, in place of the one in the source's header comment",
     stores(to.plan, anyText)},
    {"--output DIR", Action::Launch, "write each buffer and image to DIR/NAME.bin afterwards",
     stores(to.output, anyText)},
    {"--runs N", Action::Launch, "run N times on the same inputs, and show the best time",
     [&](Value value) {
       to.runs = parseCount(value.text, maxRuns).value_or(0);
       if (!to.runs)
         throw UsageError("--runs takes a number from 1 to " + std::to_string(maxRuns));
     }},
  }}, {"For 'kit'", {
    {"--budget SECONDS", Action::Kit, "for the whole run (default: 480)",
     [&](Value value) { to.kit.budget = Seconds(value.seconds(1'000'000)); }},
    {"--timeout SECONDS", Action::Kit, "for one build with its launches (default: 30)",
     [&](Value value) { to.kit.timeout = Seconds(value.seconds(1'000'000)); }},
  }}, {"Other", {
    {"-h", forAll, "print this text", sets(to.action, Action::Help)},
    {"--help", forAll, "", sets(to.action, Action::Help)},
    {"--help-man", forAll, "print it as a manual page", sets(to.action, Action::ManualPage)},
    {"--version", forAll, "print the version", sets(to.action, Action::Version)},
  }}};
}
// clang-format on

void readOperands(const std::vector<std::string> &operands, DeviceCommand &command) {
  static const std::map<std::string, Action> actions{{"query", Action::Query},
                                                     {"build", Action::Build},
                                                     {"launch", Action::Launch},
                                                     {"kit", Action::Kit},
                                                     {"serve", Action::Serve}};
  if (operands.empty())
    throw UsageError("no command was given");
  if (!actions.contains(operands[0]))
    throw UsageError("unknown command '" + operands[0] + "'");
  command.action = actions.at(operands[0]);
  bool takesFile = command.action & (Action::Build | Action::Launch | Action::Kit);
  if (operands.size() != (takesFile ? 2 : 1))
    throw UsageError("'" + operands[0] + "' takes " +
                     (command.action == Action::Kit ? "one folder"
                      : takesFile                   ? "one file"
                                                    : "no file"));
  command.file = takesFile ? operands[1] : "";
}

} // namespace

DeviceCommand parseDeviceCommand(const std::vector<std::string> &words) {
  DeviceCommand command;
  OptionTable table = optionTable(command);
  std::vector<const Option *> options = optionsOf(table, forAll);
  std::vector<std::string> operands;
  std::map<std::string, std::string> values;
  for (std::span rest = words; !rest.empty();) {
    if (!rest.front().starts_with('-')) {
      operands.push_back(rest.front());
      rest = rest.subspan(1);
      continue;
    }
    OptionValue value = readPlainOption(options, rest);
    // Each flag asks for a text, and for nothing else.
    if (const Option *option = findOption(options, value.name); !option->takesValue()) {
      option->apply(value);
      return command;
    }
    if (!values.emplace(value.name, value.text).second)
      throw UsageError(value.name + " is given twice");
    rest = rest.subspan(value.words.size());
  }
  readOperands(operands, command);
  for (const auto &[name, text] : values) {
    const Option *option = findOption(optionsOf(table, command.action), name);
    if (!option)
      throw UsageError("'" + operands[0] + "' does not take " + name);
    option->apply({name, text});
  }
  return command;
}

std::string describeProgram(Action action) {
  DeviceCommand unused;
  constexpr std::string_view related[] = {"clfold", "clfold devices", "clfold-run"};
  return action == Action::Version ? "clfold-device " CLFOLD_VERSION "\n"
         : action == Action::Help  ? helpText(program, optionTable(unused))
                                   : manualPage(program, optionTable(unused), related);
}

} // namespace clfold
