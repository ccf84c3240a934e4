#include "clfold/Analysis/Hazards.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {

using namespace clang;

namespace {

constexpr uint64_t maxLane = 1 << 16;

Effects effectsOf(const CallExpr &call, ProgramFacts &facts) {
  const FunctionDecl *callee = definitionOfCallee(call);
  return callee ? facts.of(*callee).effects
                : effectsOfBuiltin(builtinNameOf(call)).value_or(Effects());
}

bool anyWithin(const Stmt *root, llvm::function_ref<bool(const Stmt &)> test) {
  return root && (test(*root) || llvm::any_of(root->children(), [&](const Stmt *child) {
                    return anyWithin(child, test);
                  }));
}

bool isInSpace(const Expr &object, LangAS space) {
  return object.getType().getAddressSpace() == space;
}

const Expr *loadedObject(const Stmt &statement) {
  const auto *load = dyn_cast<ImplicitCastExpr>(&statement);
  return load && load->getCastKind() == CK_LValueToRValue ? load->getSubExpr()->IgnoreParens()
                                                          : nullptr;
}

const Expr *storedObject(const Stmt &statement) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&statement); binary && binary->isAssignmentOp())
    return binary->getLHS()->IgnoreParens();
  const auto *unary = dyn_cast<UnaryOperator>(&statement);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr()->IgnoreParens() : nullptr;
}

const ValueDecl *namedBy(const Expr *expression) {
  const auto *reference =
      expression ? dyn_cast<DeclRefExpr>(expression->IgnoreParenCasts()) : nullptr;
  return reference ? reference->getDecl() : nullptr;
}

/// The variable of which `object` is the whole or a part.
const ValueDecl *rootOf(const Expr *object) {
  while (object) {
    object = object->IgnoreParenImpCasts();
    if (const auto *member = dyn_cast<MemberExpr>(object))
      object = member->getBase();
    else if (const auto *component = dyn_cast<ExtVectorElementExpr>(object))
      object = component->getBase();
    else if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
      object = element->getBase();
    else
      break;
  }
  return namedBy(object);
}

/// Finds `t[i] = ...; ... t[i + n]` on local memory with no barrier between: a race, unless the
/// items run in lockstep. It looks for the marks of that style, volatile or a fence, or else for
/// the steps of a tree reduction.
class LockstepFinder {
public:
  LockstepFinder(const ASTContext &ast, ProgramFacts &facts) : ast(ast), facts(facts) {}

  const Expr *find(const FunctionDecl &function) {
    visit(function.getBody());
    return suspect;
  }

private:
  struct Element {
    const ValueDecl *array;
    const Expr *index;
    bool isVolatile;
  };
  struct Store {
    Element element;
    bool isStep; ///< It adds a neighbour into the item's own element.
    bool isFenced = false;
  };

