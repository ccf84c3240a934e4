// Code as a printer leaves it: tokens and lines, each with the source that it stands for.
#pragma once

#include "clfold/Frontend/Preprocessed.h"

#include <functional>

namespace clfold {

struct Piece {
  enum class Kind : uint8_t {
    Token,    ///< One token of the source.
    Text,     ///< Generated, with its own spacing.
    Pragma,   ///< `index` is the directive.
    Inactive, ///< Text that this parse did not see: a conditional's lines and other branches.
    Comment,
    Line, ///< A new line, indented `index` times.
  };

  Kind kind = Kind::Text;
  uint32_t index = noIndex;
  /// The source that the piece stands for. Of a longer replacement, the first piece has it and
  /// the others have the empty range at its end.
  TokenRange source{noIndex, noIndex};
  std::string text;
  Place written; ///< Of the text of an inactive branch.
};

struct Code {
  std::vector<Piece> pieces;

  Code() = default;
  Code(std::string text);
  Code(const char *text) : Code(std::string(text)) {}

  static Code of(Piece piece);

  bool empty() const { return pieces.empty(); }
  /// Generated text that ends in a word joins generated text that begins with one.
  Code &operator+=(Code other);

  /// Marks this code as the replacement of the tokens `range`.
  Code standingFor(TokenRange range) &&;
};

inline Code operator+(Code left, Code right) { return std::move(left += std::move(right)); }

/// Visits everything in `text` that looks like an identifier.
void forEachWordIn(std::string_view text, const std::function<void(std::string_view)> &visit);

bool isWordCharacter(char c);

} // namespace clfold
