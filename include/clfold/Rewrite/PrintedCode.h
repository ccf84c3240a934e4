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

/// Gives generated punctuation its place in the source wherever it follows what it followed there,
/// so that `if(a)` and `int i=0` keep their spacing.
void adoptPunctuation(const TokenStream &tokens, Code &printed);

/// The source tokens `range`, unchanged.
Code sourceCode(const TokenStream &tokens, TokenRange range);

} // namespace clfold
