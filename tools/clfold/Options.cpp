// To add an option, add a row: Usage/OptionTable.h says what its columns mean.
#include "Options.h"

#include "clfold/Fold/Shapes.h"
#include "clfold/Settings/SettingsFile.h"
#include "clfold/Target/Drivers.h"
#include "clfold/Target/TargetName.h"

#include <algorithm>

namespace clfold {
namespace {

using Value = const OptionValue &;

constexpr CommandSet forLaunches = ForVerify | ForTune;
constexpr CommandSet forSources = ForFold | ForReport | forLaunches;
constexpr CommandSet forShapes = forSources | ForRun | ForFolds;
constexpr CommandSet forAll = ~0U;

constexpr Option::Key isKey = Option::Key::Plain;

constexpr auto anyText = &OptionValue::text;
constexpr auto someText = &OptionValue::nonEmpty;
constexpr auto fileName = &OptionValue::fileName;

/// For the options that `main` and `applyWithSettings` look for, before any has its effect.
void isLookedUp(Value) {}

std::vector<std::string> profileNames() {
  std::vector<std::string> names;
  for (const Profile &known : builtInProfiles())
    names.push_back(known.id);
  return names;
}

std::set<DriverFault> faultsNamed(Value value) {
  std::optional<std::set<DriverFault>> faults = parseFaults(value.text);
  if (!faults)
    value.reject("'all', or a list from " + listFaults(allDriverFaults()));
  return *faults;
}

void addLocalSize(FoldOptions &to, Value value) {
  size_t equals = value.text.find('=');
  bool isNamed = equals != std::string::npos;
  std::string kernel = isNamed ? value.text.substr(0, equals) : "";
  std::string written = value.text.substr(isNamed ? equals + 1 : 0);
  if (written.starts_with("any") && (!isNamed || !kernel.empty())) {
    std::optional<uint64_t> most = written == "any" ? defaultAnyUpTo
                                   : written[3] == ':'
                                       ? parseCount(written.substr(4), maxGroupItems)
                                       : std::nullopt;
    if (!most)
      value.reject("any, or any:MAX with a number from 1 to " + std::to_string(maxGroupItems));
    to.launch.anyUpTo[kernel] = *most;
    return;
  }
  Size size = value.groupSize(written);
  if (!isNamed)
    to.localSize = size;
  else if (to.kernelSizes.try_emplace(kernel, size).first->second != size &&
           !std::ranges::count(to.launch.moreSizes[kernel], size))
    to.launch.moreSizes[kernel].push_back(size);
}

void addLocalArgument(AnyLaunch &to, Value value) {
  constexpr std::string_view start = "local:";
  auto [name, text] = value.assignment();
  std::optional<uint64_t> count = text.starts_with(start)
                                      ? parseCount(text.substr(start.size()), maxArgumentBytes)
                                      : std::nullopt;
  if (!count)
    value.reject("NAME=local:COUNT, with a positive number of elements");
  to.argumentElements[name] = *count;
}

/// `--jam=1` and `--jam=false` are mistakes, also where an unknown kernel is none.
bool mayBeKernel(std::string_view name) {
  return !name.empty() && !std::isdigit(static_cast<unsigned char>(name[0])) &&
         name.find('=') == std::string_view::npos && name != "true" && name != "false";
}

/// The effect of an option that `chooses` for the kernel that it names, or else for all. That gets
/// the value without the name.
Option::Effect forShape(Invocation &to, std::function<void(ShapeChoices &, Value)> chooses) {
  return [&to, chooses = std::move(chooses)](Value value) {
    OptionValue rest = value;
    size_t equals = value.text.find('=');
    bool isNamed = equals != std::string::npos;
    if (isNamed)
      rest.text.erase(0, equals + 1);
    if (isNamed && !mayBeKernel(value.text.substr(0, equals)))
      value.reject("KERNEL=VALUE, with the name of a kernel");
    chooses(isNamed ? to.fold.kernelShapes[value.text.substr(0, equals)] : to.shape, rest);
    applyShape(to.shape, to.fold);
  };
}

/// The same for a flag, whose only value is the name.
Option::Effect switchesShape(Invocation &to, std::function<void(ShapeChoices &)> chooses) {
  return [&to, chooses = std::move(chooses)](Value value) {
    bool isNamed = value.words.front() != value.name;
    if (isNamed && !mayBeKernel(value.text))
      value.reject("the name of a kernel; did you mean " + value.name + "?");
    chooses(isNamed ? to.fold.kernelShapes[value.text] : to.shape);
    applyShape(to.shape, to.fold);
  };
}

Option::Effect switchesShape(Invocation &to, std::optional<bool> ShapeChoices::*choice, bool isOn) {
  return switchesShape(to, [=](ShapeChoices &shape) { shape.*choice = isOn; });
}

/// It keeps a form that was chosen. For all kernels, it leaves `tune` free to choose one.
void turnCountsOn(Invocation &to, ShapeChoices &shape) {
  PopcountForm form = shape.popcount.value_or(to.fold.popcount);
  if (form == PopcountForm::AsWritten)
    shape.popcount = PopcountForm::Builtin;
  else if (&shape != &to.shape)
    shape.popcount = form;
}

// clang-format off
OptionGroup kernelOptions(Invocation &to) {
  return {"The kernel", {
    {"--local-size [KERNEL=]X[,Y[,Z]]", forSources,
     "the work-group size that it is written for; a kernel's own reqd_work_group_size comes "
     "first; a named kernel may have several; any[:MAX] is every size of up to MAX work-items "
     "(default: 1024)",
     [&](Value value) { addLocalSize(to.fold, value); }, isKey},
    {"--sub-group-size W", forSources,
     "the width of the sub-groups that it is written for, which it then has on any device; a "
     "kernel's own required width comes first",
     stores(to.fold.subGroupSize, &OptionValue::subGroupWidth), isKey},
    {"--lockstep", forSources,
     "whether it relies on a sub-group (default: of 32) running each statement at once (default: "
     "no)",
     sets(to.fold.isLockstep, true), isKey},
    {"--no-lockstep", forSources, "",
     [&](Value) {
       to.fold.isLockstep = false;
       to.turnsLockstepOff = true;
     }},
    {"--kernel NAME", ForFold | ForReport, "leave the other kernels alone; may be repeated",
     [&](Value value) { to.fold.kernels.push_back(value.text); }},
    {"--kernel NAME", forLaunches, "which kernel, if there are several",
     [&](Value value) { to.fold.kernels.push_back(value.text); }},
    {"--kernel-suffix TEXT", ForFold | forLaunches,
     "add this to the name of each kernel that has a size, so that a host which still launches "
     "the original fails to find it",
     stores(to.fold.kernelSuffix, &OptionValue::partOfName), isKey},
  }};
}

OptionGroup launchOptions(Invocation &to) {
  return {"The launch", {
    {"--global-size X[,Y[,Z]]", forLaunches, "as for the original kernel",
     stores(to.globalSize, &OptionValue::globalSize)},
    {"--global-size X[,Y[,Z]]", ForReport, "the original's, to be told the folded kernel's",
     stores(to.report.request.globalSize, &OptionValue::globalSize)},
    {"--global-offset X[,Y[,Z]]", forLaunches, "the first global id (default: 0)",
     stores(to.globalOffset, &OptionValue::globalOffset)},
    {"--arg NAME=VALUE", forLaunches,
     "one for each parameter; counts are in its element type:\n"
     "a scalar, vector or struct   7   0.5   1,2,3,4   '{.width=128}'   bytes:HEX   file:PATH\n"
     "a buffer                     random:COUNT[:LOW..HIGH]   zeros:COUNT   iota:COUNT\n"
     "                             fill:COUNT:VALUE   values:A,B,...   file:PATH (raw or .npy)\n"
     "                             same:OTHER   null\n"
     "local memory                 local:COUNT\n"
     "an image                     random:64x64:RGBA:FLOAT, or another fill\n"
     "a sampler                    normalized,repeat,linear   clamp_to_edge,nearest",
     [&](Value value) { to.arguments.push_back(value.assignment()); }},
    {"--arg NAME=local:COUNT", ForReport,
     "the elements of a __local argument; zeros:COUNT and the like give the size of a __constant "
     "one; others are ignored",
     [&](Value value) { addArgument(to.report.request, value); }},
    {"--seed N", forLaunches, "other random data", stores(to.seed, &OptionValue::countOrZero)},
    {"--launch FILE", forLaunches, "a launch file, which may name the source; flags override it",
     stores(to.launchFile, someText)},
    {"--guess", ForVerify,
     "work out a launch for each kernel, keeping the sizes and arguments that are given; --kernel "
     "may then be repeated",
     sets(to.verify.guesses, true)},
    {"--guess", ForTune,
     "tune every kernel within the one budget, each at a launch that is worked out around the sizes "
     "and arguments that are given; --kernel may then be repeated",
     sets(to.tune.guesses, true)},
  }};
}

OptionGroup anyLaunchOptions(AnyLaunch &to) {
  return {"Other launches; these add hidden arguments, which --header, verify and tune set", {
    {"--spill-local-memory", forSources,
     "whether local memory that does not fit the device moves to global memory (default: no)",
     sets(to.spillsLocalMemory, true), isKey},
    {"--no-spill-local-memory", forSources, "", sets(to.spillsLocalMemory, false)},
    {"--non-uniform", forSources,
     "whether the global size may be no multiple of the local size (default: no)",
     sets(to.isNonUniform, true), isKey},
    {"--no-non-uniform", forSources, "", sets(to.isNonUniform, false)},
    {"--max-groups N", forSources, "launch in batches of at most N work-groups",
     stores(to.maxGroups, &OptionValue::count), isKey},
    {"--arg NAME=local:COUNT", ForFold,
     "the most elements that a __local argument gets, which count towards --max-local-memory",
     [&](Value value) { addLocalArgument(to, value); }},
  }};
}

OptionGroup searchOptions(Invocation &to) {
  return {"The search", {
    {"--tune SECONDS", ForRun,
     "after the program, spend this long on the kernels that took most time, and add the winners "
     "to --folds; a second run goes on from there",
     [&](Value value) { to.programTuning.budget = value.seconds(10'000'000); }},
    {"--report FILE", ForRun, "write what that has found as one HTML page",
     stores(to.programTuning.report, fileName)},
    {"--budget SECONDS", ForTune,
     "for the whole command (default: 60); Ctrl-C ends it sooner, and keeps the best so far",
     [&](Value value) {
       to.tune.budget = value.seconds(10'000'000);
       to.tune.fixesBudget = true;
     }},
    {"--param NAME=A,B,...", ForTune,
     "search these values of a macro too; the first values give the expected result; may be "
     "repeated; sizes, and counts and scalars in --arg, may be expressions of the parameters",
     [&](Value value) { to.tune.problem.parameters.push_back(value.assignment()); }},
    {"--restrict EXPRESSION", ForTune,
     "try only values for which this holds, as in 'X * Y <= 1024'; may be repeated",
     [&](Value value) { to.tune.problem.restrictions.push_back(value.nonEmpty()); }},
    {"--jobs N", ForTune,
     "build so many candidates at once, unless there is a --worker (default: one for each core, up "
     "to 8)",
     [&](Value value) { to.tune.jobs = std::min<uint64_t>(value.count(), 256); }},
    {"--try-local-sizes", ForTune, "the kernel works at any local size, so search that too",
     sets(to.tune.triesLocalSizes, true)},
  }};
}

OptionGroup deviceOptions(Invocation &to) {
  return {"The device", {
    {"--device DEVICE", forSources,
     "a live device, with its limits and macros: an index from 'clfold devices', a type such as "
     "gpu, or part of a name",
     stores(to.device, someText)},
    {"--worker COMMAND", forSources & ~ForTune, "how to start clfold-device, as in 'ssh board clfold-device'",
     stores(to.worker, someText)},
    {"--worker COMMAND", ForTune,
     "how to start clfold-device, as in 'ssh board clfold-device'; several with the same kind of "
     "device share the search",
     [&](Value value) {
       (to.worker.empty() ? to.worker : to.tune.moreWorkers.emplace_back()) = value.nonEmpty();
     }},
    {"--profile FILE|NAME", forSources,
     "take limits and macros from saved 'clfold devices --json', or from a built-in profile; see "
     "'clfold devices --profiles'",
     stores(to.profile, someText), Option::Key::Path, profileNames},
    {"--profile FILE|NAME", ForRun,
     "pretend that the device has this one's limits, and make the folds for it; see 'clfold "
     "devices'",
     stores(to.profile, someText), Option::Key::None, profileNames},
    {"--device DEVICE", ForRun, "which of the devices in that file", stores(to.device, someText)},
    {"--max-work-group-size N", forSources, "its CL_DEVICE_MAX_WORK_GROUP_SIZE, or a lower limit",
     stores(to.fold.limits.groupItems, &OptionValue::count), isKey},
    {"--max-work-item-sizes X,Y,Z", forSources, "its CL_DEVICE_MAX_WORK_ITEM_SIZES",
     stores(to.fold.limits.extents, &OptionValue::extents), isKey},
    {"--max-local-memory BYTES", forSources,
     "its CL_DEVICE_LOCAL_MEM_SIZE; a kernel over it is refused; local arguments count too, where "
     "--arg gives their size",
     stores(to.fold.limits.localBytes, &OptionValue::countOrZero), isKey},
    {"--target KIND[,NAME=N]...", forSources,
     "shape the output for this kind of device, in place of what a device or a profile tells: pocl, "
     "intel-cpu, cpu, gpu or any; with its vector, warp or registers, as in gpu,warp=32",
     [&](Value value) {
       to.target = parseTarget(value.text);
       if (!to.target)
         value.reject("pocl, intel-cpu, cpu, gpu or any, with ,vector=N ,warp=N or ,registers=N "
                      "after it if you wish");
     }, Option::Key::None, targetKinds},
    {"--absent-faults NAME,...", ForFold,
     "its driver is free of these faults, or of 'all', so leave out their workarounds; a device "
     "or a profile tells this itself; docs/devices.md has the names",
     [&](Value value) { to.fold.traits.absentFaults = faultsNamed(value); }},
    {"--reference DEVICE", forLaunches,
     "run the original on this device of this machine, or 'oclgrind' (default: on the device if "
     "it fits, else PoCL or Oclgrind)",
     stores(to.referenceDevice, someText)},
    {"--timeout SECONDS", forLaunches, "for one build or launch (default: 60)",
     [&](Value value) {
       to.timeout = std::chrono::ceil<std::chrono::milliseconds>(Seconds(value.seconds(1'000'000)));
     }},
  }};
}

OptionGroup checkOptions(Invocation &to) {
  return {"The check (integers must be equal)", {
    {"--tolerance R", forLaunches,
     "floats may differ by R times the expected value (default: 1e-4; half 2e-3; double 1e-12)",
     stores(to.tolerance.relative, &OptionValue::amount)},
    {"--absolute-tolerance A", forLaunches,
     "or by A (default: R times the buffer's median magnitude)",
     stores(to.tolerance.absolute, &OptionValue::amount)},
    {"--ignore NAME", forLaunches, "do not compare this buffer; may be repeated",
     [&](Value value) { to.ignoredArguments.insert(value.text); }},
    {"--against FILE", ForVerify, "check this output, made earlier, instead of folding",
     stores(to.verify.against, fileName)},
    {"--no-race-check", ForVerify, "do not ask Oclgrind about a fold whose results are right",
     sets(to.verify.checksRaces, false)},
    {"--no-race-check", ForTune, "do not ask Oclgrind whether the winner is right only by luck",
     sets(to.tune.checksRaces, false)},
  }};
}

OptionGroup shapeOptions(Invocation &to) {
  return {"The shape of the output; a choice that names a KERNEL wins there over one for all", {
    {"--physical-size [KERNEL=]X[,Y[,Z]]", forShapes,
     "fold to this size (default: the best that fits)",
     forShape(to, [](ShapeChoices &shape, Value value) {
       shape.physicalSize = value.groupSize(value.text);
     }), isKey},
    {"--layout [KERNEL=]strided|blocked", forShapes,
     "neighbouring items go to neighbouring work-items (strided, the default), or to the same one",
     forShape(to, [](ShapeChoices &shape, Value value) {
       shape.layout = value.text == "strided" ? Layout::Strided : Layout::Blocked;
     }), isKey},
    {"--unroll [KERNEL=]N", forShapes,
     "unroll item loops of up to N trips (default: 16; 1 for none)",
     forShape(to, [](ShapeChoices &shape, Value value) {
       shape.unroll = std::max<uint64_t>(value.countOrZero(), 1);
     }), isKey},
    {"--jam[=KERNEL]", forShapes,
     "whether item loops go inside loops over local memory (default: up to 16 trips)",
     switchesShape(to, &ShapeChoices::jam, true), isKey},
    {"--no-jam[=KERNEL]", forShapes, "", switchesShape(to, &ShapeChoices::jam, false)},
    {"--optimize[=KERNEL]", forShapes,
     "whether the group's loops are optimised; without that, the fold is the plain one (default: "
     "yes)",
     switchesShape(to, &ShapeChoices::optimises, true), isKey},
    {"--no-optimize[=KERNEL]", forShapes, "", switchesShape(to, &ShapeChoices::optimises, false)},
    {"--line-directives", forSources,
     "whether to add #line, so that a driver's errors point at the original (default: no)",
     sets(to.fold.addsLineDirectives, true), isKey},
    {"--no-line-directives", forSources, "", sets(to.fold.addsLineDirectives, false)},
    {"--whole-program", forSources,
     "whether nothing is linked with the output, so that inlined helpers go even if not static "
     "(default: no)", sets(to.fold.isWholeProgram, true), isKey},
    {"--no-whole-program", forSources, "", sets(to.fold.isWholeProgram, false)},
  }};
}

OptionGroup popcountOptions(Invocation &to) {
  return {"Hand-written bit counts", {
    {"--popcount[=KERNEL]", forShapes,
     "whether they become popcount wherever that is proved to give the same result (default: yes, "
     "but not for an unmodified program)",
     switchesShape(to, [&](ShapeChoices &shape) { turnCountsOn(to, shape); }), isKey},
    {"--no-popcount[=KERNEL]", forShapes, "",
     switchesShape(to, [](ShapeChoices &shape) { shape.popcount = PopcountForm::AsWritten; })},
    {"--popcount-form [KERNEL=]builtin|masks", forShapes,
     "the device's instruction (default), or portable arithmetic",
     forShape(to, [](ShapeChoices &shape, Value value) {
       shape.popcount = value.text == "builtin" ? PopcountForm::Builtin : PopcountForm::Masks;
     }), isKey},
  }};
}

OptionGroup buildOptions(Invocation &to) {
  return {"Build options, as for clBuildProgram; build the output with the same ones", {
    {"-D NAME[=VALUE]", forSources, "define a macro, or take it back"},
    {"-U NAME", forSources},
    {"-I FOLDER", forSources, "search this folder for headers"},
    {"-include FILE", forSources, "read this header first"},
    {"--pin NAME", ForFold,
     "write this macro's -D into the output, which then builds without it, and with no other value",
     [&](Value value) { to.plain.pinnedMacros.push_back(value.nonEmpty()); }},
    {"-w", ForFold, "print no warnings; it also reaches the driver"},
    {anyBuildOption, forSources, "-cl-std=CL1.2, and the other flags of the standard and of drivers",
     [&](Value value) {
       to.fold.build.take(value.words);
       to.buildWords.insert(to.buildWords.end(), value.words.begin(), value.words.end());
     }},
  }};
}

OptionGroup outputOptions(Invocation &to) {
  Products &products = to.plain.products;
  const char *outputHelp = "replace OUT atomically (default: standard output)";
  return {"The output", {
    {"-o OUT", ForFold, outputHelp, stores(products.output, fileName)},
    {"-o OUT", ForTune, outputHelp, stores(to.tune.output, fileName)},
    {"-o OUT", ForReport, outputHelp, stores(to.report.output, fileName)},
    {"-o OUT", ForVerify, "save the fold if it is verified", stores(to.verify.output, anyText)},
    {"--save", ForTune,
     "write each winner into the .clfold file, for this device or profile, so that later folds and "
     "headers use it", sets(to.tune.saves, true)},
    {"--results FILE", ForTune, "write every measurement as T4 JSON",
     stores(to.tune.results, fileName)},
    {"--report FILE", ForTune, "write the outcome as one HTML page, with charts", stores(to.tune.report, fileName)},
    {"--json", ForReport, "print JSON; docs/report.md lists the keys",
     sets(to.report.asJson, true)},
    {"-i", ForFold, "replace the input, so keep the original elsewhere",
     sets(products.isInPlace, true)},
    {"--diff", ForFold, "print what would change", sets(products.showsDiff, true)},
    {"--check", ForFold, "exit with 1 if anything would change", sets(products.checks, true)},
    {"--header FILE", ForFold, "a header for C and C++ with the source and a launch function",
     stores(products.header, someText)},
    {"--symbol NAME", ForFold, "the start of the header's names (default: its file's name)",
     [&](Value value) {
       if (std::isdigit(static_cast<unsigned char>(value.nonEmpty()[0])))
         value.reject("an identifier of C");
       if (value.text == "cl")
         value.reject("free: OpenCL's own names start with it");
       products.symbol = value.partOfName();
     }},
    {"--manifest FILE", ForFold, "JSON with each kernel's sizes, or its launch plan",
     stores(products.manifest, someText)},
    {"--limits N,N,...", ForFold,
     "fold for each of these limits, into OUT.N.cl, the header and the manifest",
     [&](Value value) {
       std::set<uint64_t, std::greater<>> distinct;
       for (Value part : value.list())
         distinct.insert(part.count());
       products.limits.assign(distinct.begin(), distinct.end());
     }},
    {"-MD", ForFold, "a depfile for Make and Ninja, as a C compiler writes it",
     sets(products.writesDepfile, true)},
    {"-MF FILE", ForFold, "",
     [&](Value value) {
       products.writesDepfile = true;
       products.depfile = value.nonEmpty();
     }},
    {"-MT TARGET", ForFold, "", [&](Value value) { products.targets.push_back(value.nonEmpty()); }},
    {"-MP", ForFold, "", sets(products.addsEmptyRules, true)},
    {"--absolute-depfile", ForFold, "for CMake or Ninja: list the inputs by their absolute paths",
     sets(products.listsAbsolutePaths, true)},
  }};
}

OptionGroup settingsOptions(Invocation &to) {
  return {"Defaults come from the nearest file named .clfold in or above the input's folder", {
    {"--config FILE", forShapes, "take them from this file, or from none", isLookedUp},
    {"--no-config", forShapes, "", isLookedUp},
    {"--dump-config", ForFold, "print that file's path and the options taken from it",
     sets(to.showsSettings, true)},
  }};
}

OptionGroup messageOptions(Invocation &to) {
  return {"Messages", {
    {"--warnings-as-errors", ForFold,
     "whether to write nothing, and exit with 1, if clfold has a warning (default: no)",
     sets(to.fold.warningsAreErrors, true), isKey},
    {"--no-warnings-as-errors", ForFold, "", sets(to.fold.warningsAreErrors, false)},
    {"--assume-filename PATH", ForFold, "the name of standard input, for messages and includes",
     stores(to.plain.assumedName, someText)},
    {"--diagnostics-format text|sarif", ForFold, "how messages go to standard error",
     [&](Value value) { to.plain.writesSarif = value.text == "sarif"; }},
    {"--remarks", forSources,
     "say at the source's lines what was optimised, what stood in the way, and which bit counts "
     "were proved",
     sets(to.fold.remarks, true)},
    {"--trace-passes", forSources, "print each kernel after each pass to standard error",
     sets(to.fold.tracesPasses, true)},
  }};
}

OptionGroup listingOptions(DeviceListing &to) {
  return {"The list", {
    {"--json", ForDevices, "print a profile file, which --profile FILE reads on any machine",
     sets(to.asJson, true)},
    {"--profiles", ForDevices, "compare the built-in profiles instead; --json adds their sources",
     sets(to.listsBuiltIn, true)},
    {"--device DEVICE", ForDevices, "list only this one: an index, a type, or part of a name",
     stores(to.device, anyText)},
    {"--worker COMMAND", ForDevices, "ask another machine, as in 'ssh board clfold-device'",
     stores(to.worker, anyText)},
    {"--timeout SECONDS", ForDevices, "how long a driver may take to answer (default: 60)",
     [&](Value value) { to.timeout = Seconds(std::min<uint64_t>(value.count(), 86'400)); }},
  }};
}

OptionGroup helpOptions() {
  return {"Other", {
    {"-h", forAll, "print this text", isLookedUp},
    {"--help", forAll, "", isLookedUp},
    {"--help-man", forAll, "print it as a manual page", isLookedUp},
    {"--version", ForFold, "print the version", isLookedUp},
  }};
}
// clang-format on

/// The layer folds in another process, which gets these options as words.
OptionGroup keepingWords(OptionGroup group, Invocation &to) {
  for (Option &option : group.options)
    if (option.commands == forShapes)
      option.effect = [effect = option.effect, &to](Value value) {
        effect(value);
        to.shapeWords.insert(to.shapeWords.end(), value.words.begin(), value.words.end());
      };
  return group;
}

Winner readWinner(const SavedWinner &saved) {
  Invocation said;
  OptionTable table = optionTable(said);
  OptionReader reader(table, {.id = ForFold});
  std::optional<Size> replaced;
  for (const std::vector<std::string> &words : saved.options)
    if (words.front() == replacedSizeOption)
      replaced = OptionValue{words[0], words[1]}.groupSize(words[1]);
    else
      reader.apply(reader.readOption(words));
  const FoldOptions &fold = said.fold;
  if (!fold.kernelShapes.empty() || !fold.kernelSizes.empty() || !fold.launch.anyUpTo.empty())
    throw UsageError("a winner has one plain value for each key");
  if (const std::string &id = saved.device.profile;
      !id.empty() && !std::ranges::count(profileNames(), id))
    throw UsageError("'" + id + "' is no built-in profile; name any other by 'device'");
  said.shape.target = said.target;
  return {saved.kernel,    saved.device,      fold.localSize,           replaced,
          said.shape,      fold.build.macros, fold.traits.absentFaults, fold.subGroupSize,
          fold.isLockstep, saved.place};
}

/// For `tune` alone, a size may be an expression, whose value comes later.
OptionGroup takingExpressions(OptionGroup group, ProblemOptions &to) {
  std::map<std::string_view, std::string *> texts{{"--local-size", &to.localSize},
                                                  {"--global-size", &to.globalSize},
                                                  {"--global-offset", &to.globalOffset}};
  std::vector<Option> rows;
  for (Option &option : group.options) {
    if (option.commands & ForTune && texts.contains(option.name())) {
      Option &row = rows.emplace_back(option);
      row.commands = ForTune;
      row.effect = [effect = option.effect, text = texts[option.name()]](Value value) {
        *text = isSizeExpression(value.text) ? value.text : "";
        if (text->empty())
          effect(value);
      };
      option.commands &= ~ForTune;
    }
    rows.push_back(std::move(option));
  }
  return {group.title, std::move(rows)};
}

} // namespace

OptionTable optionTable(Invocation &to) {
  return {layerOptions(to.run, ForRun),
          takingExpressions(kernelOptions(to), to.tune.problem),
          searchOptions(to),
          takingExpressions(launchOptions(to), to.tune.problem),
          anyLaunchOptions(to.fold.launch),
          deviceOptions(to),
          checkOptions(to),
          keepingWords(shapeOptions(to), to),
          keepingWords(popcountOptions(to), to),
          buildOptions(to),
          outputOptions(to),
          settingsOptions(to),
          messageOptions(to),
          listingOptions(to.devices),

          helpOptions()};
}

Winners readWinners(const std::vector<SavedWinner> &saved, const CommandLine &typed,
                    const Command &command) {
  Winners winners;
  if (saved.empty())
    return winners;
  for (const SavedWinner &winner : saved)
    try {
      winners.all.push_back(readWinner(winner));
    } catch (const UsageError &mistake) {
      Diagnostic reason = winner.place;
      reason.message = mistake.what();
      throw LocatedUsageError(reason);
    }
  Invocation alone;
  OptionTable table = optionTable(alone);
  OptionReader reader(table, command);
  for (const OptionValue &option : typed.options)
    reader.apply(option);
  winners.typed = alone.fold;
  winners.typedShape = alone.shape;
  winners.typedShape.target = alone.target;
  // Even where they are on already, this is a word against a winner's `popcount: false`.
  for (const OptionValue &option : typed.options)
    for (Winner &winner : winners.all)
      if (option.name == "--popcount" && (option.text.empty() || option.text == winner.kernel) &&
          winner.shape.popcount == PopcountForm::AsWritten)
        winner.shape.popcount.reset();
  return winners;
}

void readShapeFlags(std::span<const std::string> words, const std::string &kernel,
                    FoldOptions &to) {
  Invocation given;
  given.fold = to;
  OptionTable table{shapeOptions(given), popcountOptions(given)};
  OptionReader reader(table, {.id = ForFolds, .name = "clfold folds"});
  CommandLine line = reader.read(words);
  if (!line.operands.empty())
    throw UsageError("'" + line.operands.front() + "' is not a flag for a fold");
  for (const OptionValue &option : line.options)
    reader.apply(option);
  to = optionsForKernel(given.fold, kernel);
}

} // namespace clfold