  /// For `*p` and `*(p + n)`, the whole pointer expression serves as the index.
  static std::optional<Element> elementOf(const Expr *object) {
    bool isVolatile = object && object->getType().isVolatileQualified();
    if (!object || !(isInSpace(*object, LangAS::opencl_local) ||
                     (isVolatile && isInSpace(*object, LangAS::opencl_generic))))
      return std::nullopt;
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(object))
      return Element{rootOf(subscript), subscript->getIdx(), isVolatile};
    const auto *target = dyn_cast<UnaryOperator>(object);
    if (!target || target->getOpcode() != UO_Deref)
      return std::nullopt;
    const auto *offset = dyn_cast<BinaryOperator>(target->getSubExpr()->IgnoreParenCasts());
    return Element{namedBy(offset ? offset->getLHS() : target->getSubExpr()), target->getSubExpr(),
                   isVolatile};
  }

  bool isSame(const Expr *left, const Expr *right) const {
    llvm::FoldingSetNodeID a;
    llvm::FoldingSetNodeID b;
    left->IgnoreParenCasts()->Profile(a, ast, true);
    right->IgnoreParenCasts()->Profile(b, ast, true);
    return a == b;
  }

  bool isNeighbour(const Element &read, const Element &written) const {
    const auto *offset = dyn_cast<BinaryOperator>(read.index->IgnoreParenCasts());
    return read.array && read.array == written.array && offset &&
           (offset->isAdditiveOp() || offset->getOpcode() == BO_Xor) &&
           (isSame(offset->getLHS(), written.index) || isSame(offset->getRHS(), written.index));
  }

  void checkRead(const Expr &object, const Element &read) {
    bool isOwn = llvm::any_of(stores, [&](const Store &store) {
      return read.array == store.element.array && isSame(read.index, store.element.index);
    });
    if (isOwn || !read.array)
      return;
    for (const Store &store : stores) {
      bool isMarked = read.isVolatile || store.isFenced;

      if (!suspect &&
          (isMarked ? read.array == store.element.array
                    : store.isStep && isNeighbour(read, store.element) && isSmallStep(read)))
        suspect = &object;
    }
  }

  /// A tree halves its step. Serial code steps by one, or by the size of the group.
  bool isSmallStep(const Element &read) const {
    const auto *offset = cast<BinaryOperator>(read.index->IgnoreParenCasts());
    std::optional<llvm::APSInt> step = offset->getRHS()->getIntegerConstantExpr(ast);
    return halved.contains(namedBy(offset->getRHS())) ||
           (step && step->isPowerOf2() && step->getLimitedValue() > 1 &&
            step->getLimitedValue() < 32);
  }

  void visitCall(const CallExpr &call) {
    std::string_view name = builtinNameOf(call);
    const FunctionDecl *callee = definitionOfCallee(call);
    Effects effects = effectsOf(call, facts);
    if (effects.has(Effect::Barrier) || name == "sub_group_barrier")
      stores.clear();
    // A helper may be one step of the tree, which its next call follows.
    if (callee && effects.has(Effect::Ordered) && !effects.has(Effect::Barrier) && !isInCallee) {
      llvm::SaveAndRestore once(isInCallee, true);
      visit(callee->getBody());
    }
    if (name.ends_with("mem_fence"))
      for (Store &store : stores)
        store.isFenced = true;
  }

  void visit(const Stmt *statement) {
    if (!statement)
      return;
    if (const auto *choice = dyn_cast<IfStmt>(statement); choice && choice->getElse()) {
      visit(choice->getCond());
      std::vector<Store> before = stores;
      visit(choice->getThen());
      std::swap(before, stores);
      visit(choice->getElse());
      llvm::append_range(stores, before);
      return trim();
    }
    // The second trip of an innermost loop reads what the first wrote.
    size_t loopsBefore = loops;
    for (const Stmt *child : statement->children())
      visit(child);
    if (isa<ForStmt, WhileStmt, DoStmt>(statement) && loops++ == loopsBefore)
      for (const Stmt *child : statement->children())
        visit(child);

    if (const auto *update = dyn_cast<CompoundAssignOperator>(statement);
        update && namedBy(update->getLHS()) &&
        (update->getOpcode() == BO_ShrAssign || update->getOpcode() == BO_DivAssign))
      halved.insert(namedBy(update->getLHS()));
    if (const auto *call = dyn_cast<CallExpr>(statement)) {
      visitCall(*call);
    } else if (std::optional<Element> read = elementOf(loadedObject(*statement))) {
      checkRead(*loadedObject(*statement), *read);
    } else if (std::optional<Element> written = elementOf(storedObject(*statement))) {
      stores.push_back({*written, anyWithin(statement, [&](const Stmt &part) {
                          std::optional<Element> operand = elementOf(loadedObject(part));
                          return operand && isNeighbour(*operand, *written);
                        })});
      trim();
    }
  }

  /// Only recent stores are kept, so that the search stays linear.
  void trim() {
    constexpr size_t kept = 8;
    if (stores.size() > kept)
      stores.erase(stores.begin(), stores.end() - kept);
  }

  const ASTContext &ast;
  ProgramFacts &facts;
  std::vector<Store> stores;
  llvm::DenseSet<const ValueDecl *> halved;
  size_t loops = 0;
  bool isInCallee = false;
  const Expr *suspect = nullptr;
};

/// `again: if (...) goto again;`
bool isGotoLoop(const Stmt &statement) {
  const auto *label = dyn_cast<LabelStmt>(&statement);
  return label && anyWithin(label, [&](const Stmt &part) {
           const auto *jump = dyn_cast<GotoStmt>(&part);
           return jump && jump->getLabel() == label->getDecl();
         });
}

/// Finds loops that nothing but another work-item's write can end.
class WaitFinder {
public:
  WaitFinder(const ASTContext &ast, ProgramFacts &facts) : ast(ast), facts(facts) {}

