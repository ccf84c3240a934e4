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

void adoptPunctuation(const TokenStream &tokens, Code &printed) {
  // Anything else in the gap could be a macro, which must stay pinned.
  auto followsSpace = [&](TokenIndex token) {
    std::optional<Place> gap = token < tokens.size() ? tokens.gapBefore(token) : std::nullopt;
    return gap && StringRef(tokens.source.textAt(*gap)).trim().empty();
  };
  std::vector<Piece> &pieces = printed.pieces;
  for (size_t at = 1; at + 1 < pieces.size(); ++at) {
    Piece &piece = pieces[at];
    TokenIndex token = pieces[at - 1].source.end;
    StringRef text = StringRef(piece.text).trim();
    if (piece.kind != PieceKind::Text || piece.source.begin != noIndex || token >= tokens.size() ||
        text.size() != 1 || !StringRef("();=,").contains(text[0]) ||
        text != StringRef(tokens[token].text) || tokens.isFromMacro(token) || !followsSpace(token))
      continue;
    bool leadsOn = pieces[at + 1].source.begin == token + 1;
    if (leadsOn ? !followsSpace(token + 1) : piece.text.ends_with(' '))
      continue;
    piece.source = {token, token + 1};
    piece.text = text.str();
  }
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
