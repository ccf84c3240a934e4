// What a proved bit count becomes.
#pragma once

namespace clfold {

enum class PopcountForm {
  AsWritten,
  Builtin, ///< The device's own instruction, wherever the preprocessor finds one.
  Masks,   ///< Portable arithmetic, which some drivers vectorise better.
};

} // namespace clfold
