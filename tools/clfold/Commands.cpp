#include "Commands.h"

#include "clfold/Frontend/Files.h"
#include "clfold/Layer/Environment.h"
#include "clfold/LayerService/CompleteFolds.h"
#include "clfold/Run/Pretence.h"
#include "clfold/Run/RunProgram.h"

namespace clfold {
namespace {

constexpr Command foldCommand{
    .id = ForFold,
    .name = "clfold",
    .summary = "fold OpenCL C kernels for devices with small work-groups",
    .description =
        R"(clfold rewrites OpenCL C kernels so that they run on devices with smaller work-groups.
Each physical work-item loops over several of the original ones between barriers.)",
    .synopsis = R"(clfold FILE|- [-o OUT] [options] [build options]
clfold verify FILE ...   run the original and the fold on a device, and compare them
clfold tune FILE ...     find the fastest fold that gives the right results there
clfold report FILE ...   say whether each kernel fits a device, and if not, why
clfold devices           list the devices of this machine, and their limits
clfold run -- PROGRAM    repair the launches of an unmodified program as it runs
clfold folds FILE        add the folds that a board without clfold has recorded as missing)",
    .details = R"(Each subcommand has its own --help.

Example: a kernel written for 500 work-items, on a device that allows 100.

    clfold kernel.cl --local-size 500 --max-work-group-size 100 -o folded.cl

The comment at the top of folded.cl gives the physical size, here 96. Launch as many
work-groups as before at that size: 4 groups were global 2000 and local 500, and are now
global 384 and local 96. Arguments, offsets and results stay the same.)",
    .exitStatus = "0 done; 1 the input was refused and nothing was written, or --check found a "
                  "change; 2 wrong usage."};

bool runFold(Invocation &given, const TypedCommand &typed) {
  const UsedSettings &used = given.settings;
  if (given.showsSettings) {
    std::string text = used.path.empty() ? "" : used.path + "\n" + shellLine(used.words) + "\n";
    for (const SavedWinner &winner : used.winners) {
      text += winner.kernel + " on " + winner.device.str() + ":";
      for (const std::vector<std::string> &words : winner.options)
        text += " " + shellLine(words);
      text += "\n";
    }
    replaceOutput("-", text);
    return true;
  }
  given.plain.settingsFile = used.path;
  given.plain.winners = given.winners;
  given.plain.usageWarnings = given.warnings;
  return foldFile(given, given.plain, typed.operands);
}

/// Without a `profile`, those of the first device hold, as in a plain fold.
void useWinners(Invocation &given, const std::optional<Profile> &profile, const SourceInput &source,
                const FoldOptions &forDevice) {
  std::optional<TunedDevice> device =
      profile ? given.winners.findDevice(*profile) : given.winners.devices().front();
  if (!device)
    return;
  WinnersInForce chosen = chooseWinners(given.winners, *device, source, forDevice);
  report(chosen.diagnostics);
  chosen.applyTo(given);
}

constexpr Command verifyCommand{
    .id = ForVerify,
    .name = "clfold verify",
    .summary = "compare a folded kernel with its original on a device",
    .description =
        R"(clfold verify folds a kernel for a device, runs the original and the fold on the same inputs,
and compares the results. If they differ, it says where, and whose fault that is.)",
    .synopsis =
        R"(clfold verify FILE --global-size X[,Y[,Z]] --arg NAME=VALUE... [options] [build options]
clfold verify [FILE] --launch LAUNCH.json [options] [build options]
clfold verify FILE --guess [options] [build options])",
    .details = R"(Example:

    clfold verify sum.cl --local-size 500 --max-work-group-size 100 --global-size 2000 \
        --arg in=random:2000 --arg sums=zeros:4 --arg n=2000 -o folded.cl)",
    .exitStatus =
        "0 verified; 1 not verified, not launched, or the input was refused; 2 wrong usage."};

bool runVerify(Invocation &given, const TypedCommand &typed) {
  if (given.verify.output == "")
    throw UsageError("-o needs a file name");
  if (!given.winners.all.empty()) {
    Subject opened = given.open(typed.operands, {});
    opened.fold.localSize = given.fold.localSize;
    useWinners(given,
               given.profile.empty() ? Profile{"", opened.device.info}
                                     : loadProfile(given.profile, given.device),
               opened.source, opened.fold);
  }
  return verifyFile(given, given.verify, typed);
}

constexpr Command tuneCommand{
    .id = ForTune,
    .name = "clfold tune",
    .summary = "find the fastest fold that gives the right results",
    .description =
        R"(clfold tune folds a kernel in many ways, runs each on a device, and writes the fastest one
whose results match the original's. It also prints the flags that rebuild it without a device.)",
    .synopsis = R"(clfold tune FILE|- LAUNCH [-o OUT] [--save] [options] [build options]
clfold tune FILE|- --guess [-o OUT] [--save] [options] [build options]
clfold tune PROBLEM.json [-o OUT] [options]    a tuning problem in the T1 format)",
    .details = R"(Example:

    clfold tune k.cl --local-size 1024 --global-size 409600 --arg in=random:409600 \
        --arg sums=zeros:400 --arg n=409600 -o tuned.cl

