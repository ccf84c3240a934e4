// Reading printed code, and making it from the source.
#pragma once

#include "clfold/Frontend/TokenStream.h"
#include "clfold/Rewrite/Code.h"

namespace clfold {

/// Whether the piece is made of tokens that the compiler will see.
bool isWords(const Piece &piece);

/// Whether the last token of `left` and the first of `right` could lex as one.
bool wouldFuse(std::string_view left, std::string_view right);

/// The tokens that the text of `printed` must expand to, run together.
std::string tokenText(const Code &printed);

/// The text with every macro expanded, for a reader who follows the passes.
std::string plainText(const Code &printed);

/// The source tokens `range`, unchanged.
Code sourceCode(const TokenStream &tokens, TokenRange range);

} // namespace clfold
