#include "Candidates.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

namespace clfold {

using namespace clang;

const Expr *leadingValueOf(const Stmt *statement) {
  if (const auto *exit = dyn_cast<ReturnStmt>(statement))
    return exit->getRetValue();
  if (const auto *choice = dyn_cast<IfStmt>(statement))
    return choice->getCond();
  if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    const auto *variable = dyn_cast<VarDecl>(*declarations->decl_begin());
    return variable ? variable->getInit() : nullptr;
  }
  return dyn_cast<Expr>(statement);
}

std::vector<const Expr *> macroArgumentsOf(const Expr &expression) {
  constexpr size_t tried = 3;
  std::vector<const Expr *> parts;
  for (const Stmt *node = &expression; node;) {
    const auto *brackets = dyn_cast<ParenExpr>(node);
    if (brackets &&
        isa<BinaryOperator, UnaryOperator, CallExpr, ConditionalOperator, ExplicitCastExpr>(
            brackets->getSubExpr()))
      parts.push_back(brackets->getSubExpr());
    auto next = llvm::find_if(node->children(), [](const Stmt *child) {
      return mentions(child,
                      [](const VarDecl &variable) { return variable.isLocalVarDeclOrParm(); });
    });
    node = next == node->child_end() ? nullptr : *next;
  }
  std::ranges::reverse(parts);
  parts.resize(std::min(parts.size(), tried));
  return parts;
}

bool capturesInput(const Candidate &candidate, llvm::ArrayRef<const Stmt *> rest) {
  std::vector<const Stmt *> around = candidate.statements;
  if (candidate.tail)
    around.push_back(rest.front());
  bool captures = false;
  for (const Expr *input : candidate.inputs)
    forEachNode(input, [&](const Stmt &node) {
      const auto *name = dyn_cast<DeclRefExpr>(&node);
      for (const Stmt *statement : around)
        if (name && isa<DeclStmt>(statement))
          for (const Decl *declaration : cast<DeclStmt>(statement)->decls())
            captures |=
                isa<NamedDecl>(declaration) &&
                cast<NamedDecl>(declaration)->getDeclName() == name->getDecl()->getDeclName();
    });
  return captures;
}

bool startsWithStranger(const Candidate &candidate) {
  const Stmt *first = candidate.statements.front();
  if (candidate.statements.size() == 1 && !candidate.tail)
    return false;
  const auto *declarations = dyn_cast<DeclStmt>(first);
  auto isShared = [&](const VarDecl &variable) {
    return declarations
               ? llvm::is_contained(declarations->decls(), &variable)
               : llvm::is_contained(candidate.written, &variable) && mentions(first, variable);
  };
  return !mentions(candidate.tail, isShared) &&
         llvm::none_of(candidate.statements.drop_front(),
                       [&](const Stmt *other) { return mentions(other, isShared); });
}

uint64_t usedBitsOf(const ASTContext &ast, const Expr &expression) {
  constexpr uint64_t all = 128;
  const Expr *value = expression.IgnoreParens();
  std::optional<IntegerType> type = integerTypeOf(ast, value->getType());
  if (!type)
    return all;
  uint64_t used = all;
  const auto *binary = dyn_cast<BinaryOperator>(value);
  if (const auto *number = dyn_cast<IntegerLiteral>(value)) {
    used = number->getValue().getActiveBits();
  } else if (const auto *conversion = dyn_cast<CastExpr>(value)) {
    used = usedBitsOf(ast, *conversion->getSubExpr());
  } else if (binary && binary->isBitwiseOp()) {
    auto [fewer, more] =
        std::minmax({usedBitsOf(ast, *binary->getLHS()), usedBitsOf(ast, *binary->getRHS())});
    used = binary->getOpcode() == BO_And ? fewer : more;
  } else if (binary && binary->getOpcode() == BO_Shr) {
    used = usedBitsOf(ast, *binary->getLHS());
    const auto *by = dyn_cast<IntegerLiteral>(binary->getRHS()->IgnoreParenImpCasts());
    if (by && used != all && !mayBeAddressSized(ast, *value))
      used -= std::min(used, by->getValue().urem(type->width));
  }
  return type->isSigned ? (used < type->width ? used : all) : std::min<uint64_t>(used, type->width);
}

bool mayBeCount(const ASTContext &ast, const Expr &expression) {
  if (ast.getSourceManager().isInSystemMacro(expression.getBeginLoc()) &&
      isa<ParenExpr>(expression))
    return false;
  if (const auto *brackets = dyn_cast<ParenExpr>(&expression))
    return mayBeCount(ast, *brackets->getSubExpr());
  if (!isa<BinaryOperator, ExplicitCastExpr, CallExpr, ConditionalOperator>(expression) ||
      !integerTypeOf(ast, expression.getType()))
    return false;
  bool assigns = false;
  forEachNode(&expression, [&](const Stmt &node) {
    assigns |= (isa<BinaryOperator>(node) && cast<BinaryOperator>(node).isAssignmentOp()) ||
               (isa<UnaryOperator>(node) && cast<UnaryOperator>(node).isIncrementDecrementOp());
  });
  return !assigns;
}

} // namespace clfold
