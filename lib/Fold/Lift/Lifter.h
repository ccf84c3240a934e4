// The state of lifting one function. Its methods are split by topic over the Lift*.cpp files.
#pragma once

#include "Lift/GroupOperations.h"
#include "Lift/Lift.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSet.h"

namespace clfold {

/// The facts of one function, by token.
class FunctionIndex {
public:
  struct Note {
    Effects effects;
    Access access = Access::Mention;
    const clang::VarDecl *variable = nullptr;
    const clang::CallExpr *call = nullptr; ///< One that starts here, and asks for ids or is atomic.
    bool mayNameVariable = false;          ///< A word that Clang's tree says nothing about.
  };
  struct Usage {
    bool isWritten = false;
    bool isAddressTaken = false;
    bool isMentioned = false;
  };

  FunctionIndex(Program &program, const clang::FunctionDecl &function);

  const Note &operator[](TokenIndex token) const { return notes[token - range.begin]; }
  Usage usageOf(const clang::VarDecl *variable) const { return usage.lookup(variable); }
  bool holdsBarrier(TokenRange part) const { return countIn(barriersBefore, part); }
  /// Whether an expression holds something that must become a statement.
  bool needsHoisting(TokenRange part) const { return countIn(hoistsBefore, part); }

  TokenRange range;
  const FunctionFacts &facts;

private:
  void widenMacros(Program &program);
  void widenCalls(Program &program);
  void findDroppedNames(TokenStream &tokens, const clang::FunctionDecl &function);

  bool countIn(const std::vector<uint32_t> &before, TokenRange part) const {
    return before[part.end - range.begin] != before[part.begin - range.begin];
  }

  std::vector<Note> notes;
  std::vector<uint32_t> barriersBefore;
  std::vector<uint32_t> hoistsBefore;
  llvm::DenseMap<const clang::VarDecl *, Usage> usage;
};

/// Clang has put the initialiser of a constant sampler in place of the argument that names it.
inline bool isConstantSampler(const clang::Expr &argument) {
  const auto *conversion = llvm::dyn_cast<clang::ImplicitCastExpr>(&argument);
  return conversion && conversion->getCastKind() == clang::CK_IntToOCLSampler;
}

/// What stands in front of an added function. OpenCL C has `static` since it can link programs.
inline Code linkageOf(const Function &added) { return added.version >= 120 ? "static " : ""; }

/// The floating-point pragmas in force.
struct FloatState {
  std::string contraction = "DEFAULT";
  uint32_t otherPragma = noIndex;

  void apply(const Directive &pragma, uint32_t index);
};

/// What all Lifters of one kernel share.
struct KernelContext {
  Program &program;
  Mapping mapping;
  TokenIndex landing;     ///< Where added functions stand.
  TokenIndex bodyLanding; ///< Whose macros hold in the folded body.
  std::vector<std::unique_ptr<Function>> helpers;
  std::map<const clang::FunctionDecl *, FunctionIndex> indices;
  size_t inlinedTokens = 0;
  Words extensions; ///< The pragmas that enable what moved code may use.
};

class Lifter {
public:
  Lifter(KernelContext &context, Function &function, bool isClone);

  void liftKernel(const clang::FunctionDecl &kernel);
  void liftClone(const clang::FunctionDecl &helper, const std::string &name);

private:
  /// A typedef, a tag or an enumerator that a function declares.
  struct LocalType {
    std::string name;
    Variable *variable;
    TokenIndex scopeBegins; ///< Behind the declarator: in `N = N + 1`, the second is an outer one.
  };

  /// One reading of a function: each inlined call has its own.
  struct Frame {
    Frame(const clang::FunctionDecl &function, const FunctionIndex &index)
        : function(function), index(index) {}

    const clang::FunctionDecl &function;
    const FunctionIndex &index;
    llvm::DenseMap<const clang::Decl *, Code> bindings;
    llvm::DenseMap<const void *, Target *> labels; ///< Of labels and of cases that become labels.
    std::map<TokenIndex, std::pair<TokenIndex, Code>> substitutions;
    std::vector<const clang::VarDecl *> variablesInScope;
    std::vector<LocalType> typesInScope;
    std::set<TokenIndex> memberNames; ///< In the function's own structs, and in offsetof.
    std::set<uint32_t> keptConditionals;
    /// Declarations that need their own #pragma pack: from the first token to the end and the
    /// bytes.
    std::map<TokenIndex, std::pair<TokenIndex, uint64_t>> packed;
    Target *breakTarget = nullptr;
    Target *continueTarget = nullptr;
    Target *returnTarget = nullptr;
    Variable *result = nullptr;
  };
  class Scope;

