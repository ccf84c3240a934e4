#include "T1File.h"

#include "Parameters.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Support/Files.h"
#include "clfold/Survey/Survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <nlohmann/json.hpp>

namespace clfold {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using Severity = Diagnostic::Severity;

constexpr const char *axes[] = {"X", "Y", "Z"};

JsonValue readJson(const std::string &path) {
  std::optional<std::string> text = decodeSource(readBytes(path));
  if (!text)
    throw LaunchError(path + ": not valid JSON: it is not text");
  return JsonValue::parse(*text, path);
}

void checkKernel(const JsonValue &kernel) {
  if (JsonValue language = kernel.at("Language");
      !StringRef(language.string()).equals_insensitive("OpenCL"))
    language.fail("clfold tunes OpenCL, not " + language.string());
  for (const char *key : {"SharedMemory", "KernelTypeNames", "Modifiers"})
    if (std::optional<JsonValue> value = findT1Key(kernel, key);
        value && !value->json().empty() && value->json() != 0 && value->json() != "0")
      value->fail(key == StringRef("Modifiers")
                      ? "these are not read; write GlobalSize and LocalSize as expressions"
                      : "this has a meaning only for CUDA");
}

Diagnostics noteIdleKeys(const JsonValue &root) {
  Diagnostics notes;
  auto note = [&](const std::optional<JsonValue> &object, const char *key, const char *reason) {
    if (std::optional<JsonValue> value = object ? findT1Key(*object, key) : std::nullopt;
        value && value->json() != false && !value->json().empty())
      notes.push_back({Severity::Note, value->place() + " is not used: " + reason});
  };
  JsonValue kernel = root.at("KernelSpecification");
  note(root, "Search", "clfold has one search");
  note(findT1Key(root, "General"), "OutputFile", "--results writes the measurements");
  note(kernel, "SimulationInput", "every time is measured");
  note(kernel, "Profiling", "only times are measured");
  auto checkKeys = [&](const JsonValue &object, const std::set<std::string> &known) {
    for (const auto &member : object.json().items())
      if (!known.contains(member.key()))
        notes.push_back({Severity::Warning,
                         withNearest(object.place() + ": the key '" + member.key() + "' is unknown",
                                     member.key(), known)});
  };
  checkKeys(root, {"$schema", "General", "ConfigurationSpace", "KernelSpecification", "Search",
                   "Budget", "BenchmarkConfig"});
  checkKeys(root.at("ConfigurationSpace"), {"TuningParameters", "Conditions"});
  checkKeys(kernel, {"Language",     "Device",          "CompilerOptions",    "Profiling",
                     "KernelName",   "KernelFile",      "KernelTypeNames",    "GlobalSizeType",
                     "SharedMemory", "SimulationInput", "GlobalSize",         "LocalSize",
                     "Arguments",    "Modifiers",       "ReferenceArguments", "ProblemSize",
                     "GridDivX",     "GridDivY",        "GridDivZ",           "BenchmarkName",
                     "Stream"});
  return notes;
}

/// Kernel Tuner also looks in the working folder, and in the one above the file's.
fs::path findSource(const fs::path &folder, const fs::path &name) {
  for (const fs::path &place : {folder / name, name, folder / ".." / name})
    if (fs::exists(place))
      return place.lexically_normal();
  return folder / name;
}

std::vector<std::string> readOptions(const JsonValue &kernel, const fs::path &folder) {
  std::optional<JsonValue> options = findT1Key(kernel, "CompilerOptions");
  if (!options)
    return {};
  std::vector<std::string> words;
  for (const JsonValue &option : options->isArray() ? options->elements() : std::vector{*options})
    if (std::string text = option.string(); !StringRef(text).trim().empty())
      llvm::append_range(words, option.locating([&] { return splitCommand(text); }));
  for (size_t at = 0; at < words.size();) {
    BuildOptions build;
    size_t count = build.take(std::span(words).subspan(at));
    if (count == 0)
      options->fail("'" + words[at] + "' is no build option of OpenCL");
    at += count;
    for (const std::string &headers : build.includeFolders)
      if (fs::exists(folder / headers))
        words[at - 1] = (count == 1 ? "-I" : "") + (folder / headers).string();
  }
  return words;
}

TuningParameter readParameter(const JsonValue &entry) {
  JsonValue values = entry.at("Values");
  TuningParameter parameter{
      entry.at("Name").string(),
      valuesOf({values.isString() ? values.string() : values.json().dump(), values.place()})};
  checkParameter(parameter, entry.place());
  if (std::optional<JsonValue> usual = findT1Key(entry, "Default")) {
    std::string text = usual->isString() ? usual->string() : valuesOf(t1Formula(*usual)).front();
    std::optional<double> number = Term::ofMacro(text).number();
    auto found = llvm::find_if(parameter.values, [&](const std::string &value) {
      return value == text || (number && Term::ofMacro(value).number() == number);
    });
    if (found == parameter.values.end())
      usual->fail(text + " is none of the Values");
    std::rotate(parameter.values.begin(), found, found + 1);
  }
  return parameter;
}

/// Always of three dimensions.
Formulas readSize(const JsonValue &size) {
  size.allowKeys({"X", "Y", "Z"});
  Formulas extents{t1Formula(size.at("X"))};
  for (const char *axis : llvm::drop_begin(axes)) {
    std::optional<JsonValue> extent = findT1Key(size, axis);
    extents.push_back(extent ? t1Formula(*extent) : Formula{"1", size.place()});
  }
  return extents;
}

Formulas readFormulas(const JsonValue &value) {
  Formulas formulas;
  for (const JsonValue &each : value.isArray() ? value.elements() : std::vector{value})
    formulas.push_back(t1Formula(each));
  return formulas;
}

/// Kernel Tuner takes no notice of GlobalSize, so in its files that can be anything.
bool dividesProblem(const JsonValue &kernel) {
  std::optional<JsonValue> global = findT1Key(kernel, "GlobalSize");
  return findT1Key(kernel, "ProblemSize") &&
         (!global || !StringRef(global->json().dump()).contains("ProblemSize"));
}

Formulas readGlobalSize(const JsonValue &kernel, const Formulas &local) {
  Formulas groups;
  if (dividesProblem(kernel)) {
    groups = readFormulas(kernel.at("ProblemSize"));
    if (groups.empty() || groups.size() > std::size(axes))
      kernel.at("ProblemSize").fail("expected one to three sizes");
    groups.resize(std::size(axes), {"1", kernel.place()});
    for (auto [extent, axis, group] : llvm::zip(groups, axes, local)) {
      std::optional<JsonValue> given = findT1Key(kernel, std::string("GridDiv") + axis);
      std::vector<std::string> factors;
      for (const Formula &factor : given ? readFormulas(*given) : Formulas())
        factors.push_back("int(" + factor.text + ")");
      if (extent.text != "1")
        extent.text = "ceil((" + extent.text + ") / (" +
                      (factors.empty() ? group.text : llvm::join(factors, " * ")) + "))";
    }
  } else {
    groups = readSize(kernel.at("GlobalSize"));
    std::optional<JsonValue> unit = findT1Key(kernel, "GlobalSizeType");
    if (!unit || unit->oneOf({"OpenCL", "CUDA", "Vulkan"}) == "OpenCL")
      return groups;
  }
  for (auto [extent, group] : llvm::zip(groups, local))
    extent.text =
        extent.text == "1" ? group.text : "int(" + extent.text + ") * (" + group.text + ")";
  return groups;
}

} // namespace