The limits bind every candidate. What you choose of the shape, or with --no-popcount or
--popcount-form, is not searched.)",
    .exitStatus = "0 done; 1 no valid candidate, and no kernel was written, or the winner could "
                  "not be saved; 2 wrong usage."};

bool runTune(Invocation &given, const TypedCommand &typed) {
  given.tune.shape = given.shape;
  given.tune.settingsFile = given.settings.path;
  given.tune.keys = optionTable(given);
  given.tune.earlierWinners = given.winners;
  tuneFile(given, given.tune, typed);
  return true;
}

constexpr Command reportCommand{
    .id = ForReport,
    .name = "clfold report",
    .summary = "say whether a kernel fits a device, and if not, why",
    .description = "clfold report says whether each kernel fits a device, before and after "
                   "folding, and if not, why.",
    .synopsis = "clfold report FILE|- [--json] [options] [build options]",
    .details = R"(Example:

    clfold report kernel.cl --local-size 512 --profile hd7970)",
    .exitStatus = "0 a report was made, whatever it says; 1 the input was refused; 2 wrong usage."};

bool runReport(Invocation &given, const TypedCommand &typed) {
  given.report.settingsFile = given.settings.path;
  if (!given.winners.all.empty()) {
    SourceInput source = readSource(onlyInput(typed.operands));
    FoldSetup opened = given;
    std::optional<ChosenDevice> chosen = opened.chooseDevice(source);
    useWinners(given, chosen ? std::optional(chosen->profile) : std::nullopt, source, opened.fold);
  }
  reportOnFile(given, given.report, onlyInput(typed.operands));
  return true;
}

constexpr Command devicesCommand{
    .id = ForDevices,
    .name = "clfold devices",
    .summary = "list OpenCL devices and their limits",
    .description = "clfold devices lists the OpenCL devices of this machine, with their limits.",
    .synopsis = "clfold devices [--json] [--profiles]",
    .exitStatus = "0 done; 1 no device was found; 2 wrong usage."};

bool runDevices(Invocation &given, const TypedCommand &typed) {
  if (!typed.operands.empty())
    throw UsageError("'clfold devices' takes no file, but got '" + typed.operands.front() + "'");
  listDevices(given.devices);
  return true;
}

constexpr Command runCommand{
    .id = ForRun,
    .name = "clfold run",
    .summary = "repair the launches of an unmodified OpenCL program",
    .description = "clfold run starts an unmodified program, and folds each launch that its "
                   "device is too small for.",
    .synopsis = "clfold run [options] -- PROGRAM [ARGUMENTS]",
    .details = "clfold-run is the same for a board without Clang, with the options of the layer "
               "alone.\ndocs/boards.md has more.",
    .exitStatus = "the program's own, as are its signals; 127 means that it could not be started.",
    .runsProgram = true};

bool runProgram(Invocation &given, const TypedCommand &typed) {
  given.run.variables[environment::program] =
      ownProgram().parent_path().parent_path() / "bin" / "clfold";
  if (!given.shapeWords.empty())
    given.run.variables[environment::foldFlags] = shellLine(given.shapeWords);
  if (!given.profile.empty())
    pretendToBe(loadProfile(given.profile, given.device), given.run);
  else if (!given.device.empty())
    throw UsageError(
        "--device chooses among the devices of a --profile; the program chooses its own");
  if (!given.programTuning.budget && !given.programTuning.report.empty())
    throw UsageError("--report tells of a tuning, so it needs --tune");
  endAs(given.programTuning.budget ? tuneProgram(given.run, given.programTuning, typed.operands)
                                   : runUnderLayer(given.run, typed.operands));
}

constexpr Command foldsCommand{
    .id = ForFolds,
    .name = "clfold folds",
    .summary = "add what a board has recorded to a file of folds",
    .description =
        "clfold folds makes the folds that a board without clfold has recorded as missing "
        "from a file of folds, adds them to it, and lists what it holds. It needs no device.",
    .synopsis = "clfold folds FILE [options]",
    .exitStatus = "0 done; 1 a recorded launch cannot be repaired, or the file cannot be read or "
                  "written; 2 wrong usage."};

bool runFolds(Invocation &given, const TypedCommand &typed) {
  std::string path = onlyInput(typed.operands);
  if (path == "-")
    throw UsageError("'clfold folds' changes its file, which cannot be standard input");
  return completeFolds(path, shellLine(given.shapeWords), readShapeFlags);
}

} // namespace

std::span<const Subcommand> subcommands() {
  static constexpr Subcommand all[] = {{"", foldCommand, runFold},
                                       {"verify", verifyCommand, runVerify},
                                       {"tune", tuneCommand, runTune},
                                       {"report", reportCommand, runReport},
                                       {"devices", devicesCommand, runDevices},
                                       {"run", runCommand, runProgram},
                                       {"folds", foldsCommand, runFolds}};
  return all;
}

} // namespace clfold
