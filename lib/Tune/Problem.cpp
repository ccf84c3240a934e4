#include "clfold/Tune/Problem.h"

#include "LaunchFormulas.h"
#include "Parameters.h"
#include "T1Arguments.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Settings/SettingsFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <random>

namespace clfold {
namespace {

using llvm::StringRef;
using Severity = Diagnostic::Severity;
using Words = std::vector<std::string>;

/// Takes each -D and -U of a parameter out of `words`, and returns their names.
Words dropDefinitions(Words &words, const std::vector<TuningParameter> &parameters) {
  Words dropped;
  for (auto word = words.begin(); word != words.end();) {
    BuildOptions build;
    bool isMacro = word->starts_with("-D") || word->starts_with("-U");
    auto count = static_cast<ptrdiff_t>(isMacro ? build.take({word, words.end()}) : 1);
    if (isMacro && std::ranges::count(parameters, build.macros[0].name, &TuningParameter::name)) {
      dropped.push_back(build.macros[0].name);
      word = words.erase(word, word + count);
    } else {
      word += count;
    }
  }
  return dropped;
}

/// Takes the T1 file from the operands or from --launch. Empty if there is none.
std::string takeT1Path(LaunchOptions &launch, Words &operands) {
  if (isT1File(launch.launchFile))
    return std::exchange(launch.launchFile, "");
  auto found = llvm::find_if(operands, [](StringRef word) {
    return word.ends_with_insensitive(".json") || word.ends_with_insensitive(".t1");
  });
  if (found == operands.end())
    return "";
  if (!launch.launchFile.empty())
    throw UsageError("'" + *found + "' and --launch both describe the launch; pass one of them");
  std::string path = *found;
  operands.erase(found);
  return path;
}

} // namespace

class Problem::Statement {
public:
  Statement(LaunchOptions given, const ProblemOptions &options, const TypedCommand &typed)
      : launch(std::move(given)) {
    Words operands = typed.operands;
    if (std::string path = takeT1Path(launch, operands); !path.empty())
      takeT1File(path);
    else if (!launch.launchFile.empty())
      file = readLaunchFile(launch.launchFile, launch.fold.launch.isNonUniform);
    takeParameters(options, typed);
    takeSizes(options, llvm::any_of(typed.words, [](StringRef word) {
                return word.split('=').first == "--local-size";
              }));
    opened = launch.open(operands, file);
    if (t1)
      launch.launchFile = t1->path;
    nameConstants();
    takeRestrictions(options);
    if (t1)
      for (auto &macro : t1->macrosFor(opened.source.text))
        if (!isParameter(macro.first) && !opened.fold.build.findMacro(macro.first))
          derivedMacros.push_back(std::move(macro));
    makeFirst(typed);
  }

  bool allows(const MacroChoice &choice) const {
    return llvm::all_of(restrictions, [&](const Expression &each) { return holds(each, choice); });
  }

  Subject subjectFor(const MacroChoice &choice) const {
    if (llvm::all_of(choice, [](uint32_t index) { return index == 0; }))
      return first;
    Subject subject = withMacros(choice);
    launch.chooseLaunched(subject, file.launch.kernel);
    if (!std::ranges::equal(subject.signature.parameters, first.signature.parameters, {},
                            &Parameter::name, &Parameter::name))
      throw LaunchError("the kernel has other parameters than with the first values");
    subject.tolerance = first.tolerance;
    bind(subject, choice, nullptr);
    return subject;
  }

  std::optional<uint64_t> mostChoices() const {
    if (!t1 || (!t1->choiceCount && !t1->choiceFraction))
      return std::nullopt;
    double most = t1->choiceCount.value_or(INFINITY);
    if (t1->choiceFraction)
      most = std::min(most, std::min(*t1->choiceFraction, 1.0) * estimateChoices());
    return static_cast<uint64_t>(std::clamp(std::ceil(most), 1.0, 1e18));
  }

  std::string textOfLaunch() const {
    std::string text = t1 ? t1ArgumentFormulas(*t1) : "";
    for (const Formulas *extents : {&localSize, &globalSize, &globalOffset})
      for (const Formula &extent : *extents)
        text += extent.text + "\n";
    for (const auto &argument : launch.arguments)
      text += argument.second + "\n";
    return text;
  }

  std::vector<TuningParameter> parameters;
  std::vector<std::pair<std::string, Formula>> derivedMacros;
  std::optional<T1File> t1;

private:
  bool isParameter(const std::string &name) const {
    return std::ranges::count(parameters, name, &TuningParameter::name) != 0;
  }

  /// How many the restrictions allow. It is exact for a small space.
  double estimateChoices() const {
    constexpr uint64_t mostSamples = 100'000;
    double all = 1;
    for (const TuningParameter &parameter : parameters)
      all *= static_cast<double>(parameter.values.size());
    auto samples = static_cast<uint64_t>(std::min<double>(all, mostSamples));
    std::minstd_rand random; // NOLINT: the same estimate every time.
    MacroChoice choice(parameters.size());
    double allowed = 0;
    for (uint64_t sample = 0; sample < samples; ++sample) {
      uint64_t rest = sample;
      for (auto [index, parameter] : llvm::zip(choice, parameters)) {
        index = (all > mostSamples ? random() : rest) % parameter.values.size();
        rest /= parameter.values.size();
      }
      allowed += allows(choice);
    }
    return allowed * all / static_cast<double>(samples);
  }

