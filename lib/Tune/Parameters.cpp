#include "Parameters.h"

#include "clfold/Settings/SettingsFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::StringRef;
using Severity = Diagnostic::Severity;

bool isIdentifier(StringRef text) {
  return !text.empty() && !llvm::isDigit(text[0]) &&
         llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

void addWords(std::set<std::string> &words, std::string_view text) {
  for (RawToken &token : lexRaw(text))
    if (token.kind == TokenKind::Word)
      words.insert(std::move(token.text));
}

} // namespace

std::vector<std::string> valuesOf(const Formula &list) {
  Term all = list.parse({}).evaluate();
  std::vector<std::string> values;
  std::set<std::string> seen;
  for (const Term &value : all.items() ? *all.items() : std::vector{all})
    if (seen.insert(value.str()).second)
      values.push_back(value.str());
  return values;
}

TuningParameter readParameter(const std::string &name, const std::string &list) {
  std::string origin = "--param " + name;
  TuningParameter parameter{name};
  if (StringRef text = list;
      text.starts_with("[") || text.starts_with("range(") || text.starts_with("list("))
    parameter.values = valuesOf({list, origin});
  else
    for (StringRef value : splitOutsideBrackets(list, ','))
      parameter.values.push_back(value.trim().str());
  checkParameter(parameter, origin);
  return parameter;
}

void checkParameter(const TuningParameter &parameter, const std::string &origin) {
  if (!isIdentifier(parameter.name) || parameter.name == "defined")
    throw UsageError(origin + ": '" + parameter.name + "' cannot be the name of a macro");
  if (parameter.values.empty())
    throw UsageError(origin + ": it has no values");
  std::set<StringRef> seen;
  for (StringRef value : parameter.values) {
    if (value.empty())
      throw UsageError(origin + ": a value is empty");
    if (value.find_first_of(StringRef("\r\n\0", 3)) != StringRef::npos || value.ends_with("\\") ||
        value.contains("/*") ||
        value.contains("?"
                       "?/"))
      throw UsageError(origin + ": a value must be one line, without a comment");
    if (!seen.insert(value).second)
      throw UsageError(origin + ": the value " + value.str() + " is given twice");
  }
}

void nameParameters(ExpressionNames &names, const std::vector<TuningParameter> &parameters) {
  names.parameters.clear();
  for (const TuningParameter &parameter : parameters) {
    std::vector<Term> terms;
    for (const std::string &value : parameter.values) {
      terms.push_back(Term::ofMacro(value));
      // So TYPE == float4 needs no quotes.
      if (isIdentifier(value))
        names.constants.try_emplace(value, terms.back());
    }
    names.parameters.emplace_back(parameter.name, Term::listOf(std::move(terms)));
  }
}

bool holds(const Expression &restriction, const MacroChoice &choice) {
  try {
    return restriction.evaluate(choice).isTrue();
  } catch (const LocatedUsageError &) {
    return false;
  }
}

bool startWithAllowedValues(std::vector<TuningParameter> &parameters,
                            const std::vector<Expression> &restrictions) {
  // Each restriction is tested as soon as its last parameter has a value.
  std::vector<std::vector<const Expression *>> due(parameters.size() + 1);
  std::set<size_t> restricted;
  for (const Expression &restriction : restrictions) {
    const std::set<size_t> &used = restriction.parameters();
    due[used.empty() ? 0 : *used.rbegin() + 1].push_back(&restriction);
    restricted.insert(used.begin(), used.end());
  }
  MacroChoice choice(parameters.size());
  constexpr uint64_t mostSteps = 20'000'000;
  uint64_t steps = 0;
  std::function<bool(size_t)> completes = [&](size_t chosen) {
    if (++steps > mostSteps)
      throw UsageError("too few values meet the restrictions to find any; put some that do first");
    if (!llvm::all_of(due[chosen], [&](const Expression *each) { return holds(*each, choice); }))
      return false;
    if (chosen == parameters.size())
      return true;
    size_t count = restricted.contains(chosen) ? parameters[chosen].values.size() : 1;
    for (choice[chosen] = 0; choice[chosen] < count; ++choice[chosen])
      if (completes(chosen + 1))
        return true;
    choice[chosen] = 0;
    return false;
  };
  if (!completes(0))
    return false;
  for (auto [parameter, index] : llvm::zip(parameters, choice)) {
    auto chosen = parameter.values.begin() + index;
    std::rotate(parameter.values.begin(), chosen, chosen + 1);
  }
  return true;
}

std::string describeChoice(const std::vector<TuningParameter> &parameters,
                           const MacroChoice &choice) {
  std::vector<std::string> parts;
  for (auto [parameter, index] : llvm::zip(parameters, choice))
    parts.push_back(parameter.name + "=" + parameter.values[index]);
  return llvm::join(parts, ", ");
}

std::vector<std::string> parametersIn(const std::string &text,
                                      const std::vector<TuningParameter> &parameters) {
  std::set<std::string> words;
  addWords(words, text);
  std::vector<std::string> names;
  for (const TuningParameter &parameter : parameters)
    if (words.contains(parameter.name))
      names.push_back(parameter.name);
  return names;
}

Diagnostics findIdleParameters(const Subject &subject,
                               const std::vector<TuningParameter> &parameters,
                               const std::string &launch) {
  Diagnostics found;
  std::set<std::string> words;
  bool hasUnreadHeaders = false;
  auto addUnused = [&](Severity severity) {
    addWords(words, launch);
    for (const MacroOption &macro : subject.fold.build.macros)
      addWords(words, macro.value());
    for (const TuningParameter &parameter : parameters)
      for (const std::string &value : parameter.values)
        if (!Term::ofMacro(value).number())
          addWords(words, value);
    for (const TuningParameter &parameter : parameters)
      if (!words.contains(parameter.name) && parameter.values.size() > 1)
        found.push_back({severity, withNearest("neither " + subject.source.name +
                                                   " nor the launch uses the tuning parameter '" +
                                                   parameter.name + "'",
                                               parameter.name, words)});
  };
  auto readSource = [&] {
    std::unique_ptr<ParsedUnit> unit = parseAsFolded(subject.source, subject.fold);
    const Preprocessed &read = unit->tokens().source;
    ptrdiff_t includes = 0;
    for (const SourceFile &file : read.files)
      if (file.role != SourceFile::Role::System) {
        addWords(words, file.text);
        includes +=
            std::ranges::count(findDirectives(file.text), "include", &DirectiveLine::keyword);
      }
    hasUnreadHeaders =
        includes > std::ranges::count(read.directives, Directive::Kind::Include, &Directive::kind);
    for (const Directive &directive : read.directives)
      if (directive.kind == Directive::Kind::Define &&
          std::ranges::count(parameters, directive.text, &TuningParameter::name))
        found.push_back(unit->tokens().diagnose(
            Severity::Error, directive.place,
            "the source defines the tuning parameter '" + directive.text +
                "' itself, which overrides its values; put this line between '#ifndef " +
                directive.text + "' and '#endif'"));
  };
  try {
    runOnLargeStack(readSource);
  } catch (Refusal &refusal) {
    found = std::move(refusal.reasons);
    found.push_back(
        {Severity::Note, "it was read with the first values: " +
                             describeChoice(parameters, MacroChoice(parameters.size()))});
    // A misspelt name leaves the real one undefined.
    addWords(words, subject.source.text);
    addUnused(Severity::Note);
    throw Refusal(std::move(found));
  }
  addUnused(hasUnreadHeaders ? Severity::Warning : Severity::Error);
  return found;
}

} // namespace clfold
