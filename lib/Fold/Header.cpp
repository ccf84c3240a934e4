#include "Header.h"

#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Rewrite/Rewriter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clfold {
namespace {

// Later versions read these lines, so their form changes only together with the number.
constexpr std::string_view title = "// Folded by clfold (header format 1).";

std::string describe(const FoldedKernel &kernel) {
  const Mapping &mapping = kernel.mapping;
  std::string line = "//   " + kernel.name + ": logical size " + mapping.logical.str() +
                     ", physical size " + mapping.physical.str();
  std::string end =
      kernel.originalName.empty() ? ")\n" : "), renamed from " + kernel.originalName + "\n";
  if (mapping.logical == mapping.physical)
    return line + " (it fits" + end;
  line += " (" + std::to_string(mapping.trips().items()) + " items each, " +
          (mapping.layout == Layout::Strided ? "strided" : "blocked");
  if (kernel.addedLocalBytes)
    line += ", " + std::to_string(kernel.addedLocalBytes) + " more bytes of local memory";
  return line + end;
}

bool isInteger(const std::string &value) {
  static const llvm::Regex literal(
      R"(^\(? *[-+]?(0[xX][0-9a-fA-F]+|[0-7]+|[1-9][0-9]*)[uU]?[lL]?[uU]? *\)?$)");
  return literal.match(value) && llvm::count(value, '(') == llvm::count(value, ')');
}

bool isTypeName(const std::string &value) {
  static const llvm::Regex type(
      "^(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?$|^unsigned$");
  return type.match(value);
}

/// A condition that holds if the macro has another value than the option gave it.
std::string testForChange(const MacroOption &macro) {
  if (isInteger(macro.value()))
    return llvm::join_items("", "#if !defined(", macro.name, ") || (", macro.name,
                            ") != ", macro.value());
  // The preprocessor cannot compare names, but it can paste one onto another.
  return llvm::join_items("",
                          "#define CLFOLD_PASTE(a, b) a##b\n#define CLFOLD_JOIN(a, b) "
                          "CLFOLD_PASTE(a, b)\n#define CLFOLD_",
                          macro.name, "_WAS_", macro.value(), " 1\n#if !CLFOLD_JOIN(CLFOLD_",
                          macro.name, "_WAS_, ", macro.name, ")");
}

std::string section(const char *heading, const std::vector<std::string> &entries) {
  std::string text = entries.empty() ? "" : std::string("// ") + heading + ":\n";
  for (const std::string &entry : entries)
    text += "//   " + entry + "\n";
  return text;
}

/// Only what every driver accepts is listed as an option: none knows -U, a device's own macros
/// need no -D, and each has its own rules for quotes.
std::string listOptions(const FoldOptions &options) {
  const BuildOptions &build = options.build;
  std::vector<std::string> plain;
  std::vector<std::string> quoted;
  std::vector<std::string> defined;
  std::vector<std::string> undefined;
  if (build.version != BuildOptions().version)
    plain.push_back("-cl-std=CL" + std::to_string(build.version / 100) + "." +
                    std::to_string(build.version / 10 % 10));
  llvm::append_range(plain, build.languageFlags);
  for (const MacroOption &macro : build.macros) {
    if (&macro != build.findMacro(macro.name))
      continue;
    std::string option = "-D" + macro.argument;
    if (!macro.defines)
      undefined.push_back(macro.name);
    else if (llvm::any_of(options.deviceMacros, [&](const MacroOption &own) {
               return own.defines && own.argument == macro.argument;
             }))
      defined.push_back(harmless(macro.argument));
    else if (option == harmless(option) && option.find_first_of(" '") == std::string::npos)
      plain.push_back(std::move(option));
    else
      quoted.push_back(stringLiteral(option));
  }
  return section("Build it with the options that it was folded with", plain) +
         section("It needs these options, given here as C strings; drivers quote differently",
                 quoted) +
         section("It was folded for a device that defines", defined) +
         section("It was folded for a build that does not define", undefined);
}

std::string checkOptions(const BuildOptions &options, const Words &pinnedMacros) {
  std::string checks;
  for (const MacroOption &macro : options.macros)
    if (&macro == options.findMacro(macro.name) && macro.defines &&
        pinnedMacros.contains(macro.name) &&
        (isInteger(macro.value()) || isTypeName(macro.value())) &&
        !macro.argument.starts_with(macro.name + "("))
      checks += llvm::join_items(
          "", testForChange(macro), "\n#error \"clfold: this program was folded with -D",
          harmless(macro.argument),
          ". Build it with that option, or fold the original again.\"\n#endif\n");
  return checks;
}

std::string describeOptions(const FoldOptions &options, const Words &pinnedMacros) {
  return listOptions(options) + checkOptions(options.build, pinnedMacros) + "\n";
}

} // namespace

std::string writeHeader(const std::vector<FoldedKernel> &kernels, const FoldOptions &options,
                        const Words &pinnedMacros) {
  std::string text = std::string(title) + " Edit the original, not this file.\n";
  for (const FoldedKernel &kernel : kernels)
    text += describe(kernel);
  text += "// Launch as many work-groups as before, at the physical size: in each dimension, the\n"
          "// global size becomes global / logical * physical. Offsets and arguments stay.\n";
  if (llvm::any_of(kernels, [](const FoldedKernel &kernel) {
        return kernel.mapping.logical != kernel.mapping.physical;
      }))
    text += "// With the old global size and no local size, many drivers run too many work-groups\n"
            "// and report no error.\n";
  return text + describeOptions(options, pinnedMacros);
}

std::string writeOptionChecks(const FoldOptions &options, const Words &pinnedMacros) {
  return pinnedMacros.empty() ? "" : describeOptions(options, pinnedMacros);
}

std::vector<FoldedKernel> readHeaders(std::string_view text) {
  static const llvm::Regex record("^//   ([^ :]+): logical size ([0-9x]+), physical size ([0-9x]+) "
                                  "(.*, renamed from ([^ \r]+))?");
  auto sizeOf = [](llvm::StringRef written) {
    std::string extents = written.str();
    std::ranges::replace(extents, 'x', ',');
    return parseSize(extents);
  };
  std::vector<FoldedKernel> kernels;
  for (size_t at = 0; (at = text.find(title, at)) != std::string_view::npos; ++at) {
    llvm::StringRef rest = llvm::StringRef(text.substr(at)).split('\n').second;
    llvm::SmallVector<llvm::StringRef, 6> parts;
    for (; record.match(rest.split('\n').first, &parts); rest = rest.split('\n').second)
      if (std::optional<Size> logical = sizeOf(parts[2]), physical = sizeOf(parts[3]);
          logical && physical)
        kernels.push_back({.name = parts[1].str(),
                           .mapping = {*logical, *physical},
                           .originalName = parts[5].str()});
  }
  return kernels;
}

} // namespace clfold