  void takeT1File(const std::string &path) {
    t1.emplace(path);
    report(t1->notes);
    parameters = t1->parameters;
    names.constants = t1->constants;
    file.source = t1->source;
    file.options = shellLine(t1->buildWords);
    file.launch.kernel = t1->kernel.at("KernelName").string();
    if (launch.device.empty() && launch.profile.empty())
      launch.device = t1->device(workerCommand(launch.worker, ""));
  }

  void takeParameters(const ProblemOptions &options, const TypedCommand &typed) {
    std::set<std::string> seen;
    for (const auto &[name, list] : options.parameters) {
      if (!seen.insert(name).second)
        throw UsageError("--param " + name + " is given twice; list its values with commas");
      auto known = std::ranges::find(parameters, name, &TuningParameter::name);
      (known == parameters.end() ? parameters.emplace_back() : *known) = readParameter(name, list);
    }
    if (parameters.empty())
      return;
    Words words(typed.words.begin(), llvm::find(typed.words, "--"));
    if (Words clashes = dropDefinitions(words, parameters); !clashes.empty())
      throw UsageError(llvm::join_items(
          "", "'", clashes[0], "' is a tuning parameter, so -D and -U cannot set it; --param ",
          clashes[0], "=VALUE gives it one value"));
    // Those of a settings file or a launch file are what was in use so far.
    dropDefinitions(launch.buildWords, parameters);
    if (!StringRef(file.options).trim().empty()) {
      words = splitCommand(file.options);
      dropDefinitions(words, parameters);
      file.options = shellLine(words);
    }
  }

  /// Flags override a T1 file.
  void takeSizes(const ProblemOptions &options, bool hasTypedLocalSize) {
    std::string local = options.localSize;
    sizedKernel = takeKernelName(local);
    localSize = extentFormulas(local, "--local-size");
    globalSize = extentFormulas(options.globalSize, "--global-size");
    globalOffset = extentFormulas(options.globalOffset, "--global-offset");
    if (t1 && localSize.empty() && !hasTypedLocalSize)
      localSize = t1->localSize;
    if (t1 && globalSize.empty() && !launch.globalSize)
      globalSize = t1->globalSize;
  }

  void nameConstants() {
    auto add = [&](const std::string &name, const std::string &text) {
      // C divides otherwise.
      if (text.find_first_of("/%") != std::string::npos)
        return;
      try {
        if (Term value = Expression(text, name, names).evaluate(); value.number())
          names.constants[name] = value;
      } catch (const LocatedUsageError &) { // NOLINT(bugprone-empty-catch): most are no numbers.
      }
    };
    const BuildOptions &build = opened.fold.build;
    for (const MacroOption &macro : build.macros)
      if (&macro == build.findMacro(macro.name) && macro.defines)
        add(macro.name, macro.value());
    for (const auto &[name, value] : llvm::reverse(launch.arguments))
      if (!names.constants.contains(name))
        add(name, value);
  }

  void takeRestrictions(const ProblemOptions &options) {
    Formulas formulas = t1 ? t1->conditions : Formulas();
    for (const std::string &text : options.restrictions)
      formulas.push_back({text, "--restrict"});
    auto parseAll = [&] {
      nameParameters(names, parameters);
      restrictions.clear();
      for (const Formula &formula : formulas)
        restrictions.push_back(formula.parse(names));
    };
    parseAll();
    // A T1 file promises nothing of its first values.
    if (t1 && startWithAllowedValues(parameters, restrictions))
      parseAll();
    MacroChoice zeros(parameters.size());
    for (const Expression &restriction : restrictions) {
      Term verdict = restriction.evaluate(zeros);
      if (verdict.items())
        restriction.fail("this is a list, not a condition; join conditions with 'and'");
      if (verdict.isTrue())
        continue;
      std::string broken = "the first values (" + describeChoice(parameters, zeros) +
                           ") break this restriction, but they give the expected result; ";
      std::vector<TuningParameter> others = parameters;
      restriction.fail(startWithAllowedValues(others, restrictions)
                           ? broken + "start with " + describeChoice(others, zeros)
                           : "no values meet this restriction and the others");
    }
  }

  Subject withMacros(const MacroChoice &choice) const {
    Subject subject = opened;
    for (auto [parameter, index] : llvm::zip_equal(parameters, choice))
      defineMacro(subject, parameter.name, parameter.values[index]);
    for (const auto &[name, formula] : derivedMacros)
      defineMacro(subject, name, std::to_string(formula.parse(names).count(choice)));
    return subject;
  }

  void checkParametersMatter(const Subject &subject) const {
    Diagnostics idle = findIdleParameters(subject, parameters, textOfLaunch());
    // Other tuners take such a file.
    for (Diagnostic &each : idle)
      if (t1)
        each.severity = Severity::Warning;
    if (auto error = std::ranges::find(idle, Severity::Error, &Diagnostic::severity);
        error != idle.end())
      throw LocatedUsageError(*error);
    report(idle);
  }

