// Which variables later code may read, judged by position in the source. It errs towards "may".
#pragma once

#include "Prover.h"

#include "llvm/ADT/DenseMap.h"

namespace clfold {

class LaterUses {
public:
  LaterUses(const ParsedUnit &unit, const clang::FunctionDecl &function, const FunctionFacts &facts,
            const std::vector<HiddenCode> &hidden, bool hasGoto);

  /// Whether anything but the candidate's tail names the variable after its statements.
  bool isNamedAfter(const clang::VarDecl &variable, const Candidate &candidate) const;

  /// Whether typeof, or for a constant a loop hint, could name a variable of the candidate.
  bool mayBeNamedUnseen(bool isConstant, const Candidate &candidate) const;

  /// `rest` follows the candidate's statements in their block, and `loops` are around them.
  bool isLiveAfter(const clang::VarDecl &variable, const Candidate &candidate,
                   llvm::ArrayRef<const clang::Stmt *> rest,
                   llvm::ArrayRef<const clang::Stmt *> loops) const;

private:
  bool isNamedIn(const clang::VarDecl &variable, TokenRange range, TokenRange except,
                 TokenRange run) const;
  bool isOverwrittenIn(const clang::VarDecl &variable, llvm::ArrayRef<const clang::Stmt *> list,
                       TokenRange run) const;

  const ParsedUnit &unit;
  TokenRange whole;
  const std::vector<HiddenCode> &hidden;
  bool hasGoto;
  llvm::DenseMap<const clang::VarDecl *, std::vector<TokenIndex>> mentionsOf;
};

TokenRange rangeOf(const ParsedUnit &unit, llvm::ArrayRef<const clang::Stmt *> statements);

/// From the first statement to the end of the tail.
TokenRange rangeOf(const ParsedUnit &unit, const Candidate &candidate);

} // namespace clfold
