// #if compares numbers, and takes 16, 16u, 16L and 4*4 for the same. C does not: `-1 < N` and
// `x / N` tell them apart. So values are compared by spelling, which takes pasting them into a
// name:
//
//     -DN=16     CLFOLD_16_IS_16_       defined
//     -DN=16u    CLFOLD_16_IS_16u_      undefined, so 0
//     -DN=16*x   CLFOLD_16_IS_16 * x_   the last underscore keeps the first name undefined
//     -DN=16.0f                         no token, so the preprocessor stops by itself
//
// The defined name has an odd value, which no expression of the third kind gives by accident.
#include "MacroChecks.h"

#include "clfold/Rewrite/Rewriter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clfold {
namespace {

using llvm::join_items;
using llvm::StringRef;

constexpr const char *pastingMacros =
    "// The fold rests on these values, as they are spelled: #if would take 16u for 16.\n"
    "#define CLFOLD_GLUE(a, b) a##b##_\n"
    "#define CLFOLD_SPELL(a, b) (CLFOLD_GLUE(a, b))\n";

/// Both `16` and `(16)` become `CLFOLD_OPEN 16`, whose first word is then pasted away.
constexpr const char *unbracketingMacros = "#define CLFOLD_OPEN(x) CLFOLD_OPEN x\n"
                                           "#define CLFOLD_NO_CLFOLD_OPEN\n"
                                           "#define CLFOLD_NO(x) CLFOLD_NO_##x\n"
                                           "#define CLFOLD_DROP(x) CLFOLD_NO(x)\n"
                                           "#define CLFOLD_BARE(x) CLFOLD_DROP(CLFOLD_OPEN x)\n";

bool isInteger(StringRef value) {
  static const llvm::Regex literal(
      R"(^\(? *[-+]?(0[xX][0-9a-fA-F]+|[0-7]+|[1-9][0-9]*)[uU]?[lL]?[uU]? *\)?$)");
  return literal.match(value) && value.count('(') == value.count(')');
}

bool isTypeName(StringRef value) {
  static const llvm::Regex type(
      "^(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?$|^unsigned$");
  return type.match(value);
}

class CheckWriter {
public:
  void addOption(const MacroOption &macro, bool isDevices) {
    std::string value = macro.value();
    std::string message = "with -D" + harmless(macro.argument) +
                          ". Build it with that option, or fold the original again.";
    // A sign cannot be pasted, and a driver spells its own macros as it likes.
    if (isInteger(value) && (isDevices || value.find_first_of("+-") != std::string::npos))
      add(join_items("", "defined(", macro.name, ") && (", macro.name, ") == ", value), message);
    else if (isInteger(value) || isTypeName(value))
      add(isSpelled(macro.name, value), message);
  }

  void addDefault(const std::string &name, const std::string &value) {
    add("!defined(" + name + ") || " + isSpelled(name, value),
        join_items("", "for the default ", name, "=", value,
                   ". Build it with that value, or fold the original again with this build's -D."));
  }

  std::string text() const { return llvm::join(definitions, "") + checks; }

private:
  std::string isSpelled(const std::string &name, StringRef value) {
    StringRef word = value.trim("( )");
    bool isBracketed = value.contains('(');
    std::string prefix = join_items("", "CLFOLD_", word, "_IS_");
    std::string marker = join_items("", prefix, word, "_");
    definitions.insert(pastingMacros);
    if (isBracketed)
      definitions.insert(unbracketingMacros);
    definitions.insert("#define " + marker + " 0xF01D\n");
    if (!isBracketed)
      return join_items("", "CLFOLD_SPELL(", prefix, ", ", name, ") == ", marker);
    // The right side uses CLFOLD_OPEN in every build, which keeps -Wunused-macros quiet.
    return join_items("", "CLFOLD_SPELL(", prefix, ", CLFOLD_BARE(", name, ")) == CLFOLD_BARE((",
                      marker, "))");
  }

  /// A test that does not even parse counts as false, so the message belongs under #else.
  void add(const std::string &test, const std::string &message) {
    checks += join_items("", "#if ", test, "\n#else\n#error \"clfold: this program was folded ",
                         message, "\"\n#endif\n");
  }

  llvm::SetVector<std::string, std::vector<std::string>, Words> definitions;
  std::string checks;
};

} // namespace

std::string writeMacroChecks(const FoldOptions &options, const PinnedMacros &pinned) {
  CheckWriter writer;
  for (const auto &[name, defaultValue] : pinned) {
    const MacroOption *option = options.build.findMacro(name);
    if (defaultValue)
      writer.addDefault(name, *defaultValue);
    else if (option && option->defines && !option->argument.starts_with(name + "("))
      writer.addOption(*option, isDevicesOwn(*option, options));
  }
  return writer.text();
}

bool isDevicesOwn(const MacroOption &macro, const FoldOptions &options) {
  return llvm::any_of(options.deviceMacros, [&](const MacroOption &own) {
    return own.defines && own.argument == macro.argument;
  });
}

} // namespace clfold
