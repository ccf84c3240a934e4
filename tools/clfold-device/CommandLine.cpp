#include "CommandLine.h"

#include "clfold/Device/Messages.h"

#include <charconv>
#include <map>

namespace clfold {

const std::string_view deviceHelp = R"(clfold-device builds and runs OpenCL kernels on a device.

Usage:
  clfold-device query                 list the devices and their limits
  clfold-device build FILE            build a source and list its kernels
  clfold-device launch LAUNCH.json [--source FILE]
                                      run a kernel as the launch file says, and time it
  clfold-device serve                 answer another program on standard input and output

Options:
  --device DEVICE   an index from 'query', a type (gpu, cpu, accelerator), 'pocl', or part of
                    a device's or platform's name; by default a GPU, else PoCL
  --options TEXT    build, launch: options for clBuildProgram, after the launch file's
  --source FILE     launch: the OpenCL C source, in place of the launch file's
  --local-size X[,Y[,Z]]
                    launch: the size that the kernel was written for, in place of the file's
  --output DIR      launch: write each buffer and image to DIR/NAME.bin afterwards
  --runs N          launch: run N times on the same inputs, and show the best time
  --help, --version

A launch file gives the sizes that the kernel was written for. If the kernel has a
reqd_work_group_size, the same number of groups runs at that size, so one launch file
serves both a kernel and its folded form:

  clfold-device launch launch.json --source kernel.cl --output original
  clfold-device launch launch.json --source folded.cl --output folded
  diff -r original folded

docs/launch-files.md describes launch files and the messages of 'serve'.
Exit status: 0 done, 1 failed, 2 wrong usage.
)";

namespace {

using Action = DeviceCommand::Action;
using Flags = std::map<std::string, std::string>;

Action parseAction(const std::string &word) {
  if (word == "query")
    return Action::Query;
  if (word == "build")
    return Action::Build;
  if (word == "launch")
    return Action::Launch;
  if (word == "serve")
    return Action::Serve;
  throw UsageError("unknown command '" + word + "'");
}

uint64_t parseRuns(const std::string &text) {
  uint64_t runs = 0;
  const char *end = text.data() + text.size();
  if (std::from_chars(text.data(), end, runs).ptr != end || runs < 1 || runs > maxRuns)
    throw UsageError("--runs takes a number from 1 to " + std::to_string(maxRuns));
  return runs;
}

std::string take(Flags &flags, const std::string &name, const std::string &fallback = "") {
  auto flag = flags.extract(name);
  return flag ? flag.mapped() : fallback;
}

} // namespace

DeviceCommand parseDeviceCommand(const std::vector<std::string> &words) {
  std::vector<std::string> operands;
  Flags flags;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string &word = words[at];
    if (word == "--help" || word == "-h")
      return {Action::Help};
    if (word == "--version")
      return {Action::Version};
    if (!word.starts_with('-')) {
      operands.push_back(word);
      continue;
    }
    std::string name = word.substr(0, word.find('='));
    if (name != "--device" && name != "--options" && name != "--source" && name != "--output" &&
        name != "--runs" && name != "--local-size")
      throw UsageError("unknown option '" + name + "'");
    if (name == word && ++at == words.size())
      throw UsageError(name + " needs a value");
    if (!flags.emplace(name, name == word ? words[at] : word.substr(name.size() + 1)).second)
      throw UsageError(name + " is given twice");
  }
  if (operands.empty())
    throw UsageError("no command was given");

  DeviceCommand command{parseAction(operands[0])};
  bool takesFile = command.action == Action::Build || command.action == Action::Launch;
  if (operands.size() != (takesFile ? 2 : 1))
    throw UsageError("'" + operands[0] + "' takes " + (takesFile ? "one file" : "no file"));
  command.device = take(flags, "--device");
  if (takesFile) {
    command.file = operands[1];
    command.options = take(flags, "--options");
  }
  if (command.action == Action::Launch) {
    command.source = take(flags, "--source");
    command.output = take(flags, "--output");
    command.runs = parseRuns(take(flags, "--runs", "1"));
    if (flags.contains("--local-size")) {
      command.localSize = parseSize(take(flags, "--local-size"));
      if (!command.localSize)
        throw UsageError("--local-size takes one to three positive numbers, as in 32,8");
    }
  }
  if (!flags.empty())
    throw UsageError("'" + operands[0] + "' does not take " + flags.begin()->first);
  return command;
}

} // namespace clfold
