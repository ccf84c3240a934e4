// Tokens of text that the preprocessor has not touched.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

enum class TokenKind : uint8_t { Word, Literal, Punctuation, Comment };

/// A range of bytes.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
  bool empty() const { return begin == end; }
  auto operator<=>(const Span &) const = default;
  bool contains(uint32_t offset) const { return begin <= offset && offset < end; }
};

struct RawToken {
  std::string text; ///< Without line continuations, except in comments.
  Span span;
  TokenKind kind = TokenKind::Punctuation;
  bool startsLine = false;
};

enum class Comments { Drop, Keep };

std::vector<RawToken> lexRaw(std::string_view text, Comments comments = Comments::Drop);

/// One preprocessor directive, from its '#' to the end of its line.
struct DirectiveLine {
  std::string keyword;
  Span span;
};

std::vector<DirectiveLine> findDirectives(std::string_view text);

} // namespace clfold
