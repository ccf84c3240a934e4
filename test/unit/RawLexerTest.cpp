#include "clfold/Frontend/RawLexer.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

std::string joined(std::string_view text, Comments comments = Comments::Drop) {
  std::string result;
  for (const RawToken &token : lexRaw(text, comments))
    result += token.text + "|";
  return result;
}

TEST(RawLexer, TakesTheLongestToken) {
  EXPECT_EQ(joined("a>>=0x1.8p-2f+++'}'\"//\""), "a|>>=|0x1.8p-2f|++|+|'}'|\"//\"|");
  EXPECT_EQ(joined(""), "");
}

TEST(RawLexer, KeepsCommentsOnRequest) {
  EXPECT_EQ(joined("a /* b */ c // d"), "a|c|");
  EXPECT_EQ(joined("a /* b */ c // d", Comments::Keep), "a|/* b */|c|// d|");
}

TEST(RawLexer, JoinsContinuedLinesButSpansWhatIsWritten) {
  std::string_view text = " bar\\\nrier\n(1";
  std::vector<RawToken> tokens = lexRaw(text);
  ASSERT_EQ(tokens.size(), 3U);
  EXPECT_EQ(tokens[0].text, "barrier");
  EXPECT_EQ(tokens[0].span.of(text), "bar\\\nrier");
  EXPECT_EQ(tokens[0].kind, TokenKind::Word);
  EXPECT_EQ(tokens[1].kind, TokenKind::Punctuation);
  EXPECT_EQ(tokens[2].kind, TokenKind::Literal);
  EXPECT_TRUE(tokens[1].startsLine);
  EXPECT_FALSE(tokens[2].startsLine);
}

TEST(RawLexer, FindsDirectivesOnlyAtTheStartOfALine) {
  std::string_view text = " # define A \\\n #1\nx # y\n/*\n#if\n*/\n#\n#endif";
  std::vector<DirectiveLine> lines = findDirectives(text);
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(lines[0].keyword, "define");
  EXPECT_EQ(lines[0].span.of(text), "# define A \\\n #1");
  EXPECT_EQ(lines[1].keyword, "");
  EXPECT_EQ(lines[2].span.of(text), "#endif");
}

} // namespace
} // namespace clfold