  // Lift.cpp: whole functions.
  Frame frameFor(const clang::FunctionDecl &definition);
  void finishFrame();
  void renameHidingNames(Frame &entered);
  void renameInScope(const clang::NamedDecl &declaration, Frame &entered);
  void refuseTypesInExpressions(const Frame &entered);
  Stmt liftBody(const clang::FunctionDecl &definition);
  void bindKernelParameter(const clang::ParmVarDecl &parameter, Stmts &out);
  void bindArgument(const clang::CallExpr &call, unsigned position, Frame &callee, Stmts &out);
  Variable *aliasFor(const clang::ParmVarDecl &parameter, const clang::Expr &argument,
                     const Code &passed, const Frame &callee);
  Code inlineCall(const clang::CallExpr &call, bool needsResult, Stmts &out);
  std::string addedFunction(const clang::FunctionDecl *original, const std::string &wanted,
                            const std::function<void(Function &, const std::string &)> &define);
  Code idParameters(const clang::FunctionDecl &helper, bool declares);

  // LiftPragmas.cpp
  FloatState floatStateAt(TokenIndex token) const;
  Code enterFloatState(const clang::FunctionDecl &definition);
  std::vector<const Directive *> pragmasOnTheWay(TokenRange home) const;
  void keepPacking(Frame &moved);
  static Code enterPacking(uint64_t bytes);
  static Code leavePacking();
  void keepExtensions(TokenRange home);

  // LiftStatics.cpp
  SharedStatics findStatics(const Frame &helper);
  void shareStatics(Frame &helper);

  // LiftTokens.cpp: leaves.
  Code code(TokenRange range);
  Code code(const clang::Expr &expression) { return code(rangeOf(expression)); }
  void copyTokens(TokenRange range, Code &out);
  static void weakenWrites(Code &leaf);
  Code token(TokenIndex at);
  std::optional<Code> rewriteCall(const clang::CallExpr &call);
  std::optional<Code> rewriteQuery(const clang::CallExpr &call);
  std::optional<uint64_t> literalValue(const clang::Expr &expression);
  TokenRange rangeOf(const clang::Stmt &statement) const {
    return program.unit.tokensOf(statement);
  }

  // LiftAtomics.cpp
  std::optional<Code> rewriteAtomic(const clang::CallExpr &call);

  // LiftConditionals.cpp: conditionals that stay in rewritten code.
  bool keepConditional(uint32_t conditional);
  bool isOutsideCalls(const Conditional &conditional, TokenRange whole);
  bool canKeepBranch(uint32_t conditional, uint32_t branch);
  const clang::VarDecl *variableNamed(std::string_view name) const;
  Access accessInBranch(const std::vector<RawToken> &branch, size_t at,
                        const clang::VarDecl *variable) const;
  Code directivesBetween(uint32_t first, uint32_t last, TokenRange whole);
  Code inactiveBranch(uint32_t conditional, uint32_t branch);
  size_t liftConditionalStatements(llvm::ArrayRef<const clang::Stmt *> statements, TokenIndex at,
                                   TokenIndex end, Stmts &out);

  // LiftStatements.cpp
  void liftStatement(const clang::Stmt &statement, Stmts &out);
  void liftWithComments(const clang::Stmt &statement, Stmts &out);
  Stmt liftCompound(const clang::CompoundStmt &compound, Variable *result = nullptr);
  Stmts liftBranch(const clang::Stmt &branch, bool &isBraced);
  void liftIf(const clang::IfStmt &statement, Stmts &out);
  void liftLoop(const clang::Stmt &statement, Stmts &out);
  void liftSwitch(const clang::SwitchStmt &statement, Stmts &out);
  void liftCase(const clang::SwitchCase &label, Stmts &out);
  void liftReturn(const clang::ReturnStmt &statement, Stmts &out);
  Target *labelFor(const void *label, const std::string &name);
  bool isSelfContained(const clang::Stmt &statement);
  static void appendBlock(Stmt block, Stmts &out);