std::optional<JsonValue> findT1Key(const JsonValue &object, const std::string &key) {
  std::optional<JsonValue> value = object.find(key);
  return value && value->json().is_null() ? std::nullopt : value;
}

std::vector<JsonValue> t1Elements(const JsonValue &object, const std::string &key) {
  std::optional<JsonValue> list = findT1Key(object, key);
  return list ? list->elements() : std::vector<JsonValue>();
}

Formula t1Formula(const JsonValue &value) {
  if (value.isArray() || value.isObject())
    value.fail("expected a number or an expression");
  return {value.isString() ? value.string() : value.json().dump(), value.place()};
}

bool isT1File(const std::string &path) {
  return fs::is_regular_file(path) &&
         StringRef(decodeSource(readBytes(path)).value_or("")).contains("\"KernelSpecification\"");
}

T1File::T1File(const std::string &path) : path(path), kernel(readJson(path)) {
  JsonValue root = kernel;
  if (root.isObject() && !root.find("KernelSpecification"))
    root.fail("this is no tuning problem in the T1 format, which has a KernelSpecification; a "
              "launch file goes after --launch");
  kernel = root.at("KernelSpecification");
  checkKernel(kernel);
  fs::path folder = fs::path(path).parent_path();
  source = findSource(folder, kernel.at("KernelFile").string());
  buildWords = readOptions(kernel, folder);

  JsonValue space = root.at("ConfigurationSpace");
  for (const JsonValue &entry : space.at("TuningParameters").elements()) {
    TuningParameter parameter = readParameter(entry);
    if (std::ranges::count(parameters, parameter.name, &TuningParameter::name))
      entry.fail("there are two parameters named '" + parameter.name + "'");
    parameters.push_back(std::move(parameter));
  }
  for (const JsonValue &condition : t1Elements(space, "Conditions"))
    conditions.push_back(t1Formula(condition.at("Expression")));

  if (std::optional<JsonValue> size = findT1Key(kernel, "ProblemSize")) {
    std::vector<Term> extents;
    for (const Formula &extent : readFormulas(*size))
      extents.push_back(Term::ofMacro(extent.text));
    constants["ProblemSize"] = size->isArray() ? Term::listOf(extents) : extents.front();
  }
  localSize = readSize(kernel.at("LocalSize"));
  globalSize = readGlobalSize(kernel, localSize);
  while (globalSize.size() > 1 && globalSize.back().text == "1")
    globalSize.pop_back();

  for (const JsonValue &entry : t1Elements(root, "Budget")) {
    std::string type =
        entry.at("Type").oneOf({"TuningDuration", "ConfigurationCount", "ConfigurationFraction"});
    JsonValue value = entry.at("BudgetValue");
    if (value.number() <= 0 || value.number() > 1e7)
      value.fail("expected a number above 0 and up to 10000000");
    (type == "TuningDuration"       ? seconds
     : type == "ConfigurationCount" ? choiceCount
                                    : choiceFraction) = value.number();
  }
  notes = noteIdleKeys(root);
}

