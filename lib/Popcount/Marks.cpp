#include "Marks.h"

#include "Foreign.h"

#include "clang/AST/Expr.h"

namespace clfold {

using namespace clang;

namespace {

void markOperator(const BinaryOperator &binary, Marks &marks) {
  BinaryOperatorKind kind = binary.getOpcode();
  if (binary.isCompoundAssignmentOp())
    kind = BinaryOperator::getOpForCompoundAssignment(kind);
  marks.takesBits += kind == BO_And || kind == BO_Rem || kind == BO_Shr || kind == BO_Div;
  marks.adds |= kind == BO_Add || kind == BO_Sub || kind == BO_Mul;
  auto literal = [](const Expr *operand) {
    const auto *number = dyn_cast<IntegerLiteral>(operand->IgnoreParenCasts());
    return number ? std::optional(number->getValue().getLimitedValue()) : std::nullopt;
  };
  std::optional<uint64_t> right = literal(binary.getRHS());
  if (kind == BO_Shr || kind == BO_Div)
    marks.partsNeighbours |= right.value_or(1) == 1 || (kind == BO_Div && right == 2U);
  else if (kind == BO_And)
    marks.partsNeighbours |= right.value_or(literal(binary.getLHS()).value_or(0)) % 4 == 1;
  marks.isImpure |= binary.isAssignmentOp() && !variableAt(binary.getLHS());
}

void markSubscript(const ArraySubscriptExpr &subscript, Marks &marks) {
  const Expr *base = subscript.getBase()->IgnoreParenImpCasts();
  const auto *array = dyn_cast_or_null<ConstantArrayType>(base->getType()->getAsArrayTypeUnsafe());
  if (!array)
    return;
  ++marks.takesBits;
  const VarDecl *table = variableAt(base);
  const auto *list = dyn_cast_or_null<InitListExpr>(table ? table->getInit() : nullptr);
  marks.partsNeighbours |=
      isa<StringLiteral>(base) || (table && llvm::isa_and_nonnull<StringLiteral>(table->getInit()));
  if (!list || list->getNumInits() < 4)
    return;
  // The first entries of an S-box give it away.
  for (unsigned index : {1, 2}) {
    Expr::EvalResult entry;
    if (!list->getInit(index)->EvaluateAsInt(entry, table->getASTContext()) ||
        entry.Val.getInt() != 1)
      return;
  }
  constexpr unsigned byteValues = 256;
  marks.partsNeighbours = true;
  marks.readsCountTable |= list->getNumInits() >= byteValues;
}

} // namespace

Marks &Marks::operator|=(const Marks &other) {
  takesBits = std::min(takesBits + other.takesBits, 2U);
  adds |= other.adds;
  partsNeighbours |= other.partsNeighbours;
  loops |= other.loops;
  readsCountTable |= other.readsCountTable;
  isImpure |= other.isImpure;
  callsForeignCount |= other.callsForeignCount;
  return *this;
}

MarkedFunction::MarkedFunction(const FunctionDecl &function,
                               llvm::function_ref<Marks(const FunctionDecl &)> marksOfCallee) {
  whole = mark(function.getBody(), 0, marksOfCallee);
}

Marks MarkedFunction::mark(const Stmt *node, unsigned depth,
                           llvm::function_ref<Marks(const FunctionDecl &)> marksOfCallee) {
  constexpr unsigned maxDepth = 1'000;
  Marks marks;
  isOpaque |= depth > maxDepth || llvm::isa_and_nonnull<BlockExpr>(node);
  if (!node || depth > maxDepth)
    return marks;
  bool isBlock = isa<CompoundStmt>(node);
  for (const Stmt *child : node->children()) {
    Marks part = mark(child, depth + 1, marksOfCallee);
    if (isBlock)
      kept[child] = part;
    marks |= part;
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(node)) {
    markOperator(*binary, marks);
  } else if (const auto *unary = dyn_cast<UnaryOperator>(node)) {
    marks.adds |= unary->isIncrementDecrementOp();

  } else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(node)) {
    markSubscript(*subscript, marks);
  } else if (const auto *call = dyn_cast<CallExpr>(node)) {
    if (const FunctionDecl *callee = definitionOfCallee(*call))
      marks |= marksOfCallee(*callee);
    marks.callsForeignCount |= isCountName(builtinNameOf(*call));
    marks.isImpure |= call->getType()->isVoidType() || marks.callsForeignCount;
  }

  marks.loops |= isa<ForStmt, WhileStmt, DoStmt>(node);
  hasGoto |= isa<GotoStmt, IndirectGotoStmt>(node);
  if (marks.mayCount())
    kept[node] = marks;
  return marks;
}

} // namespace clfold
