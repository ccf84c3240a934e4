// A lone work-item is the only one to see its group's local memory, and needs no atomics there.
#include "Lift/Lifter.h"

#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

namespace clfold {
namespace {

/// The new value, from the old one and the operands. Unsigned arithmetic wraps, as atomics do.
struct Update {
  const char *pattern = nullptr;
  unsigned operands = 1;
  bool wraps = false;
  Code (*choose)(const Code &, const Code &) = nullptr; ///< In place of a pattern.
};

Update updateOf(llvm::StringRef operation) {
  return llvm::StringSwitch<Update>(operation)
      .Case("inc", {"$ + 1", 0, true})
      .Case("dec", {"$ - 1", 0, true})
      .Case("add", {"$ + $", 1, true})
      .Case("sub", {"$ - $", 1, true})
      .Case("and", {"$ & $"})
      .Case("or", {"$ | $"})
      .Case("xor", {"$ ^ $"})
      .Case("min", {.choose = lesserOf})
      .Case("max", {.choose = greaterOf})
      .Default({});
}

/// Whether the pointer leads into a variable whose type is the same on every device.
bool hasFixedType(const clang::Expr &pointer) {
  using namespace clang;
  const Expr *part = pointer.IgnoreParenImpCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(part))
    return hasFixedType(*address->getSubExpr());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(part))
    return hasFixedType(*element->getBase());
  if (const auto *sum = dyn_cast<BinaryOperator>(part))
    return sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType() &&
           hasFixedType(*sum->getLHS());
  const auto *name = dyn_cast<DeclRefExpr>(part);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable)
    return false;
  const SourceManager &sources = variable->getASTContext().getSourceManager();
  TypeLoc type = variable->getTypeSourceInfo()->getTypeLoc();
  // Macros that name an address space or a type could be others elsewhere.
  if (variable->getBeginLoc().isMacroID() || type.getBeginLoc().isMacroID())
    return false;
  while (type.getNextTypeLoc())
    type = type.getNextTypeLoc();
  auto alias = type.getAs<TypedefTypeLoc>();
  return !type.getEndLoc().isMacroID() &&
         (alias ? sources.isInSystemHeader(alias.getTypePtr()->getDecl()->getLocation()) &&
                      !alias.getTypePtr()->getDecl()->getName().ends_with("_t")
                : !type.getAs<BuiltinTypeLoc>().isNull());
}

} // namespace

std::optional<Code> Lifter::rewriteAtomic(const clang::CallExpr &call) {
  llvm::StringRef operation = llvm::StringRef(builtinNameOf(call)).split('_').second;
  Update update = updateOf(operation);
  if (function.mapping.physical.items() > 1 || (!update.pattern && !update.choose) ||
      call.getNumArgs() != update.operands + 1 || !call.getType()->isIntegerType() ||
      !hasFixedType(*call.getArg(0)) ||
      call.getArg(0)->getType()->getPointeeType().getAddressSpace() != clang::LangAS::opencl_local)
    return std::nullopt;
  // Without the extension for its type, Clang may have settled for another overload.
  if (!ast.hasSameUnqualifiedType(
          {call.getArg(0)->IgnoreParenImpCasts()->getType()->getPointeeOrArrayElementType(), 0},
          call.getType()))
    return std::nullopt;
  // A conditional in the signature may give a parameter another type.
  auto [first, last] = tokens.source.directivesBefore(
      {frame->index.range.begin + 1, rangeOf(*frame->function.getBody()).begin + 1});
  if (first != last)
    return std::nullopt;
  std::string wide = ast.getTypeSize(call.getType()) == 64 ? "ulong" : "uint";
  std::string type = wide.substr(call.getType()->isSignedIntegerType());
  std::string name =
      addedFunction(call.getDirectCallee(), "lone_" + operation.str() + "_" + type,
                    [&](Function &helper, const std::string &name) {
                      Code place(helper.makeVariable("place", {}), Access::Mention);
                      Code operand(helper.makeVariable("operand", {}), Access::Mention);
                      Code old(helper.makeVariable("old", {}), Access::Mention);
                      Code start = update.wraps && type != wide ? "(" + wide + ")" + old : old;
                      Code value = update.choose     ? update.choose(start, operand)
                                   : update.operands ? compose(update.pattern, {start, operand})
                                                     : compose(update.pattern, {start});
                      helper.body = makeSimple(compose(
                          "$$ $(volatile __local $ *$$) {\n\t$ $ = *$;\n\t*$ = $;\n\treturn $;\n}",
                          {linkageOf(helper), type, name, type, place,
                           update.operands ? ", " + type + " " + operand : Code(), type, old, place,
                           place, value, old}));
                      helper.body.isExpression = false;
                    });
  TokenRange range = rangeOf(call);
  TokenIndex open = rangeOf(*call.getCallee()).end;
  Code rewritten = Code(name).standingFor({range.begin, open});
  copyTokens({open, range.end}, rewritten);
  return rewritten;
}

} // namespace clfold