  /// Returns whether the wait is certain, if `loop` seems to be one.
  std::optional<bool> examine(const Stmt &loop) {
    bool polls = false;
    bool pollsOnlyLocal = true;
    bool progresses = false;
    llvm::DenseSet<const ValueDecl *> assigned;
    llvm::DenseSet<const ValueDecl *> tested = variablesInExits(loop);
    bool hasBarrier = anyWithin(&loop, [&](const Stmt &part) {
      if (const ValueDecl *variable = rootOf(storedObject(part)))
        assigned.insert(variable);
      if (const auto *declarations = dyn_cast<DeclStmt>(&part))
        for (const Decl *declaration : declarations->decls())
          assigned.insert(dyn_cast<ValueDecl>(declaration));
      const auto *call = dyn_cast<CallExpr>(&part);
      return call && effectsOf(*call, facts).has(Effect::Barrier);
    });
    if (hasBarrier)
      return std::nullopt;
    const Stmt *start = isa<ForStmt>(loop) ? cast<ForStmt>(loop).getInit() : nullptr;
    for (const Stmt *child : loop.children())
      anyWithin(child == start ? nullptr : child, [&](const Stmt &part) {
        if (std::optional<LangAS> space = polledSpace(part, assigned)) {
          polls = true;
          pollsOnlyLocal &= space == LangAS::opencl_local;
        } else if (isa<CallExpr>(part) && onlyPolls(definitionOfCallee(cast<CallExpr>(part)))) {
          polls = true;
          pollsOnlyLocal = false;
        } else if (const auto *call = dyn_cast<CallExpr>(&part)) {
          progresses |=
              isAtomicBuiltin(builtinNameOf(*call)) ||
              (definitionOfCallee(*call) && effectsOf(*call, facts).has(Effect::WritesMemory));
        } else if (const Expr *object = storedObject(part)) {
          bool isPrivate = isInSpace(*object, LangAS::opencl_private);
          progresses |= isPrivate ? tested.contains(rootOf(object)) && !copiesPoll(part, assigned)
                                  : object->getType().isVolatileQualified();
        }
        return false;
      });
    if (!polls || progresses)
      return std::nullopt;
    return pollsOnlyLocal && isSimpleSpin(loop);
  }

private:
  bool onlyPolls(const FunctionDecl *helper) const {
    bool polls = false;
    return helper &&
           !anyWithin(helper->getBody(),
                      [&](const Stmt &part) {
                        bool isPoll = polledSpace(part, {}).has_value();
                        polls |= isPoll;
                        const Expr *object = storedObject(part);
                        return (!isPoll && isa<CallExpr>(part)) ||
                               (object && !isInSpace(*object, LangAS::opencl_private));
                      }) &&
           polls;
  }

  static const Expr *conditionOf(const Stmt &statement) {
    if (const auto *loop = dyn_cast<ForStmt>(&statement))
      return loop->getCond();
    if (const auto *loop = dyn_cast<WhileStmt>(&statement))
      return loop->getCond();
    if (const auto *loop = dyn_cast<DoStmt>(&statement))
      return loop->getCond();
    const auto *choice = dyn_cast<IfStmt>(&statement);
    bool leaves = choice && anyWithin(choice, [](const Stmt &part) {
                    return isa<BreakStmt, ReturnStmt, GotoStmt>(part);
                  });
    return leaves ? choice->getCond() : nullptr;
  }

  static llvm::DenseSet<const ValueDecl *> variablesInExits(const Stmt &loop) {
    llvm::DenseSet<const ValueDecl *> variables;
    anyWithin(&loop, [&](const Stmt &part) {
      return anyWithin(conditionOf(part), [&](const Stmt &operand) {
        if (const auto *reference = dyn_cast<DeclRefExpr>(&operand))
          variables.insert(reference->getDecl());
        return false;
      });
    });
    return variables;
  }

  /// A loop with an empty body, or whose body only repeats the read.
  bool isSimpleSpin(const Stmt &loop) const {
    return !anyWithin(&loop, [](const Stmt &part) {
      const auto *call = dyn_cast<CallExpr>(&part);
      return isa<IfStmt>(part) ||
             (call && builtinNameOf(*call).find("cmpxchg") != std::string_view::npos);
    });
  }

