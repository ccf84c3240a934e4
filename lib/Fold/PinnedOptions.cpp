#include "clfold/Fold/PinnedOptions.h"

#include "clfold/Frontend/Encoding.h"
#include "clfold/Rewrite/Rewriter.h"
#include "clfold/Support/UsageError.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::join_items;
using llvm::StringRef;

std::string pin(const MacroOption &macro) {
  const std::string &name = macro.name;
  std::string value = macro.value();
  std::string definition =
      join_items("", "#define ", StringRef(macro.argument).split('=').first, " ", value, "\n");
  if (int64_t number = 0; !StringRef(value).getAsInteger(10, number))
    return join_items("", "#if defined(", name, ") && (", name, ") != ", value,
                      "\n#error \"clfold: this program was made for -D", harmless(macro.argument),
                      ". Build it with that value, or with none.\"\n#endif\n#undef ", name, "\n",
                      definition);
  // #if cannot compare other values, but a second definition must repeat the first.
  return "#pragma clang diagnostic push\n#pragma clang diagnostic error \"-Wmacro-redefined\"\n" +
         definition + "#pragma clang diagnostic pop\n";
}

} // namespace

std::string pinOptions(std::string output, const BuildOptions &build,
                       std::span<const std::string> names) {
  if (names.empty())
    return output;
  std::string block = "// The code and its launch go with these values, so they need no -D.\n";
  for (const std::string &name : names) {
    const MacroOption *macro = build.findMacro(name);
    if (!macro || !macro->defines)
      throw UsageError(join_items("", "--pin ", name, " needs a -D", name));
    block += pin(*macro);
  }
  block = withLineEnding(block, lineEndingOf(output));
  if (StringRef(output).contains(block))
    return output;
  // A header says how to launch the program, so it stays at the top. Other text keeps its lines.
  StringRef rest = output;
  if (!rest.starts_with("// Folded by clfold"))
    return block + withLineEnding("#line 1\n", lineEndingOf(output)) + output;
  while (rest.starts_with("//") && !rest.starts_with("// The fold rests"))
    rest = rest.split('\n').second;
  return output.insert(output.size() - rest.size(), block);
}

} // namespace clfold
