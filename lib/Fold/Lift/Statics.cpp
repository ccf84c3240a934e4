// A helper's static variable is one object, however many copies of the helper folding makes. It
// moves to file scope, where the original and the copies all name it.
#include "Lift/Lifter.h"

namespace clfold {
namespace {

bool isMutableStatic(const clang::Decl *declaration) {
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration);
  return variable && variable->isStaticLocal() &&
         variable->getType().getAddressSpace() != clang::LangAS::opencl_constant &&
         !variable->getASTContext().getBaseElementType(variable->getType()).isConstQualified();
}

} // namespace

SharedStatics Lifter::findStatics(const Frame &helper) {
  SharedStatics statics;
  llvm::DenseMap<const clang::Decl *, std::string> names;
  for (const clang::DeclStmt *statement : helper.index.facts.declarations) {
    if (llvm::none_of(statement->decls(), isMutableStatic))
      continue;
    if (isKernel(helper.function))
      program.unit.refuse(statement->getBeginLoc(),
                          "a kernel that is called as a function cannot be folded with a static "
                          "variable; declare the variable at file scope");
    statics.declarations.push_back(rangeOf(*statement));
    for (const clang::Decl *declaration : statement->decls())
      if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration))
        statics.names[tokens.indexOf(variable->getLocation())] = names[variable] =
            program.freshName(nameOf(helper.function) + "_" + variable->getNameAsString());
  }
  if (statics.declarations.empty())
    return statics;
  for (const FunctionFacts::Use &use : helper.index.facts.uses)
    if (auto name = names.find(use.variable); name != names.end())
      statics.names[tokens.indexOf(use.reference->getLocation())] = name->second;

  llvm::StringSet<> ownNames;
  std::function<void(const clang::Decl *)> collect = [&](const clang::Decl *declaration) {
    if (const auto *named = llvm::dyn_cast<clang::NamedDecl>(declaration);
        named && named->getIdentifier() && !llvm::isa<clang::FunctionDecl>(named))
      ownNames.insert(named->getName());
    if (const auto *enumeration = llvm::dyn_cast<clang::EnumDecl>(declaration))
      llvm::for_each(enumeration->decls(), collect);
  };
  llvm::for_each(helper.function.decls(), collect);
  for (TokenRange declaration : statics.declarations)
    for (TokenIndex at = declaration.begin; at < declaration.end; ++at)
      if (ownNames.contains(tokens[at].text) && !statics.names.contains(at) &&
          tokens[at - 1].text != ".")
        throw Refusal(tokens.diagnose(
            Diagnostic::Severity::Error, at,
            "the copies of this function must share this static variable, whose declaration names "
            "something inside the function; declare both at file scope"));
  assumeConditionalsIn(program, helper.index.range);
  return statics;
}

void Lifter::shareStatics(Frame &helper) {
  if (isKernel(helper.function) && !helper.function.isReferenced())
    return;
  auto [entry, isNew] = program.sharedStatics.try_emplace(helper.index.range.begin);
  if (isNew)
    entry->second = findStatics(helper);
  for (const auto &[at, name] : entry->second.names)
    helper.substitutions[at] = {at + 1, word(name).with([&, at = at](Node &n) {
                                  n.ownEffects = helper.index[at].effects;
                                })};
  for (TokenRange declaration : entry->second.declarations)
    helper.substitutions[declaration.begin] = {declaration.end, word(";")};
}

} // namespace clfold
