#include "PinLines.h"

#include "clfold/Rewrite/LineMap.h"
#include "clfold/Rewrite/Rewriter.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

std::string errorFor(const Preprocessed &source, const Conditional &conditional) {
  std::string test;
  for (const RawToken &token :
       lexRaw(source.textAt({conditional.file, conditional.branches[0].directive})))
    test += (test.size() > 1 ? " " : "") + token.text;
  return "#error \"clfold: this program was folded for another branch of '" + harmless(test) +
         "'. Fold the original again, with -D and -U options that match this build.\"";
}

/// An #if, #elif, #ifdef or the like, with the opposite test.
std::string negated(std::string_view line) {
  std::vector<RawToken> tokens = lexRaw(line);
  llvm::StringRef keyword = tokens[1].text;
  std::string_view test = Span{tokens[2].span.begin, tokens.back().span.end}.of(line);
  if (keyword.consume_back("ndef"))
    return llvm::join_items("", "#", keyword, "def ", test);
  if (keyword.consume_back("def"))
    return llvm::join_items("", "#", keyword, "ndef ", test);
  return llvm::join_items("", "#", keyword, " !(", test, ")");
}

} // namespace

std::string pinAfter(const Preprocessed &source, const Directive &branch) {
  const Conditional &conditional = source.conditionals[branch.subject];
  if (conditional.taken != noIndex &&
      conditional.branches[conditional.taken].directive.begin == branch.place.span.begin)
    return "";
  return "\n" + errorFor(source, conditional);
}

std::string pinBefore(const Preprocessed &source, const Directive &endif) {
  const Conditional &conditional = source.conditionals[endif.subject];
  if (conditional.taken == noIndex || conditional.branches.back().isElse)
    return "";
  return "#else\n" + errorFor(source, conditional) + "\n";
}

std::string pinAlone(const Preprocessed &source, uint32_t conditional) {
  const Conditional &shape = source.conditionals[conditional];
  std::string text;
  for (uint32_t at = 0; at < shape.branches.size() && at <= shape.taken; ++at) {
    std::string_view line = source.textAt({shape.file, shape.branches[at].directive});
    if (!shape.branches[at].isElse)
      text += llvm::join_items("\n", at == shape.taken ? negated(line) : std::string(line),
                               errorFor(source, shape), "");
  }
  return text + "#endif\n";
}

std::string withDirectives(const std::string &text, const std::string &lines, bool startsLine) {
  if (lines.empty())
    return text;
  std::string plain = withMarksBlanked(text);
  std::vector<RawToken> tokens = lexRaw(plain, Comments::Keep);
  if (tokens.empty() || (tokens[0].text != "{" && tokens[0].text != ";"))
    return (startsLine ? "" : "\n") + lines + text;
  size_t end = tokens[0].span.end;
  for (size_t at = 1;
       at < tokens.size() && tokens[at].kind == TokenKind::Comment && !tokens[at].startsLine; ++at)
    end = tokens[at].span.end;
  return text.substr(0, end) + "\n" + lines + text.substr(end + (text[end] == '\n'));
}

} // namespace clfold
