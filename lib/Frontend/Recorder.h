// Fills a TokenStream while Clang's preprocessor runs.
#pragma once

#include "clfold/Frontend/BuildOptions.h"
#include "clfold/Frontend/TokenStream.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace clfold {

/// Records all that `preprocessor` does from now on. If the input passes a limit on expansion or
/// nesting, a Refusal is thrown through the parser, which must not be used again.
void record(clang::Preprocessor &preprocessor, const BuildOptions &options, TokenStream &stream);

} // namespace clfold
