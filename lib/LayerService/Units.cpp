#include "Units.h"

#include "clfold/Frontend/Encoding.h"
#include "clfold/Layer/ShownExtensions.h"
#include "clfold/Support/Files.h"
#include "clfold/Verify/Subject.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::StringRef;
namespace fs = std::filesystem;

[[noreturn]] void refuse(std::string message) {
  throw Refusal(Diagnostic{Diagnostic::Severity::Error, std::move(message)});
}

/// Without -cl-std, a device compiles its highest version 1.x, unless the probe saw another.
unsigned defaultVersion(const Record &request) {
  for (const std::string &macro : request.all("macro"))
    for (unsigned version : {110, 120, 200, 300})
      if (macro == "__OPENCL_C_VERSION__=" + std::to_string(version))
        return version;
  std::string language = deviceOf(request).device.languageVersion;
  if (language.empty() && !request.text("profile").empty())
    return BuildOptions().version;
  return language.empty() || language.starts_with("OpenCL C 1.0") ? 100
         : language.starts_with("OpenCL C 1.1")                   ? 110
                                                                  : 120;
}

std::string writeHeaders(const Record &unit, const fs::path &folder) {
  std::vector<std::string> headers = unit.all("header");
  // Of two with one name, the first counts.
  for (const std::string &encoded : llvm::reverse(headers)) {
    Record header = Record::decode(encoded).value_or(Record());
    fs::path name = fs::path(header.text("name")).lexically_normal();
    if (name.is_absolute() || llvm::is_contained(name, ".."))
      refuse("the header '" + header.text("name") + "' has a name that leads out of its folder");
    fs::create_directories((folder / name).parent_path());
    writeBytes(folder / name, header.text("text"));
  }
  return headers.empty() ? "" : folder.string();
}

/// The tokens of each declaration at file scope.
std::set<std::string> declarationsIn(const ParsedUnit &unit) {
  std::set<std::string> declarations;
  const TokenStream &tokens = unit.tokens();
  std::string text;
  int depth = 0;
  for (TokenIndex at = 0; at < tokens.size(); ++at) {
    std::string_view token = tokens[at].text;
    text.append(token).append(" ");
    depth += (token == "{") - (token == "}");
    if (depth == 0 && (token == ";" || token == "}"))
      declarations.insert(std::exchange(text, ""));
  }
  return declarations;
}

} // namespace

Profile deviceOf(const Record &request) {
  if (std::string text = request.text("profile"); !text.empty())
    return parseProfiles(text, "the profile").at(0);
  Profile profile;
  profile.device.maxWorkGroupSize = maxGroupItems;
  profile.device.name = request.text("device name");
  profile.device.type = request.text("type");
  profile.device.platform = request.text("platform");
  profile.device.platformVersion = request.text("platform version");
  profile.device.vectorWidth = request.number("vector width");
  for (const std::string &text : request.all("warp width"))
    if (std::optional<uint64_t> width = parseCount(text, maxGroupItems))
      profile.device.subGroupSizes.push_back(*width);
  profile.device.languageVersion = request.text("language version");
  uint64_t major = request.number("major capability");
  profile.device.architecture = major ? nvidiaProcessor(major, request.number("minor capability"))
                                      : amdProcessorIn(profile.device.name);
  profile.device.version = request.text("device version");
  profile.device.hasImages = request.number("images");
  profile.device.features = request.all("feature");
  std::string extensions = request.text("extensions");
  for (StringRef name : llvm::split(extensions, ' '))
    profile.device.extensions.push_back(name.str());
  return profile;
}

std::string optionsOfUnit(const std::string &unit, const Record &request) {
  std::string options = Record::decode(unit).value_or(Record()).text("options");
  if (request.number("sub-group size") &&
      !llvm::is_contained(deviceOf(request).device.extensions, requiredWidthExtension))
    options += llvm::join_items("", " -D", requiredWidthExtension, "=1");
  return options;
}

