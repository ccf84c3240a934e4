#include "clfold/Analysis/Facts.h"

#include "clfold/Analysis/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {

using namespace clang;

namespace {

constexpr unsigned maxExpressionDepth = 20'000;
constexpr size_t maxCallDepth = 1'000;

bool isPrivate(const VarDecl &variable) {
  LangAS space = variable.getType().getAddressSpace();
  return variable.hasLocalStorage() && space != LangAS::opencl_local &&
         space != LangAS::opencl_constant;
}

bool isSharedMemory(QualType type) { return type.getAddressSpace() != LangAS::opencl_private; }

bool mentionsEvent(QualType type) {
  while (type->isPointerType() || type->isArrayType())
    type = QualType(type->getPointeeOrArrayElementType(), 0);
  return type->isEventT();
}

Access partOf(Access access) { return access == Access::Write ? Access::Modify : access; }

} // namespace

const FunctionDecl *definitionOfCallee(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  const FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  return definition && definition->hasBody() ? definition : nullptr;
}

std::string_view builtinNameOf(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || definitionOfCallee(call))
    return {};
  return callee->getName();
}

/// Walks one function from the top, telling each operand how its parent uses it.
class FactFinder {
public:
  FactFinder(ProgramFacts &program, const FunctionDecl &function)
      : program(program), function(function) {
    facts.keepsParameter.resize(function.getNumParams());
  }

  FunctionFacts run() && {
    for (const ParmVarDecl *parameter : function.parameters())
      if (mentionsEvent(parameter->getType()))
        facts.effects |= Effect::Barrier;
    visitStatement(function.getBody());
    return std::move(facts);
  }

private:
  void note(SourceLocation at, Effects effects) {
    if (evaluated && effects.any()) {
      facts.effects |= effects;
      facts.sites.push_back({at.getRawEncoding(), effects});
    }
  }

  void object(SourceLocation at, std::string why) {
    facts.obstacles.push_back(
        program.unit.diagnose(Diagnostic::Severity::Error, at, std::move(why)));
  }

