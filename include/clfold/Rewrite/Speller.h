// Turns printed tokens into text, with the user's macro calls, spacing and comments back in.
#pragma once

#include "clfold/Rewrite/PrintedCode.h"
#include "clfold/Rewrite/Program.h"

namespace clfold {

struct SpellingStyle {
  TokenIndex landing = 0; ///< The text will stand where this token's macros hold.
  std::string indent = "    ";
  bool keepsMacros = true;
  bool marksOrigins = false; ///< See LineMap.h.
};

/// A macro call is written as the user wrote it if it expands, at the landing, to the tokens that
/// were printed; edits to its arguments are carried into the call. All other macros of the user's
/// are expanded, and noted among the program's assumptions.
std::string spell(Program &program, const Code &printed, const SpellingStyle &style);

/// The white space that starts the line of `place`.
std::string_view indentationAt(const Preprocessed &source, Place place);

/// One level of indentation as the statements in `body` have it.
std::string indentationOf(const TokenStream &tokens, TokenRange body);

} // namespace clfold
