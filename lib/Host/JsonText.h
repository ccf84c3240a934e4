// Names and messages come in any encoding, and JSON takes only one.
#pragma once

#include "llvm/Support/JSON.h"

namespace clfold {

inline std::string asUtf8(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

} // namespace clfold