std::vector<WholeProgram> readUnits(const Record &request, Surroundings &surroundings) {
  std::vector<WholeProgram> units;
  for (const std::string &encoded : request.all("unit")) {
    Record given = Record::decode(encoded).value_or(Record());
    std::optional<std::string> text = decodeSource(given.text("text"));
    if (!text)
      refuse("the source is not text");
    std::string folder = writeHeaders(given, surroundings.scratch() / std::to_string(units.size()));
    WholeProgram &unit = units.emplace_back(
        WholeProgram{{"<source>", std::move(*text), &surroundings.filesLookedFor}});
    BuildOptions &build = unit.options.build;
    build.version = defaultVersion(request);

    if (std::string options = optionsOfUnit(encoded, request); !StringRef(options).trim().empty())
      unit.words = splitCommand(options);
    // The driver has accepted every option, and those that we do not know are its own.
    for (std::span<const std::string> rest = unit.words; !rest.empty();)
      rest = rest.subspan(std::max<size_t>(build.take(rest), 1));
    surroundings.redirect(build);
    if (!folder.empty())
      build.includeFolders.insert(build.includeFolders.begin(), folder);
    unit.options.popcount = PopcountForm::AsWritten;
    unit.options.pastesHeaders = true;
    fitToDevice(unit.options, deviceOf(request));
    unit.options.limits = {};
    if (uint64_t width = request.number("sub-group size"))
      unit.options.subGroupSize = width;
    unit.options.isLockstep = !request.text("lockstep").empty();
    for (const std::string &macro : request.all("macro")) {
      std::string name = StringRef(macro).split('=').first.str();
      std::erase_if(unit.options.deviceMacros,
                    [&](const MacroOption &known) { return known.name == name; });
      unit.options.deviceMacros.push_back({name, macro, name != macro});
    }
  }
  return units;
}

std::unique_ptr<ParsedUnit> parseUnit(const WholeProgram &unit) {
  return parseAsFolded(unit.source, unit.options);
}

bool readAlike(const WholeProgram &one, const WholeProgram &other) {
  return declarationsIn(*parseUnit(one)) == declarationsIn(*parseUnit(other));
}

std::string withHeaders(const WholeProgram &unit) {
  if (!StringRef(unit.source.text).contains("include") && unit.options.build.forcedIncludes.empty())
    return unit.source.text;
  FoldOptions options = onlyReading(unit.options);
  options.pastesHeaders = true;
  FoldResult result = fold(unit.source, options);
  if (!result.output)
    throw Refusal(result.diagnostics);
  return *result.output;
}

WholeProgram linkUnits(const std::vector<WholeProgram> &units) {
  if (units.size() == 1)
    return units.front();
  std::set<std::string> expected;
  std::string plain;
  std::string separated;
  for (const WholeProgram &unit : units) {
    std::unique_ptr<ParsedUnit> parsed = parseUnit(unit);
    expected.merge(declarationsIn(*parsed));
    std::string text = withHeaders(unit) + "\n\n";
    if (unit.words != units.front().words || StringRef(text).contains("FP_CONTRACT"))
      refuse("its program is linked from parts with different options or floating-point pragmas");
    plain += text;
    separated += text;
    for (const Macro &macro : parsed->tokens().source.macros)
      if (macro.origin == Macro::Origin::Source)
        separated += llvm::join_items("", "#undef ", macro.name, "\n");
  }
  // With their macros undefined, units do not affect each other, but a shared header's structs are
  // defined twice. Either way, every declaration must come out as it does alone.
  WholeProgram whole = units.front();
  whole.options.build.forcedIncludes.clear();
  std::string reason = "a macro of one changes another";
  for (const std::string *text : {&separated, &plain}) {
    whole.source.text = *text;
    try {
      if (declarationsIn(*parseUnit(whole)) == expected)
        return whole;
    } catch (const Refusal &refusal) {
      reason = refusal.what();
    }
  }
  refuse("its program is linked from parts that cannot be read as one: " + reason);
}

} // namespace clfold