  bool copiesPoll(const Stmt &store, const llvm::DenseSet<const ValueDecl *> &assigned) const {
    const auto *assignment = dyn_cast<BinaryOperator>(&store);
    return assignment && assignment->getOpcode() == BO_Assign &&
           polledSpace(*assignment->getRHS()->IgnoreParenNoopCasts(ast), assigned);
  }

  /// The address space of a read that sees other items' writes and, of itself, changes nothing.
  std::optional<LangAS> polledSpace(const Stmt &part,
                                    const llvm::DenseSet<const ValueDecl *> &assigned) const {
    if (const Expr *object = loadedObject(part)) {
      if (object->getType().isVolatileQualified() && !isInSpace(*object, LangAS::opencl_private))
        return object->getType().getAddressSpace();
      return std::nullopt;
    }
    const auto *call = dyn_cast<CallExpr>(&part);
    if (!call || !isAtomicBuiltin(builtinNameOf(*call)) || !call->getNumArgs() ||
        !call->getArg(0)->getType()->isPointerType())
      return std::nullopt;
    llvm::StringRef name = builtinNameOf(*call);
    auto isZero = [&](unsigned index) {
      std::optional<llvm::APSInt> value = call->getArg(index)->getIntegerConstantExpr(ast);
      return value && value->isZero();
    };
    bool reads = name.contains("_load") ||
                 (call->getNumArgs() > 1 && isZero(1) &&
                  (name.contains("_add") || name.contains("_or") || name.contains("_xor")));
    // A lock expects a constant, and a retry loop what it has just read. A turn is neither.
    bool awaitsTurn = name.ends_with("cmpxchg") && !call->getArg(1)->isEvaluatable(ast) &&
                      !anyWithin(call->getArg(1), [&](const Stmt &operand) {
                        const auto *reference = dyn_cast<DeclRefExpr>(&operand);
                        const Expr *object = loadedObject(operand);
                        return (reference && (assigned.contains(reference->getDecl()))) ||
                               (object && !isInSpace(*object, LangAS::opencl_private));
                      });
    if (!reads && !awaitsTurn)
      return std::nullopt;
    QualType pointer = call->getArg(0)->IgnoreParenImpCasts()->getType();
    return (pointer->isPointerType() ? pointer->getPointeeType() : pointer).getAddressSpace();
  }

  const ASTContext &ast;
  ProgramFacts &facts;
};

} // namespace

Hazards findHazards(const ParsedUnit &unit, ProgramFacts &facts,
                    const std::vector<const FunctionDecl *> &functions) {
  Hazards hazards;
  for (const FunctionDecl *function : functions) {
    const FunctionFacts &known = facts.of(*function);
    auto tokenAt = [&](const Stmt &statement) {
      unit.tokensOf(*function);
      return unit.tokens().indexOf(statement.getBeginLoc());
    };
    if (known.effects.has(Effect::ReadsLocal | Effect::Ordered) &&
        known.effects.has(Effect::WritesMemory))
      if (const Expr *read = LockstepFinder(unit.ast(), facts).find(*function))
        hazards.lockstep.push_back(tokenAt(*read));
    if (known.effects.has(Effect::MayBlock))
      anyWithin(function->getBody(), [&](const Stmt &statement) {
        if (isa<ForStmt, WhileStmt, DoStmt>(statement) || isGotoLoop(statement))
          if (std::optional<bool> isCertain = WaitFinder(unit.ast(), facts).examine(statement))
            hazards.waits.push_back({tokenAt(statement), *isCertain});
        return false;
      });
    for (const CallExpr *call : known.calls) {
      llvm::StringRef name = builtinNameOf(*call);
      if (!name.contains("sub_group"))
        continue;
      if (!hazards.subGroupUse)
        hazards.subGroupUse = tokenAt(*call);
      if (call->getNumArgs() < 2 ||
          !(name.contains("broadcast") || name.contains("shuffle") || name.contains("clustered")))
        continue;
      if (std::optional<llvm::APSInt> lane =
              call->getArg(call->getNumArgs() - 1)->getIntegerConstantExpr(unit.ast()))
        hazards.subGroupWidthNeeded =
            std::max(hazards.subGroupWidthNeeded,
                     lane->getLimitedValue(maxLane) + !name.contains("clustered"));
    }
  }
  return hazards;
}

} // namespace clfold
