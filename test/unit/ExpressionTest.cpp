#include "clfold/Tune/Expression.h"

#include "clfold/Settings/SettingsFile.h"

#include <gtest/gtest.h>

using namespace clfold;

namespace {

/// X is 16, Y is 3 and T is float4.
std::string valueOf(const std::string &text) {
  auto values = [](const char *first, const char *second) {
    return Term::listOf({Term::ofMacro(first), Term::ofMacro(second)});
  };
  ExpressionNames names{
      {{"X", values("64", "16u")}, {"Y", values("3", "-1")}, {"T", values("", "float4")}},
      {{"ProblemSize", values("100", "(200)")}}};
  try {
    return Expression(text, "here", names).evaluate(std::array<uint32_t, 3>{1, 0, 1}).str();
  } catch (const LocatedUsageError &mistake) {
    return std::to_string(mistake.reason.column) + " " + mistake.what();
  }
}

void expectAll(std::initializer_list<std::pair<const char *, const char *>> cases) {
  for (auto [text, value] : cases)
    EXPECT_EQ(valueOf(text), value) << text;
}

TEST(Expression, CalculatesAsPythonDoes) {
  expectAll({{"1 + X * Y - 2", "47"},
             {"X / 32", "0.5"},
             {"X / 4", "4.0"},
             {"X // Y", "5"},
             {"-X // Y", "-6"},
             {"-X % Y", "2"},
             {"7.5 % 2", "1.5"},
             {"-2 ** 2", "-4"},
             {"2 ** 3 ** 2", "512"},
             {"2 ** -1", "0.5"},
             {"1 << Y + 1", "16"},
             {"X & X - 1 == 0", "1"},
             {"1e-1 + 0x1e-1", "29.1"},
             {"math.ceil(ProblemSize[-1] / X) * X", "208"},
             {"min(X, 8, 9) + max([Y, 2]) + abs(-1) + int(2.9) + pow(2, Y)", "22"},
             {"max(X) + min(Y)", "63"}});
}

TEST(Expression, TakesBothSpellingsOfLogic) {
  expectAll({{"8 <= X < 32", "1"},
             {"32 > X > 16", "0"},
             {"X > 8 and not Y == 4", "1"},
             {"!X == 0 && (Y || 1 / 0)", "1"},
             {"0 or X", "16"},
             {"X > 16 ? 1 : Y > 2 ? 2 : 3", "2"},
             {"1 if X > 16 else 2 if Y > 2 else 3", "2"},
             {"X in [8, 16.0] and Y not in (1, 2)", "1"},
             {"T == 'float4' and T != \"float\" and True", "1"}});
}

TEST(Expression, MakesLists) {
  expectAll({{"[1, 2,] + list(range(8, 0, -4))", "[1, 2, 8, 4]"},
             {"[2**i for i in range(5) if i != 2]", "[1, 2, 8, 16]"},
             {"[i * j for i in [1, 2] for j in (i, 5)]", "[1, 5, 4, 10]"},
             {"[max(i, 1) for i in range(2)] + [(Y) for X in [0]]", "[1, 1, 3]"},
             {"sum(i for i in range(Y + 1))", "6"},
             {"1, 2.5, 'a'", "[1, 2.5, a]"}});
}

TEST(Expression, PointsAtMistakes) {
  expectAll({{"X +", "4 here: expected a number, a name or '(', but found the end"},
             {"X = 1", "3 here: expected '==', which compares, but found '='"},
             {"(X", "3 here: expected ')', but found the end"},
             {"X % (Y - 3)", "3 here: it divides by zero"},
             {"1 + T", "3 here: 'float4' is no number"},
             {"'abc", "1 here: this quote is not closed"},
             {"X ** 16", "3 here: the result does not fit 64 bits"},
             {"ProblemSize[2]", "12 here: [100, 200] has no item 2"},
             {"range(2 ** 40)", "1 here: its lists have more than 1000000 items"}});
  EXPECT_TRUE(valueOf("1 + Problemsize").ends_with("did you mean 'ProblemSize'?"));
  EXPECT_TRUE(valueOf("open('x')").starts_with("1 here: there is no function 'open'"));
  EXPECT_TRUE(valueOf(std::string(100000, '(')).ends_with("nested too deeply"));
  EXPECT_TRUE(valueOf(std::string(100000, '-')).ends_with("too many operators"));
}

TEST(Expression, SplitsOutsideBrackets) {
  using Parts = std::vector<std::string>;
  EXPECT_EQ(splitOutsideBrackets("min(a,b),',',c", ','), (Parts{"min(a,b)", "','", "c"}));
  EXPECT_EQ(splitOutsideBrackets("fill:a?1:2:7", ':'), (Parts{"fill", "a?1:2", "7"}));
}

} // namespace
