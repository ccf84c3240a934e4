#include "clfold/Frontend/Encoding.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

using namespace std::string_view_literals;

TEST(Encoding, DropsAByteOrderMark) { EXPECT_EQ(decodeSource("\xEF\xBB\xBFint"), "int"); }

TEST(Encoding, TurnsUtf16IntoUtf8) {
  EXPECT_EQ(decodeSource("\xFF\xFEx\0\xE9\0"sv), "x\xC3\xA9");
  EXPECT_EQ(decodeSource("\xFE\xFF\0x\xD8\x3D\xDE\0"sv), "x\xF0\x9F\x98\x80");
}

TEST(Encoding, LeavesExtensionsOfAsciiAlone) {
  for (const char *text : {"", "// caf\xE9\n", "// \xD6\xD0\xCE\xC4\r\n"})
    EXPECT_EQ(decodeSource(text), text);
}

TEST(Encoding, DropsTerminators) { EXPECT_EQ(decodeSource("int\0\0"sv), "int"); }

TEST(Encoding, RejectsWhatIsNotText) {
  EXPECT_FALSE(decodeSource("i\0n\0t\0"sv)) << "UTF-16 without a mark";
  EXPECT_FALSE(decodeSource("\xFF\xFEx\0y"sv)) << "half a unit";
  EXPECT_FALSE(decodeSource("\xFF\xFE\x3D\xD8x\0"sv)) << "half a surrogate pair";
}

TEST(Encoding, TakesTheLineEndingOfTheFirstLine) {
  EXPECT_EQ(lineEndingOf("a\r\nb\n"), "\r\n");
  EXPECT_EQ(lineEndingOf("\nb\r\n"), "\n");
  EXPECT_EQ(lineEndingOf(""), "\n");
}

TEST(Encoding, ReplacesOnlyBareLineFeeds) {
  EXPECT_EQ(withLineEnding("\na\r\nb\n", "\r\n"), "\r\na\r\nb\r\n");
}

} // namespace
} // namespace clfold