  // LiftGuards.cpp: shapes that allow faster item loops.
  unsigned localIdDimensionOf(const clang::Expr &expression);
  std::optional<UpperBound> upperBoundOf(const clang::Expr &condition);
  bool endsSoon(const clang::ForStmt &loop);

  // LiftExpressions.cpp: what must leave an expression.
  Code value(const clang::Expr &expression, Stmts &out);
  /// The value after any commas, whose left sides become statements.
  Code lastValue(const clang::Expr &expression, Stmts &out);
  static Code bracketedIfComma(const clang::Expr &expression, Code value);
  void discardEach(const clang::Expr &expression, Stmts &out);
  void discard(const clang::Expr &expression, Stmts &out);
  void hoist(const clang::Expr &expression, Stmts &out);
  void hoistWithin(const clang::Expr &expression, Stmts &out);
  void hoistLiveArm(const clang::ConditionalOperator &choice, const clang::Expr &live, Stmts &out);
  void hoistOperands(const clang::Expr &expression, Stmts &out);
  Code hoistChoice(const clang::Expr &expression, bool needsResult, Stmts &out);
  Code hoistObject(const clang::Expr &unnamed, Stmts &out);
  Code hoistCall(const clang::CallExpr &call, bool needsResult, Stmts &out);
  Code lowerCopy(const clang::CallExpr &call, Stmts &out);
  Code lowerCollective(const clang::CallExpr &call, Stmts &out);
  void lowerBarrier(const clang::CallExpr &call, Stmts &out);
  void spill(const clang::Expr &expression, Stmts &out);
  void spillLastValue(const clang::Expr &commas, Stmts &out);
  Code stableValue(const clang::Expr &expression, const char *name, Stmts &out);
  Code stableSize(const clang::Expr &expression, const char *name, Stmts &out);
  bool isStable(const clang::Expr &expression);
  bool needsHoisting(const clang::Expr &expression);
  void substitute(const clang::Expr &expression, Code replacement);
  bool holdsBarrier(const clang::CallExpr &call);

  // LiftDeclarations.cpp
  void liftDeclarations(const clang::DeclStmt &statement, Stmts &out);
  void declareTypeName(const clang::NamedDecl &declaration, std::string name);
  Stmt typeStatement(TokenIndex first, Code definition);
  Code liftTagDefinition(const clang::TagDecl &tag, TokenRange specifiers, Stmts &out);
  void liftVariable(const clang::VarDecl &declaration, const Code &specifiers, TokenRange range,
                    Stmts &out);
  Variable *declareParameter(const clang::ParmVarDecl &parameter);
  Variable *declareResult(const clang::FunctionDecl &definition);
  TokenIndex declaratorStart(TokenIndex from, TokenIndex name) const;
  TokenIndex findOutsideBrackets(TokenRange range, std::string_view text) const;

  // LiftTypes.cpp
  Variable *makeTemporary(std::string name, clang::QualType type, clang::SourceLocation at);
  Variable *makeTemporary(std::string name, const clang::Expr &value);
  /// size_t or ptrdiff_t if the expression is as wide as a pointer on every device; else null.
  const char *pointerSizedTypeOf(const clang::Expr &expression) const;
  void describe(Variable &variable, clang::QualType type, clang::SourceLocation at);
  void respell(Variable &variable, clang::QualType type, clang::SourceLocation at);
  Declarator spell(clang::QualType type, bool isOutermost, clang::SourceLocation at);

  KernelContext &context;
  Program &program;
  TokenStream &tokens;
  const clang::ASTContext &ast;
  Function &function;
  bool isClone;
  WorkItems ids;
  GroupOperations groupOperations;
  Frame *frame = nullptr;
  FloatState floatState;
  Stmts *unconditional = nullptr; ///< In an arm of ?:, && or ||: the list around the choice.
  Stmts kernelScope;              ///< Declarations of inlined kernels that must be outermost.
  llvm::DenseMap<const clang::Decl *, Variable *> sharedNames; ///< Local types and __local data.
  unsigned nesting = 0;
};

/// Forgets, when it ends, the names declared since it began.
class Lifter::Scope {
public:
  explicit Scope(Frame &frame)
      : frame(frame), variables(frame.variablesInScope.size()), types(frame.typesInScope.size()) {}
  ~Scope() {
    frame.variablesInScope.resize(variables);
    frame.typesInScope.resize(types);
  }

private:
  Frame &frame;
  size_t variables;
  size_t types;
};

} // namespace clfold
