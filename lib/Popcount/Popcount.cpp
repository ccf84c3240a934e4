#include "clfold/Popcount/Popcount.h"

#include "Foreign.h"
#include "Search.h"

#include "clang/AST/Decl.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {

using namespace clang;

namespace {

/// Searches each function after those that it calls, so that a count is rewritten where it is
/// defined, and its calls stay.
class ProgramSearch {
public:
  ProgramSearch(const ParsedUnit &unit, ProgramFacts &facts, const CountSearch &options,
                Rewrites &rewrites)
      : unit(unit), facts(facts), options(options), rewrites(rewrites) {}

  /// Returns the marks that a call of the function has.
  Marks visit(const FunctionDecl &function) {
    constexpr unsigned maxCallDepth = 200;
    if (auto known = calls.find(&function); known != calls.end() || depth > maxCallDepth)
      return known == calls.end() ? Marks{.isImpure = true} : known->second;
    calls[&function].isImpure = true;
    llvm::SaveAndRestore deeper(depth, depth + 1);
    MarkedFunction marks(function, [&](const FunctionDecl &callee) { return visit(callee); });
    if (isCountHelper(function) || marks.isOpaque ||
        (marks.whole.mayCount() && search(function, marks)))
      settled.insert(&function);
    auto isInteger = [&](QualType type) { return integerTypeOf(unit.ast(), type).has_value(); };
    bool canRun = !settled.contains(&function) && !marks.whole.isImpure &&
                  isInteger(function.getReturnType()) &&
                  llvm::all_of(function.parameters(), [&](const ParmVarDecl *parameter) {
                    return isInteger(parameter->getType());
                  });
    return calls[&function] = canRun ? marks.whole : Marks();
  }

private:
  bool search(const FunctionDecl &function, const MarkedFunction &marks) {
    const FunctionFacts *known = nullptr;
    try {
      known = &facts.of(function);
    } catch (const Refusal &) {
      return false; // Code that is too deep to analyse is still a valid program.
    }
    return searchFunction(unit, function, *known, marks, options, settled, rewrites);
  }

  const ParsedUnit &unit;
  ProgramFacts &facts;
  const CountSearch &options;
  Rewrites &rewrites;
  llvm::DenseMap<const FunctionDecl *, Marks> calls;
  FunctionSet settled;
  unsigned depth = 0;
};

} // namespace

BitCounts findBitCounts(const ParsedUnit &unit, ProgramFacts &facts, const CountSearch &search) {
  BitCounts found;
  Helpers helpers;
  Rewrites rewrites(unit, helpers, found);
  ProgramSearch program(unit, facts, search, rewrites);
  for (const FunctionDecl *root : search.roots)
    program.visit(*root);
  for (const FunctionDecl *root : search.rootsWithMasks) {
    helpers.switchToMasks();
    program.visit(*root);
  }
  found.ownPopcount = findOwnPopcount(unit);
  mapForeignCalls(unit, helpers, found);
  found.helpers = helpers.definitions(search.form);
  return found;
}

} // namespace clfold
