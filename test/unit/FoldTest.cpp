#include "clfold/Fold/Fold.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

constexpr const char *reverse = R"(kernel void reverse(global int *data) {
  local int t[500];
  t[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = t[499 - get_local_id(0)];
}
)";

FoldOptions within(uint64_t items) { return {.limits = {items}, .localSize = Size{{500, 1, 1}}}; }

TEST(Fold, ReturnsTheOutputAndEachMapping) {
  FoldResult result = fold({"a.cl", reverse}, within(100));
  ASSERT_TRUE(result.output);
  EXPECT_NE(result.output->find("reqd_work_group_size(96, 1, 1)"), std::string::npos);
  ASSERT_EQ(result.kernels.size(), 1U);
  EXPECT_EQ(result.kernels[0].name, "reverse");
  EXPECT_EQ(result.kernels[0].mapping.logical.str(), "500");
  EXPECT_EQ(result.kernels[0].mapping.physical.str(), "96");
  EXPECT_EQ(result.kernels[0].addedLocalBytes, 0U);
  EXPECT_TRUE(result.diagnostics.empty());
  EXPECT_EQ(result.trace, "");
}

TEST(Fold, ReturnsARefusalAsData) {
  FoldResult result = fold(
      {"a.cl", std::string(reverse) + "void f(void);\nkernel void k() { f(); }\n"}, within(100));
  EXPECT_FALSE(result.output);
  EXPECT_TRUE(result.kernels.empty());
  ASSERT_EQ(result.diagnostics.size(), 1U);
  const Diagnostic &error = result.diagnostics[0];
  EXPECT_EQ(error.severity, Diagnostic::Severity::Error);
  EXPECT_EQ(error.file, "a.cl");
  EXPECT_EQ(error.line, 8U);
  EXPECT_EQ(error.column, 19U);
  EXPECT_EQ(error.sourceLine, "kernel void k() { f(); }");
}

TEST(Fold, ReturnsAWarningBesideTheOutput) {
  FoldResult result = fold({"a.cl", reverse}, {.limits = {100}});
  EXPECT_EQ(result.output, reverse);
  ASSERT_EQ(result.diagnostics.size(), 1U);
  EXPECT_EQ(result.diagnostics[0].severity, Diagnostic::Severity::Warning);
}

TEST(Fold, KeepsNothingFromOneCallToTheNext) {
  FoldResult first = fold({"a.cl", reverse}, within(100));
  ASSERT_TRUE(first.output);
  EXPECT_FALSE(fold({"a.cl", "kernel void reverse("}, within(100)).output);
  EXPECT_NE(fold({"a.cl", reverse}, within(12)).output, first.output);
  EXPECT_EQ(fold({"a.cl", reverse}, within(100)).output, first.output);
}

TEST(Fold, TracesWithoutChangingTheOutput) {
  FoldOptions options = within(100);
  options.tracesPasses = true;
  FoldResult result = fold({"a.cl", reverse}, options);
  EXPECT_NE(result.trace.find("// reverse after split\n"), std::string::npos);
  EXPECT_EQ(result.output, fold({"a.cl", reverse}, within(100)).output);
}

} // namespace
} // namespace clfold