  void makeFirst(const TypedCommand &typed) {
    MacroChoice zeros(parameters.size());
    Subject subject = withMacros(zeros);
    if (!parameters.empty())
      checkParametersMatter(subject);
    launch.chooseLaunched(subject, file.launch.kernel);
    if (!sizedKernel.empty() && sizedKernel != subject.signature.kernel)
      throw UsageError("--local-size has an expression for '" + sizedKernel + "', but '" +
                       subject.signature.kernel + "' is tuned");
    bind(subject, zeros, &typed);
    if (t1)
      readT1References(*t1, names, subject);
    first = std::move(subject);
  }

  void bindSizes(LaunchOptions &options, Subject &subject, const MacroChoice &choice) const {
    if (!globalSize.empty())
      options.globalSize = evaluateExtents(globalSize, names, choice);
    if (!globalOffset.empty())
      options.globalOffset = evaluateExtents(globalOffset, names, choice, 0);
    if (localSize.empty())
      return;
    Extents extents = evaluateExtents(localSize, names, choice);
    if (llvm::any_of(extents, [](uint64_t extent) { return extent > maxGroupItems; }))
      throw UsageError("a work-group has at most " + std::to_string(maxGroupItems) + " work-items");
    options.fold.kernelSizes[subject.signature.kernel] = sizeOf(extents);
    options.fold.launch.moreSizes.clear();
    subject.fold.launch.moreSizes.clear();
  }

  /// Only the first values have a `typed` command to correct.
  void bind(Subject &subject, const MacroChoice &choice, const TypedCommand *typed) const {
    LaunchOptions options = launch;
    bindSizes(options, subject, choice);
    KernelLaunch stored = file.launch;
    if (t1)
      stored.arguments = readT1Arguments(*t1, names, choice,
                                         {launch.seed << 16, subject.device.info.maxBufferBytes},
                                         first.launch.arguments);
    if (!parameters.empty() && subject.signature.requiredSize)
      stored.geometry.localSize.clear();
    if (!typed)
      stored.arguments.resize(subject.signature.parameters.size());
    MacroChoice zeros(choice.size());
    for (auto [index, parameter] : llvm::enumerate(subject.signature.parameters)) {
      auto isItsOwn = [&](const auto &argument) { return argument.first == parameter.name; };
      auto given = llvm::find_if(llvm::reverse(options.arguments), isItsOwn);
      if (given == options.arguments.rend())
        continue;
      std::string value = evaluateArgument(parameter, given->second, names, choice);
      // Copying a buffer is much faster than filling it again.
      if (!typed && parameter.declaration == first.signature.parameters[index].declaration &&
          parameter.type.element() == first.signature.parameters[index].type.element() &&
          parameter.type.bytes == first.signature.parameters[index].type.bytes &&
          value == evaluateArgument(parameter, given->second, names, zeros)) {
        stored.arguments[index] = first.launch.arguments[index];
        std::erase_if(options.arguments, isItsOwn);
      } else {
        given->second = value;
      }
    }
    options.bind(subject, std::move(stored), typed);
  }

  LaunchOptions launch;
  LaunchFile file;
  ExpressionNames names;
  std::vector<Expression> restrictions;
  std::string sizedKernel; ///< That `localSize` names.
  Formulas localSize;
  Formulas globalSize;
  Formulas globalOffset;
  Subject opened; ///< Without the parameters, a kernel or a launch.
  Subject first;
};

Problem::Problem(LaunchOptions launch, const ProblemOptions &options, const TypedCommand &typed)
    : statement(std::make_shared<Statement>(std::move(launch), options, typed)) {}

const std::vector<TuningParameter> &Problem::parameters() const {
  static const std::vector<TuningParameter> none;
  return statement ? statement->parameters : none;
}

bool Problem::allows(const MacroChoice &choice) const {
  return !statement || statement->allows(choice);
}

Subject Problem::subjectFor(const MacroChoice &choice) const {
  checkInvariant(choice.size() == parameters().size(), "a choice has an index for each parameter");
  try {
    return statement ? statement->subjectFor(choice) : *borrowed;
  } catch (const UsageError &mistake) {
    throw LaunchError(mistake.what());
  }
}

std::vector<std::string> Problem::definedMacros() const {
  Words names;
  for (const TuningParameter &parameter : parameters())
    names.push_back(parameter.name);
  if (statement)
    llvm::append_range(names, llvm::make_first_range(statement->derivedMacros));
  return names;
}

std::vector<std::string> Problem::parametersOfLaunch() const {
  return statement ? parametersIn(statement->textOfLaunch(), parameters()) : Words();
}

std::optional<double> Problem::budget() const {
  return statement && statement->t1 ? statement->t1->seconds : std::nullopt;
}

std::optional<uint64_t> Problem::mostChoices() const {
  return statement ? statement->mostChoices() : std::nullopt;
}

} // namespace clfold
