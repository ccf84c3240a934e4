// The comments and pragmas between statements.
#pragma once

#include "clfold/Frontend/TokenStream.h"
#include "clfold/Rewrite/Code.h"

namespace clfold {

/// A comment, or a pragma that is not about one loop or block.
struct Trivia {
  enum class Position : uint8_t { OwnLine, AfterHeader, AfterBrace };

  std::string text;
  bool afterBlankLine = false; ///< Empty text stands for the blank line alone.
  Position position = Position::OwnLine;
};

/// What stands in front of `token`, without what trails the statement before it.
std::vector<Trivia> triviaBefore(const TokenStream &tokens, TokenIndex token);

/// The comments on the rest of the line on which the token before `token` stands.
std::string trailingCommentBefore(const TokenStream &tokens, TokenIndex token);

/// The comments in front of `token` that no inactive branch or directive hides.
std::vector<RawToken> commentsBefore(const TokenStream &tokens, TokenIndex token);

enum class PragmaKind { LoopHint, FloatingPoint, Packing, MacroState, Other };

PragmaKind classifyPragma(std::string_view text);

/// The pragmas of one kind in front of `token`.
Code pragmasBefore(const TokenStream &tokens, TokenIndex token, PragmaKind kind);

Code makePragma(std::string text, uint32_t directive = noIndex);

} // namespace clfold
