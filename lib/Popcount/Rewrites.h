// Turns verdicts into rewrites and messages.
#pragma once

#include "Liveness.h"

#include "clang/AST/Stmt.h"

namespace clfold {

class Rewrites {
public:
  Rewrites(const ParsedUnit &unit, Helpers &helpers, BitCounts &found)
      : unit(unit), tokens(unit.tokens()), helpers(helpers), found(found) {}

  /// Rewrites a candidate of `function` that is proved.
  void add(const clang::FunctionDecl &function, const Candidate &candidate, const Setting &setting,
           const Verdict &verdict, const LaterUses &later);

  void warnOfMiss(const Candidate &candidate, const Counterexample &miss);
  void remarkOnUnproved(const Candidate &candidate);

private:
  using Parts = std::vector<CountRewrite::Part>;

  Parts countOf(const Candidate &candidate, const Count &count, clang::QualType type,
                bool keepsType);
  Parts valueOf(const Candidate &candidate, const Claim &claim);
  Parts redeclare(const Candidate &candidate, const Setting &setting,
                  const clang::DeclStmt &statement);
  std::vector<Parts> statementsFor(const Candidate &candidate, const Setting &setting,
                                   const LaterUses &later);
  void addPremises(const clang::FunctionDecl &function, const Candidate &candidate,
                   const Setting &setting, CountRewrite &rewrite) const;
  std::string describe(const Candidate &candidate) const;
  void say(Diagnostic::Severity severity, const Candidate &candidate, std::string message);

  const ParsedUnit &unit;
  TokenStream &tokens;
  Helpers &helpers;
  BitCounts &found;
};

/// Notes that the rewrite rests on the type of a parameter or local variable. Declarations at file
/// scope are found by name instead.
void addTypePremise(const ParsedUnit &unit, const clang::VarDecl &variable, CountRewrite &rewrite);
/// Likewise for its type and its initialiser.
void addValuePremise(const ParsedUnit &unit, const clang::VarDecl &variable, CountRewrite &rewrite);

} // namespace clfold
