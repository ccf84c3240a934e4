#include "clfold/Analysis/Footprint.h"

#include "PrivatePeak.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

namespace clfold {

using namespace clang;

namespace {

class RegionFinder {
public:
  RegionFinder(const ParsedUnit &unit, ProgramFacts &facts) : unit(unit), facts(facts) {}

  std::vector<Region> run(const FunctionDecl &kernel) && {
    start = lineAt(unit, kernel.getBody()->getBeginLoc());
    callers.push_back(&kernel);
    visit(kernel.getBody(), false);
    regions.push_back({start, lineAt(unit, kernel.getBody()->getEndLoc())});
    return std::move(regions);
  }

private:
  /// Each call of a helper adds its regions again, which can double at every level.
  static constexpr size_t maxRegions = 10'000;

  void visit(const Stmt *node, bool repeats) {
    if (!node || isa<UnaryExprOrTypeTraitExpr>(node) || regions.size() >= maxRegions)
      return;
    const auto *once = dyn_cast<DoStmt>(node);
    bool isLoop = isa<ForStmt, WhileStmt>(node) ||
                  (once && !isa<IntegerLiteral>(once->getCond()->IgnoreParenImpCasts()));
    for (const Stmt *child : node->children())
      visit(child, repeats || isLoop);
    const auto *call = dyn_cast<CallExpr>(node);
    const FunctionDecl *helper = call ? definitionOfCallee(*call) : nullptr;
    if (helper && facts.of(*helper).effects.has(Effect::Barrier) &&
        !llvm::is_contained(callers, helper)) {
      callers.push_back(helper);
      visit(helper->getBody(), repeats);
      callers.pop_back();
    } else if (call &&
               llvm::is_contained({Builtin::Barrier, Builtin::Collective, Builtin::WaitForCopies},
                                  classifyBuiltin(builtinNameOf(*call)))) {
      SourceLine end = lineAt(unit, call->getBeginLoc());
      regions.push_back(
          {std::exchange(start, end), end, std::string(builtinNameOf(*call)), repeats});
    }
  }

  const ParsedUnit &unit;
  ProgramFacts &facts;
  std::vector<const FunctionDecl *> callers;
  SourceLine start;
  std::vector<Region> regions;
};

void findConstants(const Stmt *node, llvm::SetVector<const VarDecl *> &found) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(node);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable && variable->getType().getAddressSpace() == LangAS::opencl_constant &&
      !variable->getType()->isIncompleteType())
    found.insert(variable);
  if (node)
    for (const Stmt *child : node->children())
      findConstants(child, found);
}

} // namespace

void sortBySize(std::vector<SizedVariable> &variables) {
  std::ranges::sort(variables, [](const SizedVariable &a, const SizedVariable &b) {
    return std::tie(b.bytes, a.declaration.number, a.name) <
           std::tie(a.bytes, b.declaration.number, b.name);
  });
}

SourceLine lineOf(const clfold::Diagnostic &at) {
  return {at.file, at.line, llvm::StringRef(at.sourceLine).trim().str()};
}

SourceLine lineAt(const ParsedUnit &unit, SourceLocation location) {
  return lineOf(unit.diagnose(clfold::Diagnostic::Severity::Note,
                              unit.ast().getSourceManager().getExpansionLoc(location), ""));
}

SizedVariable sizeOf(const ParsedUnit &unit, const VarDecl &variable) {
  std::string type = variable.getType().getAsString(unit.ast().getPrintingPolicy());
  for (std::string_view space : {"__private ", "__private", "__local "})
    if (size_t at = type.rfind(space);
        at != std::string::npos && (space != "__local " || !variable.getType()->isPointerType()))
      type.erase(at, space.size());
  return {variable.getNameAsString(), type,
          static_cast<uint64_t>(unit.ast().getTypeSizeInChars(variable.getType()).getQuantity()),
          lineAt(unit, variable.getLocation())};
}

Footprint footprintOf(const ParsedUnit &unit, ProgramFacts &facts, const Kernel &kernel) {
  std::vector<const FunctionDecl *> functions = facts.reachableFrom(*kernel.definition);
  Footprint footprint{RegionFinder(unit, facts).run(*kernel.definition)};
  for (const FunctionDecl *function : functions)
    for (const Decl *declaration : function->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration);
          variable && variable->getType().getAddressSpace() == LangAS::opencl_local)
        footprint.localVariables.push_back(sizeOf(unit, *variable));
  sortBySize(footprint.localVariables);
  // Compilers order the variables so that they need no padding.
  for (const SizedVariable &variable : footprint.localVariables)
    footprint.localBytes += variable.bytes;
  llvm::SetVector<const VarDecl *> constants;
  for (const FunctionDecl *function : functions)
    findConstants(function->getBody(), constants);
  for (const VarDecl *variable : constants)
    footprint.constantVariables.push_back(sizeOf(unit, *variable));
  footprint.peak = findPrivatePeak(unit, facts, *kernel.definition);
  return footprint;
}

} // namespace clfold
