// A lone work-item is the only one to see its group's local memory, and needs no atomics there.
#include "Lift/AddedFunctions.h"
#include "Lift/Lifter.h"

#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"

namespace clfold {
namespace {

/// Whether the pointer leads into a variable whose type is the same on every device.
bool hasFixedType(const clang::Expr &pointer) {
  using namespace clang;
  const clang::Expr *part = pointer.IgnoreParenImpCasts();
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

std::optional<std::string> Lifter::loneAtomicFor(const clang::CallExpr &call) {
  llvm::StringRef operation = llvm::StringRef(builtinNameOf(call)).split('_').second;
  std::optional<unsigned> operands = operandsOfAtomic(operation);
  if (function.mapping.physical.items() > 1 || !operands || call.getNumArgs() != *operands + 1 ||
      !call.getType()->isIntegerType() || !hasFixedType(*call.getArg(0)) ||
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
  Type type = typeFrom(ast, call.getType().getCanonicalType());
  return addedFunction(call.getDirectCallee(), "lone_" + operation.str() + "_" + type.name(),
                       [&](Function &helper) { defineLoneAtomic(helper, operation, type); });
}

} // namespace clfold
