#include "IR/Barriers.h"
#include "IR/Build.h"
#include "IR/Printer.h"
#include "IR/Verifier.h"
#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Rewrite/PrintedCode.h"

#include <gtest/gtest.h>

namespace clfold {
namespace {

std::string textOf(const Expr &expression) { return plainText(print(expression)); }

class Tree : public testing::Test {
protected:
  /// What the verifier says of a function with this body.
  std::string faultIn(Stmts body, Stage stage) {
    function.body = makeBlock(std::move(body), end);
    try {
      verify(function, stage, "test");
    } catch (const InternalError &error) {
      return error.what();
    }
    return "";
  }

  static Stmt itemLoop(Stmts body) {
    return {.kind = Stmt::Kind::ItemLoop, .body = std::move(body)};
  }

  Function function;
  Target *end = function.makeTarget("done", "");
  Variable *i = function.makeVariable("i", intType);
  Variable *f = function.makeVariable("f", floatType);
  Variable *p = function.makeVariable("p", uintType.pointerInto(AddressSpace::Local));
};

TEST_F(Tree, BuildersAddOnlyTheBracketsThatAreNeeded) {
  EXPECT_EQ(textOf(Expr(i) * 2 + 1), "i * 2 + 1");
  EXPECT_EQ(textOf((Expr(i) + 1) * 2), "(i + 1) * 2");
  EXPECT_EQ(textOf(Expr(i) - (Expr(i) - 1)), "i - (i - 1)");
  EXPECT_EQ(textOf(element(Expr(p) + 1, i)), "(p + 1)[i]");
  EXPECT_EQ(textOf(cast(uintType, lesserOf(i, integer(8, uintType)))), "(uint)(8u < i ? 8u : i)");
  EXPECT_EQ(textOf(unary(Op::Negate, unary(Op::Negate, i))), "- -i");
}

TEST_F(Tree, BuildersWorkOutTypesAndEffects) {
  EXPECT_EQ((Expr(i) + query(Query::GroupId, 0))->type, sizeType);
  EXPECT_EQ((Expr(i) * f)->type, floatType);
  EXPECT_EQ(binary(Op::Less, f, f)->type, intType);
  EXPECT_EQ(load(element(p, i))->type, uintType);
  EXPECT_TRUE(load(element(p, i)).effects().has(Effect::ReadsLocal));
  EXPECT_FALSE(load(element(p, i)).effects().has(Effect::WritesMemory));
  EXPECT_TRUE(assign(dereference(p), 1).effects().has(Effect::WritesMemory));
  EXPECT_FALSE(assign(i, 1).effects().any());
}

TEST_F(Tree, AWrongOperandFailsWhereItIsUsed) {
  EXPECT_THROW(element(i, 0), InternalError);
  EXPECT_THROW(element(p, f), InternalError);
  EXPECT_THROW(binary(Op::Remainder, f, 2), InternalError);
  EXPECT_THROW(assign(Expr(i) + 1, 0), InternalError);
  EXPECT_THROW(nothing() + 1, InternalError);
}

TEST_F(Tree, ARewriteLeavesTheOriginalAndSharesTheRest) {
  Expr product = Expr(f) * 2;
  Expr sum = product + i;
  Expr changed = redirected(sum, i, f);
  EXPECT_EQ(textOf(sum), "f * 2 + i");
  EXPECT_EQ(textOf(changed), "f * 2 + f");
  EXPECT_TRUE(changed.operand(0).isSameNode(product));
}

TEST_F(Tree, TheVerifierNamesThePassAndTheFault) {
  EXPECT_EQ(faultIn(listOf(makeDeclare(i), makeAssign(i, 1), makeJump(end)), Stage::Named), "");
  EXPECT_EQ(faultIn(listOf(makeBlock(listOf(makeDeclare(i))), makeAssign(i, 1)), Stage::Lifted),
            "after the pass 'test', a variable is used outside its scope ('i')");
}

TEST_F(Tree, TheVerifierHoldsEachStageToItsPromise) {
  auto expect = [&](Stmts body, Stage stage, const char *fault) {
    EXPECT_NE(faultIn(std::move(body), stage).find(fault), std::string::npos) << fault;
  };
  expect(listOf(makeJump(function.makeTarget("nowhere", ""))), Stage::Lifted, "goes to no");
  expect(listOf(makeIf(1, listOf(makeLabel(end)))), Stage::Structured, "a label stands");
  expect(listOf(makeDeclare(i, query(Query::LocalId, 0))), Stage::Classified, "runs once");
  expect(listOf(itemLoop(listOf(makeBarrier()))), Stage::Split, "a barrier runs for each");
  expect(listOf(itemLoop(listOf(makeJump(end)))), Stage::Split, "leaves its item loop");
  expect(listOf(makeDeclare(i)), Stage::Placed, "has no storage");
  i->storage = Storage::Lane;
  expect(listOf(makeDeclare(i), makeInitialise(i, 1)), Stage::Assigned, "an initialiser is left");
  expect(listOf(itemLoop({})), Stage::Shaped, "out of place");
  expect(listOf(makeDeclare(i), makeDeclare(function.makeVariable("i", intType))), Stage::Named,
         "share a name");
  i->storage = Storage::Array;
  expect(listOf(makeDeclare(i), makeAssign(i, 1)), Stage::Shaped, "without its index");
}

} // namespace
} // namespace clfold
