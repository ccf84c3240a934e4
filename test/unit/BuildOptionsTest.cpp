#include "clfold/Frontend/BuildOptions.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

using Words = std::vector<std::string>;

TEST(BuildOptions, TakesAValueAttachedOrApart) {
  BuildOptions options;
  EXPECT_EQ(options.take(Words{"-Ia", "x.cl"}), 1U);
  EXPECT_EQ(options.take(Words{"-I", "b", "x.cl"}), 2U);
  EXPECT_EQ(options.take(Words{"-include", "c.h"}), 2U);
  EXPECT_EQ(options.includeFolders, (Words{"a", "b"}));
  EXPECT_EQ(options.forcedIncludes, Words{"c.h"});
}

TEST(BuildOptions, ReadsTheValueOfAMacro) {
  std::pair<const char *, const char *> cases[] = {
      {"-DA", "1"}, {"-DA=", ""}, {"-DA=b==c", "b==c"}, {"-DA(x)=x+1", "x+1"}};
  for (const auto &[word, value] : cases) {
    BuildOptions options;
    options.take(Words{word});
    ASSERT_NE(options.findMacro("A"), nullptr) << word;
    EXPECT_EQ(options.findMacro("A")->value(), value);
  }
}

TEST(BuildOptions, LetsTheLastMacroOptionWin) {
  BuildOptions options;
  options.take(Words{"-DA=1"});
  options.take(Words{"-U", "A"});
  ASSERT_NE(options.findMacro("A"), nullptr);
  EXPECT_FALSE(options.findMacro("A")->defines);
  EXPECT_EQ(options.findMacro("B"), nullptr);
}

TEST(BuildOptions, DefaultsToVersion12) {
  BuildOptions options;
  EXPECT_EQ(options.version, 120U);
  options.take(Words{"-cl-std=cl3.0"});
  EXPECT_EQ(options.version, 300U);
}

TEST(BuildOptions, KeepsOnlyFlagsThatChangeTheLanguage) {
  BuildOptions options;
  for (const char *flag :
       {"-cl-mad-enable", "-cl-fast-relaxed-math", "-cl-nv-verbose", "-O3", "-w"})
    EXPECT_EQ(options.take(Words{flag}), 1U) << flag;
  EXPECT_EQ(options.languageFlags, Words{"-cl-fast-relaxed-math"});
}

TEST(BuildOptions, LeavesOtherWordsToTheCaller) {
  for (const char *word : {"x.cl", "-o", "--max-work-group-size"})
    EXPECT_EQ(BuildOptions().take(Words{word}), 0U) << word;
}

TEST(BuildOptions, RejectsMalformedOptions) {
  for (const char *word :
       {"-D", "-I", "-D=1", "-D1A", "-DA-B", "-UA=1", "-DA=1\n2", "-cl-std=CLC++"})
    EXPECT_THROW(BuildOptions().take(Words{word}), std::invalid_argument) << word;
}

} // namespace
} // namespace clfold