std::string T1File::device(const WorkerCommand &worker) const {
  std::optional<JsonValue> wanted = findT1Key(kernel, "Device");
  if (!wanted)
    return "";
  std::optional<JsonValue> name = findT1Key(*wanted, "Name");
  std::optional<JsonValue> platformId = findT1Key(*wanted, "PlatformId");
  std::optional<JsonValue> deviceId = findT1Key(*wanted, "DeviceId");
  if (!name && !platformId && !deviceId)
    return "";
  Response response = WorkerClient(worker).ask(QueryRequest{}, worker.startTimeout);
  if (const auto *error = std::get_if<ErrorResponse>(&response))
    throw LaunchError(error->message);
  const std::vector<DeviceInfo> &devices = std::get<QueryResponse>(response).devices;
  uint64_t platform = 0;
  uint64_t place = 0;
  for (auto [index, each] : llvm::enumerate(devices)) {
    if (index > 0 && each.platform != devices[index - 1].platform) {
      ++platform;
      place = 0;
    }
    if (platformId || deviceId ? platform == (platformId ? platformId->unsignedInteger() : 0) &&
                                     place == (deviceId ? deviceId->unsignedInteger() : 0)
                               : StringRef(each.name).contains_insensitive(name->string()))
      return std::to_string(index);
    ++place;
  }
  wanted->fail("there is no such device; choose one of 'clfold devices' with --device");
}

std::vector<std::pair<std::string, Formula>> T1File::macrosFor(std::string_view text) const {
  if (!findT1Key(kernel, "ProblemSize"))
    return {};
  std::vector<std::pair<std::string, Formula>> macros{{"kernel_tuner", {"1", path}}};
  for (auto [index, group] : llvm::enumerate(localSize)) {
    std::string axis = StringRef(axes[index]).lower();
    std::string items = index < globalSize.size() ? globalSize[index].text : "1";
    macros.emplace_back("block_size_" + axis, group);
    macros.push_back({"grid_size_" + axis, {"ceil((" + items + ") / (" + group.text + "))", path}});
  }
  std::vector<RawToken> tokens = lexRaw(text);
  std::erase_if(macros, [&](const auto &macro) {
    return !std::ranges::count(tokens, macro.first, &RawToken::text);
  });
  return macros;
}

} // namespace clfold
