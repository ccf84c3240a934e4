// Gives a line that the printer put together the spacing that the user gave it.
#pragma once

#include "clfold/Rewrite/PrintedCode.h"

namespace clfold {

/// The printer writes keywords and punctuation itself, as in `if (` and ` = `. Where a whole line
/// follows the source token by token, they become the source's tokens, which keep their gaps.
Code withSourceSpacing(const TokenStream &tokens, const Code &printed);

} // namespace clfold
