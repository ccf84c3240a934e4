#include "Liveness.h"

#include "clang/AST/Expr.h"

namespace clfold {

using namespace clang;

namespace {

const Stmt *bodyOfLoop(const Stmt &loop) {
  if (const auto *counted = dyn_cast<ForStmt>(&loop))
    return counted->getBody();
  return isa<DoStmt>(loop) ? cast<DoStmt>(loop).getBody() : cast<WhileStmt>(loop).getBody();
}

/// Whether the expression gives the variable a value, and reads nothing of the old one.
bool overwrites(const Stmt *statement, const VarDecl &variable) {
  const auto *binary = dyn_cast_or_null<BinaryOperator>(statement);
  if (binary && binary->isCommaOp())
    return overwrites(mentions(binary->getLHS(), variable) ? binary->getLHS() : binary->getRHS(),
                      variable);
  return binary && binary->getOpcode() == BO_Assign && variableAt(binary->getLHS()) == &variable &&
         !mentions(binary->getRHS(), variable);
}

} // namespace

TokenRange rangeOf(const ParsedUnit &unit, llvm::ArrayRef<const Stmt *> statements) {
  return {unit.tokensOfStatement(*statements.front()).begin,
          unit.tokensOfStatement(*statements.back()).end};
}

TokenRange rangeOf(const ParsedUnit &unit, const Candidate &candidate) {
  if (!candidate.tail)
    return rangeOf(unit, candidate.statements);
  TokenRange range = unit.tokensOf(*candidate.tail);
  if (!candidate.statements.empty())
    range.begin = rangeOf(unit, candidate.statements).begin;
  return range;
}

LaterUses::LaterUses(const ParsedUnit &unit, const FunctionDecl &function,
                     const FunctionFacts &facts, const std::vector<HiddenCode> &hidden,
                     bool hasGoto)
    : unit(unit), whole(unit.tokensOf(function)), hidden(hidden), hasGoto(hasGoto) {
  for (const FunctionFacts::Use &use : facts.uses)
    mentionsOf[use.variable].push_back(unit.tokens().indexOf(use.reference->getLocation()));
}

bool LaterUses::isNamedIn(const VarDecl &variable, TokenRange range, TokenRange except,
                          TokenRange run) const {
  if (auto known = mentionsOf.find(&variable);
      known != mentionsOf.end() && llvm::any_of(known->second, [&](TokenIndex at) {
        return range.contains(at) && !except.contains(at);
      }))
    return true;
  return llvm::any_of(hidden, [&](const HiddenCode &code) {
    TokenRange at = code.inPlaceOf;
    bool excludesRun = at.begin <= run.begin && run.end <= at.end;
    bool isPinned =
        at.empty() ? run.enclosesGapBefore(at.begin) : run.begin <= at.begin && at.end <= run.end;
    return !excludesRun && !isPinned && at.end >= range.begin && at.begin <= range.end &&
           (at.empty() || at.end > range.begin) &&
           code.words.contains(std::string_view(variable.getName()));
  });
}

bool LaterUses::isNamedAfter(const VarDecl &variable, const Candidate &candidate) const {
  TokenRange run = rangeOf(unit, candidate.statements);
  return isNamedIn(variable, {run.end, whole.end},
                   candidate.tail ? unit.tokensOf(*candidate.tail) : TokenRange(), run);
}

bool LaterUses::mayBeNamedUnseen(bool isConstant, const Candidate &candidate) const {
  const TokenStream &tokens = unit.tokens();
  TokenRange run = rangeOf(unit, candidate.statements);
  for (TokenIndex at = run.begin; at < whole.end; ++at)
    if (llvm::StringRef word = llvm::StringRef(tokens[at].text).trim('_');
        word == "typeof" || (isConstant && word == "opencl_unroll_hint"))
      return true;
  auto [first, last] = tokens.source.directivesBefore({run.end, whole.end});
  return isConstant &&
         llvm::any_of(llvm::ArrayRef(tokens.source.directives).slice(first, last - first),
                      [](const Directive &line) { return line.kind == Directive::Kind::Pragma; });
}

bool LaterUses::isLiveAfter(const VarDecl &variable, const Candidate &candidate,
                            llvm::ArrayRef<const Stmt *> rest,
                            llvm::ArrayRef<const Stmt *> loops) const {
  TokenRange run = rangeOf(unit, candidate.statements);
  TokenIndex declaredAt = unit.tokens().indexOf(variable.getLocation());
  if (run.contains(declaredAt) && llvm::none_of(candidate.statements, [&](const Stmt *statement) {
        return isa<DeclStmt>(statement) &&
               llvm::is_contained(cast<DeclStmt>(statement)->decls(), &variable);
      }))
    return false; // Its scope ends inside the run.
  if (!candidate.tail && isOverwrittenIn(variable, rest, run))
    return false;
  // A later trip of a loop, or a backward jump, may read what this one left.
  auto carries = [&](const Stmt *loop) {
    TokenRange body = rangeOf(unit, bodyOfLoop(*loop));
    const auto *block = dyn_cast<CompoundStmt>(bodyOfLoop(*loop));
    bool startsAfresh = block && !isNamedIn(variable, rangeOf(unit, loop), body, run) &&
                        isOverwrittenIn(variable, {block->body_begin(), block->body_end()}, run);
    return !body.contains(declaredAt) && !startsAfresh;
  };
  bool mayJumpBack = hasGoto || llvm::any_of(hidden, [&](const HiddenCode &code) {
                       return code.words.contains("goto") ||
                              (code.mayOpenLoop && code.inPlaceOf.end <= run.begin &&
                               declaredAt < code.inPlaceOf.end);
                     });
  return (!run.contains(declaredAt) && (mayJumpBack || llvm::any_of(loops, carries))) ||
         isNamedAfter(variable, candidate);
}

/// Whether the first thing that the statements do with the variable, on any device, is to assign
/// it.
bool LaterUses::isOverwrittenIn(const VarDecl &variable, llvm::ArrayRef<const Stmt *> list,
                                TokenRange run) const {
  constexpr size_t lookAhead = 32;
  for (const Stmt *statement : list.take_front(lookAhead)) {
    TokenRange range = rangeOf(unit, statement);
    auto [first, last] = unit.tokens().source.directivesBefore(range);
    bool isConditional =
        llvm::any_of(llvm::ArrayRef(unit.tokens().source.directives).slice(first, last - first),
                     [](const Directive &line) { return line.isConditional(); });
    bool hasJump = false;
    if (!isa<ForStmt>(statement))
      forEachNode(statement, [&](const Stmt &node) { hasJump |= isa<StmtExpr>(node); });
    if (isConditional || hasJump || isNamedIn(variable, range, range, run))
      return false;
    if (overwrites(isa<ForStmt>(statement) ? cast<ForStmt>(statement)->getInit() : statement,
                   variable))
      return true;
    if (!isa<Expr, DeclStmt>(statement) || isNamedIn(variable, range, {}, run))
      return false;
  }
  return false;
}

} // namespace clfold
