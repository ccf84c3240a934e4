// The leaves of the statement tree: runs of tokens in which variables are marked.
#pragma once

#include "clfold/Analysis/Effects.h"
#include "clfold/Frontend/Preprocessed.h"

#include <functional>
#include <initializer_list>

namespace clfold {

struct Variable;

struct Piece {
  enum class Kind : uint8_t {
    Token,    ///< One token of the source.
    Text,     ///< Generated, with its own spacing.
    Variable, ///< A name whose spelling and subscripts are decided later.
    Pragma,   ///< `index` is the directive.
    Inactive, ///< Text that this parse did not see: a conditional's lines and other branches.
    Comment,  ///< From the printer only.
    Line,     ///< From the printer only: a new line, indented `index` times.
  };

  Kind kind = Kind::Text;
  Access access = Access::Read;
  bool isInactive = false; ///< A variable in an inactive branch.
  uint32_t index = noIndex;
  /// The source that the piece stands for. Of a longer replacement, the first piece has it and
  /// the others have the empty range at its end.
  TokenRange source{noIndex, noIndex};
  Variable *variable = nullptr;
  std::string text;
  Place written; ///< Of the text of an inactive branch.
};

struct Code {
  std::vector<Piece> pieces;
  Effects effects;

  Code() = default;
  Code(std::string text);
  Code(const char *text) : Code(std::string(text)) {}
  Code(uint64_t number) : Code(std::to_string(number)) {}
  Code(Variable *variable, Access access = Access::Read);

  static Code of(Piece piece);

  bool empty() const { return pieces.empty(); }
  /// Generated text that ends in a word joins generated text that begins with one.
  Code &operator+=(Code other);

  /// Marks this code as the replacement of the tokens `range`.
  Code standingFor(TokenRange range) &&;

  /// The variable, if the code is nothing else.
  Variable *asVariable() const;
};

inline Code operator+(Code left, Code right) { return std::move(left += std::move(right)); }

/// Puts `parts` in place of each '$' in `pattern`.
Code compose(std::string_view pattern, std::initializer_list<Code> parts);

Code withEffects(Code code, Effects effects);

/// Visits everything in `text` that looks like an identifier.
void forEachWordIn(std::string_view text, const std::function<void(std::string_view)> &visit);

bool isWordCharacter(char c);

/// `right` if it is less, or greater, than `left`; else `left`. Each is evaluated twice. These name
/// no built-in that the user could have hidden, and like fmin they pass over a NaN on the right.
Code lesserOf(const Code &left, const Code &right);
Code greaterOf(const Code &left, const Code &right);

/// Adds brackets unless the code is a single name or number.
Code bracketed(Code code);

} // namespace clfold
