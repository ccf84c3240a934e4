// Questions about the shape of code that might be a count.
#pragma once

#include "Prover.h"

namespace clfold {

/// The expression that a statement evaluates first.
const clang::Expr *leadingValueOf(const clang::Stmt *statement);

/// The innermost few operations in brackets on the way to the first variable.
std::vector<const clang::Expr *> macroArgumentsOf(const clang::Expr &expression);

/// Whether an input would mean another variable where the rewrite puts it.
bool capturesInput(const Candidate &candidate, llvm::ArrayRef<const clang::Stmt *> rest);

/// Whether the first statement has nothing to do with the others, and so should stay as written.
bool startsWithStranger(const Candidate &candidate);

/// How many low bits of the value can be set; all of them if it can be negative.
uint64_t usedBitsOf(const clang::ASTContext &ast, const clang::Expr &expression);

/// Whether the expression is of a kind to try. The prover runs calls, and so finds their effects.
bool mayBeCount(const clang::ASTContext &ast, const clang::Expr &expression);

} // namespace clfold
