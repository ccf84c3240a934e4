#include "clfold/Rewrite/PrintedCode.h"

#include "clfold/Rewrite/Comments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {

using llvm::StringRef;
using PieceKind = Piece::Kind;

bool isWords(const Piece &piece) {
  return piece.kind == PieceKind::Token || piece.kind == PieceKind::Text;
}

bool wouldFuse(std::string_view leftText, std::string_view rightText) {
  if (leftText.empty() || rightText.empty())
    return false;
  char left = leftText.back();
  char right = rightText.front();
  // A number takes in a dot, and a sign after what looks like an exponent: 0xE+1 is one token.
  if (right == '.' || ((right == '+' || right == '-') && StringRef("eEpP").contains(left))) {
    size_t start = leftText.size();
    while (start > 0 && isWordCharacter(leftText[start - 1]))
      --start;
    if (start < leftText.size() && llvm::isDigit(leftText[start]))
      return true;
  }
  auto isOperator = [](char c) { return StringRef("+-*/%<>=!&|^.:#").contains(c); };
  if (isWordCharacter(left))
    return isWordCharacter(right) || right == '"' || right == '\'';
  return isOperator(left) && isOperator(right) && !(left == '*' && right == '*') &&
         !(left == '!' && right == '!');
}

std::string tokenText(const Code &printed) {
  std::string text;
  for (const Piece &piece : printed.pieces)
    if (isWords(piece))
      llvm::copy_if(piece.text, std::back_inserter(text), [](char c) { return !llvm::isSpace(c); });
  return text;
}

std::string plainText(const Code &printed) {
  std::string text;
  for (const Piece &piece : printed.pieces) {
    if (piece.kind == PieceKind::Line)
      text.append("\n").append(size_t{2} * piece.index, ' ');
    else if (piece.kind == PieceKind::Pragma)
      text += "\n#pragma ";
    else if (wouldFuse(text, piece.text))
      text += ' ';
    text += piece.text;
  }
  return text;
}

Code sourceCode(const TokenStream &tokens, TokenRange range) {
  Code code;
  for (TokenIndex at = range.begin; at < range.end; ++at) {
    auto [first, last] = tokens.source.directivesBefore({at, at + 1});
    for (uint32_t line = first; line < last && at > range.begin; ++line)
      if (const Directive &directive = tokens.source.directives[line];
          directive.kind == Directive::Kind::Pragma &&
          classifyPragma(directive.text) != PragmaKind::MacroState)
        code += makePragma(directive.text, line);
    code += Code::of(
        {.kind = PieceKind::Token, .source = {at, at + 1}, .text = std::string(tokens[at].text)});
  }
  return code;
}

} // namespace clfold
