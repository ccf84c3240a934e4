// Turns printed tokens into text, with the user's macro calls, spacing and comments back in.
#pragma once

#include "Program.h"

namespace clfold {

struct SpellingStyle {
  TokenIndex landing = 0; ///< The text will stand where this token's macros hold.
  std::string indent = "    ";
  bool keepsMacros = true;
};

/// A macro call is written as the user wrote it if it expands, at the landing, to the tokens that
/// were printed; edits to its arguments are carried into the call. All other macros of the user's
/// are expanded, and noted among the program's assumptions.
std::string spell(Program &program, const Code &printed, const SpellingStyle &style);

/// The tokens that the text of `printed` must expand to, run together.
std::string tokenText(const Code &printed);

/// The text with every macro expanded, for a reader who follows the passes.
std::string plainText(const Code &printed);

/// The source tokens `range`, unchanged.
Code sourceCode(const TokenStream &tokens, TokenRange range);

/// One level of indentation as the statements in `body` have it.
std::string indentationOf(const TokenStream &tokens, TokenRange body);

} // namespace clfold
