#include "Header.h"

#include "MacroChecks.h"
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
    else if (isDevicesOwn(macro, options))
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

std::string describeOptions(const FoldOptions &options, const PinnedMacros &pinnedMacros) {
  return listOptions(options) + writeMacroChecks(options, pinnedMacros) + "\n";
}

} // namespace

std::string writeHeader(const std::vector<FoldedKernel> &kernels, const FoldOptions &options,
                        const PinnedMacros &pinnedMacros) {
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
  if (llvm::any_of(kernels, [](const FoldedKernel &kernel) { return kernel.lacksWorkarounds; }))
    text += "#ifdef POCL_DEVICE_ADDRESS_BITS\n"
            "#warning \"clfold: this was folded for another driver, and PoCL may run it wrongly. "
            "Fold the original for this device, or for none.\"\n"
            "#endif\n";
  return text + describeOptions(options, pinnedMacros);
}

std::string writeOptionChecks(const FoldOptions &options, const PinnedMacros &pinnedMacros) {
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
