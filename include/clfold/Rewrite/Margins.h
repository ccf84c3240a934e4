// The text around a declaration that belongs to it: comments, indentation and blank lines.
#pragma once

#include "clfold/Frontend/TokenStream.h"

namespace clfold {

/// The start of the comment lines that stand directly above `token`, or of the token itself.
uint32_t startOfIntroduction(const TokenStream &tokens, TokenIndex token);

/// The start of the line if only white space stands in front of `offset`, or else `offset`.
uint32_t startOfIndentation(std::string_view text, uint32_t offset);

/// The comments above the declaration that would go with it.
std::vector<std::string> introductionOf(const TokenStream &tokens, TokenRange declaration);

/// All that should go if the declaration does, so that no trace of it is left.
Place withMargins(const TokenStream &tokens, TokenRange declaration);

} // namespace clfold
