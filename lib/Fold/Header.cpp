#include "Header.h"

#include "Rewriter.h"
#include "clfold/Fold/EarlierFolds.h"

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
  if (mapping.logical == mapping.physical)
    return line + " (it fits)\n";
  line += " (" + std::to_string(mapping.trips().items()) + " items each, " +
          (mapping.layout == Layout::Strided ? "strided" : "blocked");
  if (kernel.addedLocalBytes)
    line += ", " + std::to_string(kernel.addedLocalBytes) + " more bytes of local memory";
  return line + ")\n";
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

std::string describeOptions(const BuildOptions &options, const Words &pinnedMacros) {
  std::string listed;
  std::string checks;
  for (const MacroOption &macro : options.macros) {
    if (&macro != options.findMacro(macro.name))
      continue;
    std::string option = harmless((macro.defines ? "-D" : "-U") + macro.argument);
    bool isChecked = pinnedMacros.contains(macro.name) &&
                     (isInteger(macro.value()) || isTypeName(macro.value())) &&
                     !macro.argument.starts_with(macro.name + "(");
    if (isChecked)
      checks += llvm::join_items(
          "", testForChange(macro), "\n#error \"clfold: this program was folded with ", option,
          ". Build it with that option, or fold the original again.\"\n#endif\n");
    if (!isChecked || !isInteger(macro.value()))
      listed += "//   " + option + "\n";
  }
  return (listed.empty() ? ""
                         : "// Build it with the options that it was folded with:\n" + listed) +
         checks;
}

} // namespace

std::string writeHeader(const std::vector<FoldedKernel> &kernels, const BuildOptions &options,
                        const Words &pinnedMacros) {
  std::string text = std::string(title) + " Edit the original, not this file.\n";
  for (const FoldedKernel &kernel : kernels)
    text += describe(kernel);
  text += "// Launch as many work-groups as before, at the physical size: in each dimension, the\n"
          "// global size becomes global / logical * physical. Offsets and arguments stay.\n";
  return text + describeOptions(options, pinnedMacros) + "\n";
}

std::string writeOptionChecks(const BuildOptions &options, const Words &pinnedMacros) {
  return pinnedMacros.empty() ? "" : describeOptions(options, pinnedMacros) + "\n";
}

std::vector<FoldedKernel> readHeaders(std::string_view text) {
  static const llvm::Regex record(
      "^//   ([^ :]+): logical size ([0-9x]+), physical size ([0-9x]+) ");
  auto sizeOf = [](llvm::StringRef written) {
    std::string extents = written.str();
    std::ranges::replace(extents, 'x', ',');
    return parseSize(extents);
  };
  std::vector<FoldedKernel> kernels;
  for (size_t at = 0; (at = text.find(title, at)) != std::string_view::npos; ++at) {
    llvm::StringRef rest = llvm::StringRef(text.substr(at)).split('\n').second;
    llvm::SmallVector<llvm::StringRef, 4> parts;
    for (; record.match(rest.split('\n').first, &parts); rest = rest.split('\n').second)
      if (std::optional<Size> logical = sizeOf(parts[2]), physical = sizeOf(parts[3]);
          logical && physical)
        kernels.push_back({parts[1].str(), {*logical, *physical}});
  }
  return kernels;
}

} // namespace clfold