  void visitStatement(const Stmt *statement) {
    if (!statement)
      return;
    if (const auto *expression = dyn_cast<Expr>(statement))
      return visit(expression);
    llvm::SaveAndRestore deeper(depth, depth + 1);
    if (depth > maxExpressionDepth)
      refuseDepth(*statement);
    if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
      for (const Decl *declaration : declarations->decls())
        visitDeclaration(*declaration);
    } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(statement)) {
      visitAssembly(*assembly);
    } else {
      size_t firstSite = facts.sites.size();
      for (const Stmt *child : statement->children())
        visitStatement(child);
      if (isa<ForStmt, WhileStmt, DoStmt>(statement))
        noteLoop(statement->getBeginLoc(), firstSite);
      else if (isa<GotoStmt>(statement))
        noteLoop(statement->getBeginLoc(), 0);
      else if (isa<IndirectGotoStmt>(statement))
        object(statement->getBeginLoc(), "a computed goto cannot be folded; use a switch");
    }
  }

  void noteLoop(SourceLocation at, size_t firstSite) {
    bool ordered = llvm::any_of(llvm::drop_begin(facts.sites, firstSite),
                                [](const auto &site) { return site.effects.has(Effect::Ordered); });
    note(at, ordered ? Effect::MayTrap | Effect::MayBlock : Effect::MayTrap);
  }

  void mention(const Expr *expression) {
    llvm::SaveAndRestore unevaluated(evaluated, false);
    if (expression)
      visit(expression);
  }

  /// Array sizes and typeof name variables too.
  void visitType(const TypeSourceInfo *written) {
    for (TypeLoc part = written ? written->getTypeLoc() : TypeLoc(); part;
         part = part.getNextTypeLoc()) {
      if (auto array = part.getAs<ArrayTypeLoc>())
        mention(array.getSizeExpr());
      else if (auto ofValue = part.getAs<TypeOfExprTypeLoc>())
        mention(ofValue.getUnderlyingExpr());
      else if (auto ofType = part.getAs<TypeOfTypeLoc>())
        visitType(ofType.getUnmodifiedTInfo());
    }
  }

  void visitTypesIn(const Decl &declaration) {
    for (const AlignedAttr *alignment : declaration.specific_attrs<AlignedAttr>())
      if (alignment->isAlignmentExpr())
        mention(alignment->getAlignmentExpr());
    if (const auto *declarator = dyn_cast<DeclaratorDecl>(&declaration))
      visitType(declarator->getTypeSourceInfo());
    if (const auto *alias = dyn_cast<TypedefNameDecl>(&declaration))
      visitType(alias->getTypeSourceInfo());
    else if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&declaration))
      mention(enumerator->getInitExpr());
    else if (const auto *assertion = dyn_cast<StaticAssertDecl>(&declaration))
      mention(assertion->getAssertExpr());
    else if (const auto *tag = dyn_cast<TagDecl>(&declaration))
      for (const Decl *member : tag->decls())
        visitTypesIn(*member);
  }

  void visitTypesIn(const Expr &expression) {
    if (const auto *conversion = dyn_cast<ExplicitCastExpr>(&expression))
      visitType(conversion->getTypeInfoAsWritten());
    else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expression))
      visitType(literal->getTypeSourceInfo());
    else if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&expression);
             size && size->isArgumentType())
      visitType(size->getArgumentTypeInfo());
    else if (const auto *list = dyn_cast<InitListExpr>(&expression);
             list && list->getSyntacticForm())
      for (const Expr *element : list->getSyntacticForm()->inits())
        if (const auto *designated = dyn_cast<DesignatedInitExpr>(element))
          for (unsigned i = 1; i < designated->getNumSubExprs(); ++i)
            mention(designated->getSubExpr(i));
  }

  void visitDeclaration(const Decl &declaration) {
    visitTypesIn(declaration);
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    if (!variable)
      return;
    // Events become plain integers, so their statements are always rewritten.
    if (mentionsEvent(variable->getType()))
      note(variable->getLocation(), Effect::Barrier);
    if (variable->hasInit())
      visit(variable->getInit());
  }

  void visitAssembly(const GCCAsmStmt &assembly) {
#if LLVM_VERSION_MAJOR >= 21
    std::string text = assembly.getAsmString();
#else
    StringRef text = assembly.getAsmString()->getString();
#endif
    if (assemblyUsesLanes(text) || assembly.isAsmGoto())
      object(assembly.getAsmLoc(),
             "this assembly depends on the physical work-item or its neighbours, which folding "
             "changes; use OpenCL's work-item functions and barriers");
    Effects effects = Effect::ReadsMemory | Effect::WritesMemory | Effect::Varies;
    note(assembly.getAsmLoc(), assembly.isVolatile() ? effects | Effect::Ordered : effects);
    for (const Expr *output : assembly.outputs())
      visit(output, Access::Modify);
    for (const Expr *input : assembly.inputs())
      visit(input, Access::Read);
  }

  [[noreturn]] void refuseDepth(const Stmt &statement) const {
    program.unit.refuse(isa<Expr>(statement) ? cast<Expr>(statement).getExprLoc()
                                             : statement.getBeginLoc(),
                        "the code is nested deeper than the limit of 20,000; split it up");
  }

  /// `access` says what happens to the object that an lvalue names. For a pointer value it is
  /// Escape unless the parent is known to use it and let it go.
  void visit(const Expr *expression, Access access = Access::Escape) {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    if (depth > maxExpressionDepth)
      refuseDepth(*expression);
    visitTypesIn(*expression);
    if (const auto *reference = dyn_cast<DeclRefExpr>(expression))
      visitReference(*reference, access);
    else if (const auto *conversion = dyn_cast<CastExpr>(expression))
      visitCast(*conversion, access);
    else if (const auto *unary = dyn_cast<UnaryOperator>(expression))
      visitUnary(*unary, access);
    else if (const auto *binary = dyn_cast<BinaryOperator>(expression))
      visitBinary(*binary, access);
    else if (const auto *call = dyn_cast<CallExpr>(expression))
      visitCall(*call);
    else if (!visitPart(*expression, access))
      visitOther(*expression, access);
  }

  void visitReference(const DeclRefExpr &reference, Access access) {
    const auto *variable = dyn_cast<VarDecl>(reference.getDecl());
    if (!variable)
      return;
    if (!isPrivate(*variable)) {
      if (!variable->getType()->isSamplerT())
        noteMemory(reference.getLocation(), reference.getType(), access);
      access = Access::Mention;
    }
    if (!evaluated)
      access = Access::Mention;
    else if (conditional)
      access = partOf(access);
    if (variable->isLocalVarDeclOrParm())
      facts.uses.push_back({&reference, variable, access});
    if (takesAddress(access))
      keep(reference);
  }

  void keep(const Expr &pointer) {
    if (const auto *reference = dyn_cast<DeclRefExpr>(pointer.IgnoreParens()))
      if (const auto *parameter = dyn_cast<ParmVarDecl>(reference->getDecl()))
        if (parameter->getDeclContext() == &function)
          facts.keepsParameter[parameter->getFunctionScopeIndex()] = true;
  }

  void noteMemory(SourceLocation at, QualType type, Access access) {
    if (takesAddress(access))
      return;
    Effects effects;
    if (mayRead(access))
      effects |= Effect::ReadsMemory;
    if (mayRead(access) && type.getAddressSpace() == LangAS::opencl_local)
      effects |= Effect::ReadsLocal;
    if (mayWrite(access))
      effects |= Effect::WritesMemory;
    if (type.isVolatileQualified() && isSharedMemory(type))
      effects |= Effect::Ordered | Effect::Varies;
    note(at, effects);
  }

  void visitCast(const CastExpr &conversion, Access access) {
    const Expr *operand = conversion.getSubExpr();
    switch (conversion.getCastKind()) {
    case CK_LValueToRValue:
      if (access == Access::Escape)
        keep(*operand);
      return visit(operand, Access::Read);
    case CK_ArrayToPointerDecay:
    case CK_NoOp:
    case CK_BitCast:
    case CK_AddressSpaceConversion: return visit(operand, access);
    case CK_ToVoid: return visit(operand, operand->isLValue() ? Access::Mention : Access::Lend);
    default: return visit(operand);
    }
  }

  /// Visits a pointer through which the parent reaches an object with `access`.
  void visitPointer(const Expr *pointer, SourceLocation at, QualType pointee, Access access) {
    noteMemory(at, pointee, access);
    visit(pointer, access == Access::Escape ? Access::Escape : Access::Lend);
  }

  void visitUnary(const UnaryOperator &unary, Access access) {
    const Expr *operand = unary.getSubExpr();
    if (unary.getOpcode() == UO_Deref)
      return visitPointer(operand, unary.getOperatorLoc(), unary.getType(), access);
    if (unary.isIncrementDecrementOp()) {
      if (access == Access::Escape)
        keep(*operand);
      return visit(operand, Access::Modify);
    }
    visit(operand, access);
  }

  void visitBinary(const BinaryOperator &binary, Access access) {
    BinaryOperatorKind opcode = binary.isCompoundAssignmentOp()
                                    ? BinaryOperator::getOpForCompoundAssignment(binary.getOpcode())
                                    : binary.getOpcode();
    if (binary.getLHS()->getType()->hasFloatingRepresentation() ||
        binary.getRHS()->getType()->hasFloatingRepresentation())
      note(binary.getOperatorLoc(), Effect::FloatMath);
    else if ((opcode == BO_Div || opcode == BO_Rem) && !isPositiveConstant(*binary.getRHS()))
      note(binary.getOperatorLoc(), Effect::MayTrap);

    if (binary.isAssignmentOp()) {
      visit(binary.getRHS());
      if (binary.isCompoundAssignmentOp() && access == Access::Escape)
        keep(*binary.getLHS());
      visit(binary.getLHS(), opcode == BO_Assign ? Access::Write : Access::Modify);
      return;
    }
    visit(binary.getLHS(), access);
    llvm::SaveAndRestore perhaps(conditional, conditional || binary.isLogicalOp());
    visit(binary.getRHS(), access);
  }

  bool isPositiveConstant(const Expr &expression) const {
    std::optional<llvm::APSInt> value = expression.getIntegerConstantExpr(program.unit.ast());
    return value && value->isStrictlyPositive();
  }

  /// Elements, members and vector components.
  bool visitPart(const Expr &expression, Access access) {
    const Expr *base = nullptr;
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expression)) {
      base = subscript->getBase();
      visit(subscript->getIdx());
      const auto *decay = dyn_cast<ImplicitCastExpr>(base->IgnoreParens());
      if (decay && decay->getCastKind() == CK_ArrayToPointerDecay) {
        base = decay->getSubExpr();
        note(expression.getEndLoc(), Effect::MayTrap);
      }
    } else if (const auto *member = dyn_cast<MemberExpr>(&expression)) {
      base = member->getBase();
    } else if (const auto *component = dyn_cast<ExtVectorElementExpr>(&expression)) {
      base = component->getBase();
    } else {
      return false;
    }
    if (base->getType()->isPointerType()) {
      visitPointer(base, expression.getEndLoc(), base->getType()->getPointeeType(), access);
    } else {
      visit(base, base->isLValue() ? partOf(access) : Access::Escape);
    }
    if (expression.getType().isVolatileQualified())
      noteMemory(expression.getEndLoc(), expression.getType(), access);
    return true;
  }

  void visitOther(const Expr &expression, Access access) {
    if (const auto *parenthesised = dyn_cast<ParenExpr>(&expression))
      return visit(parenthesised->getSubExpr(), access);
    if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expression)) {
      if (evaluated && access == Access::Escape && literal->isLValue())
        facts.escapingLiterals.push_back(literal);
    } else if (isa<BlockExpr>(expression)) {
      object(expression.getBeginLoc(), "blocks cannot be folded; use a function");
    } else if (const auto *atomic = dyn_cast<AtomicExpr>(&expression)) {
      note(atomic->getRParenLoc(), *effectsOfBuiltin("atomic_"));
    } else if (isa<StmtExpr>(expression)) {
      note(expression.getBeginLoc(), Effect::MayTrap);
    }
    const Expr *chosen = expression.IgnoreParens(); // Sees through _Generic and its kin.
    llvm::SaveAndRestore perhaps(
        conditional, conditional || isa<AbstractConditionalOperator, StmtExpr>(expression));
    for (const Stmt *child : expression.children()) {
      const auto *operand = dyn_cast_or_null<Expr>(child);
      bool isChosen = operand && operand->IgnoreParens() == chosen;
      bool skipped =
          isa<UnaryExprOrTypeTraitExpr>(expression) || (chosen != &expression && !isChosen);
      llvm::SaveAndRestore unevaluated(evaluated, evaluated && !skipped);
      if (isChosen)
        visit(operand, access);
      else
        visitStatement(child);
    }
  }

  void visitCall(const CallExpr &call) {
    const FunctionDecl *definition = definitionOfCallee(call);
    const FunctionFacts *callee = nullptr;
    if (!call.getDirectCallee())
      visit(call.getCallee());
    if (evaluated) {
      facts.calls.push_back(&call);
      callee = definition ? factsOfCallee(call, *definition) : nullptr;
      note(call.getRParenLoc(), callee ? effectsOfCall(*definition, *callee) : effectsOfCall(call));
    }
    for (unsigned i = 0; i < call.getNumArgs(); ++i) {
      // A function that is inlined may keep a pointer from one item loop to the next.
      bool keeps = callee ? effectsOfCall(*definition, *callee).has(Effect::Barrier) ||
                                i >= callee->keepsParameter.size() || callee->keepsParameter[i]
                          : call.getType()->isPointerType();
      visit(call.getArg(i), keeps ? Access::Escape : Access::Lend);
    }
  }

  const FunctionFacts *factsOfCallee(const CallExpr &call, const FunctionDecl &definition) {
    if (llvm::is_contained(program.inProgress, &definition)) {
      object(call.getBeginLoc(), "'" + definition.getNameAsString() +
                                     "' is recursive, which OpenCL C does not allow; use a loop");
      return nullptr;
    }
    if (program.inProgress.size() == maxCallDepth)
      program.unit.refuse(call.getBeginLoc(), "calls are nested deeper than the limit of 1,000");
    return &program.of(definition);
  }

  static Effects effectsOfCall(const FunctionDecl &definition, const FunctionFacts &callee) {
    // What a function does through a pointer may differ between devices, so only a function of
    // plain values is trusted to give every item the same result.
    bool takesPointer = llvm::any_of(definition.parameters(), [](const ParmVarDecl *parameter) {
      return parameter->getType()->isPointerType();
    });
    Effects effects = callee.effects | Effect::MayTrap;
    if (takesPointer)
      effects |= Effect::Varies | Effect::WritesMemory;
    // A kernel may be folded itself, so its callers take in its original body.
    if (isKernel(definition))
      effects |= Effect::Barrier;
    return effects;
  }

  Effects effectsOfCall(const CallExpr &call) {
    const Effects unknown = Effect::ReadsMemory | Effect::WritesMemory | Effect::Varies;
    std::string name(builtinNameOf(call));
    if (name.empty())
      return unknown;
    const FunctionDecl &callee = *call.getDirectCallee();
    if (classifyBuiltin(name) == Builtin::Unsupported)
      object(call.getBeginLoc(), "'" + name +
                                     "' depends on the physical work-group, which folding changes; "
                                     "use barriers and local memory instead");
    if (std::optional<Effects> known = effectsOfBuiltin(name))
      return *known;
    const FunctionDecl &first = *callee.getFirstDecl();
    bool isDrivers = first.isImplicit() || first.getBuiltinID() ||
                     program.unit.ast().getSourceManager().isInSystemHeader(first.getLocation());
    if (!isDrivers && !isVendorBuiltin(name))
      object(call.getBeginLoc(),
             "'" + name +
                 "' is not defined in this program, so clfold cannot tell whether it uses barriers "
                 "or work-item ids; add its definition, for example with -include");
    if (!isDrivers || !callee.hasAttr<ConstAttr>())
      return unknown;
    return call.getType()->hasFloatingRepresentation() ? Effect::FloatMath : Effects();
  }

  ProgramFacts &program;
  const FunctionDecl &function;
  FunctionFacts facts;
  unsigned depth = 0;
  bool evaluated = true;
  bool conditional = false;
};

const FunctionFacts &ProgramFacts::of(const FunctionDecl &definition) {
  if (auto found = known.find(&definition); found != known.end())
    return found->second;
  inProgress.push_back(&definition);
  FunctionFacts facts = FactFinder(*this, definition).run();
  inProgress.pop_back();
  return known[&definition] = std::move(facts);
}

std::vector<const FunctionDecl *> ProgramFacts::reachableFrom(const FunctionDecl &root) {
  std::vector<const FunctionDecl *> reached{&root};
  llvm::DenseSet<const FunctionDecl *> seen{&root};
  for (size_t next = 0; next < reached.size(); ++next)
    for (const CallExpr *call : of(*reached[next]).calls)
      if (const FunctionDecl *callee = definitionOfCallee(*call);
          callee && seen.insert(callee).second)
        reached.push_back(callee);
  return reached;
}

} // namespace clfold
