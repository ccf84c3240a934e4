#include "clfold/Rewrite/Comments.h"

#include "clfold/Rewrite/Variants.h"

#include <algorithm>

namespace clfold {
namespace {

bool isHidden(const Preprocessed &source, TokenIndex token, FileIndex file, uint32_t offset) {
  auto [first, last] = source.directivesBefore({token, token + 1});
  for (uint32_t at = first; at < last; ++at) {
    const Directive &directive = source.directives[at];
    if (directive.place.file != file)
      continue;
    if (directive.place.span.contains(offset))
      return true;
    if (directive.kind != Directive::Kind::Branch)
      continue;
    const Conditional &conditional = source.conditionals[directive.subject];
    for (uint32_t branch = 0; branch < conditional.branches.size(); ++branch)
      if (branch != conditional.taken && conditional.branches[branch].body.contains(offset))
        return true;
  }
  return false;
}

std::string_view gapText(const TokenStream &tokens, TokenIndex token) {
  std::optional<Place> gap = tokens.gapBefore(token);
  return gap ? tokens.source.textAt(*gap) : std::string_view();
}

bool endsInBlankLine(std::string_view text) {
  std::string_view space = text.substr(text.find_last_not_of(" \t\r\n") + 1);
  return std::ranges::count(space, '\n') > 1;
}

/// Removes the comment's own indentation from its later lines.
std::string unindented(const RawToken &comment, std::string_view gap) {
  std::string_view before = gap.substr(0, comment.span.begin);
  std::string_view indent = before.substr(before.find_last_not_of(" \t") + 1);
  std::string text;
  for (std::string_view rest = comment.text; !rest.empty();) {
    char c = rest.front();
    rest.remove_prefix(1);
    if (c != '\r')
      text += c;
    if (c == '\n' && rest.starts_with(indent))
      rest.remove_prefix(indent.size());
  }
  return text;
}

} // namespace

std::vector<RawToken> commentsBefore(const TokenStream &tokens, TokenIndex token) {
  std::optional<Place> gap = tokens.gapBefore(token);
  if (!gap || tokens.source.textAt(*gap).find('/') == std::string_view::npos)
    return {};
  std::vector<RawToken> comments = lexRaw(tokens.source.textAt(*gap), Comments::Keep);
  std::erase_if(comments, [&](const RawToken &comment) {
    return comment.kind != TokenKind::Comment ||
           isHidden(tokens.source, token, gap->file, gap->span.begin + comment.span.begin);
  });
  return comments;
}

std::string trailingCommentBefore(const TokenStream &tokens, TokenIndex token) {
  std::string_view gap = gapText(tokens, token);
  std::string text;
  for (const RawToken &comment : commentsBefore(tokens, token))
    if (comment.span.begin < gap.find('\n'))
      text += (text.empty() ? "" : " ") + unindented(comment, gap);
  return text;
}

std::vector<Trivia> triviaBefore(const TokenStream &tokens, TokenIndex token) {
  std::string_view gap = gapText(tokens, token);
  std::string_view previous = tokens[token - 1].text;
  bool followsStatement = previous == ";" || previous == "}";
  std::vector<Trivia> trivia;
  for (const RawToken &comment : commentsBefore(tokens, token))
    if (!followsStatement || comment.span.begin > gap.find('\n'))
      trivia.push_back({unindented(comment, gap),
                        endsInBlankLine(gap.substr(0, comment.span.begin)),
                        comment.span.begin > gap.find('\n') ? Trivia::Position::OwnLine
                        : previous == "{"                   ? Trivia::Position::AfterBrace
                                                            : Trivia::Position::AfterHeader});
  if (endsInBlankLine(gap))
    trivia.push_back({"", true});
  for (const Piece &pragma : pragmasBefore(tokens, token, PragmaKind::Other).pieces)
    trivia.push_back({"#pragma " + pragma.text});
  return trivia;
}

PragmaKind classifyPragma(std::string_view text) {
  if (isLoopHint(text))
    return PragmaKind::LoopHint;
  if (text.starts_with("OPENCL FP_CONTRACT") || text.starts_with("STDC ") ||
      text.starts_with("clang fp") || text.starts_with("float_control"))
    return PragmaKind::FloatingPoint;
  if (text.starts_with("pack") || text.starts_with("options align") || text.starts_with("align"))
    return PragmaKind::Packing;
  if (text.starts_with("push_macro") || text.starts_with("pop_macro") || text == "once")
    return PragmaKind::MacroState;
  return PragmaKind::Other;
}

Code makePragma(std::string text, uint32_t directive) {
  return Code::of({.kind = Piece::Kind::Pragma, .index = directive, .text = std::move(text)});
}

Code pragmasBefore(const TokenStream &tokens, TokenIndex token, PragmaKind kind) {
  Code pragmas;
  auto [first, last] = tokens.source.directivesBefore({token, token + 1});
  for (uint32_t at = first; at < last; ++at) {
    const Directive &directive = tokens.source.directives[at];
    if (directive.kind == Directive::Kind::Pragma && classifyPragma(directive.text) == kind)
      pragmas += makePragma(directive.text, at);
  }
  return pragmas;
}

} // namespace clfold
