#include "Rewrites.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

namespace clfold {

using namespace clang;

namespace {

const Count &countIn(const Candidate &candidate) { return *candidate.claims.front().count; }

/// Whether the type is a keyword such as `enum` together with the name after it.
bool isWholeName([[maybe_unused]] TypeLoc type) {
#if LLVM_VERSION_MAJOR >= 22
  return false; // The innermost type has its keyword.
#else
  return !type.getAs<ElaboratedTypeLoc>().isNull();
#endif
}

/// The tokens of the type's name, without qualifiers, which differ between devices harmlessly.
TokenRange tokensOfBaseType(const ParsedUnit &unit, const DeclaratorDecl &declaration) {
  TypeLoc type = declaration.getTypeSourceInfo()->getTypeLoc();
  while (type.getNextTypeLoc() && !isWholeName(type))
    type = type.getNextTypeLoc();
  TokenStream &tokens = unit.tokens();
  if (type.getSourceRange().isInvalid())
    return {};
  return {tokens.indexOf(type.getBeginLoc()), tokens.indexOf(type.getEndLoc()) + 1};
}

} // namespace

void addTypePremise(const ParsedUnit &unit, const VarDecl &variable, CountRewrite &rewrite) {
  if (variable.isLocalVarDeclOrParm())
    rewrite.premises.push_back(tokensOfBaseType(unit, variable));
}

void addValuePremise(const ParsedUnit &unit, const VarDecl &variable, CountRewrite &rewrite) {
  addTypePremise(unit, variable, rewrite);
  if (!variable.isLocalVarDecl() || !variable.hasInit())
    return;
  TokenStream &tokens = unit.tokens();
  TokenRange value{tokens.indexOf(variable.getLocation()),
                   tokens.indexOf(variable.getEndLoc()) + 1};
  if (llvm::is_contained(rewrite.premises, value))
    return;
  rewrite.premises.push_back(value);
  mentions(variable.getInit(),
           [&](const VarDecl &operand) { return addValuePremise(unit, operand, rewrite), false; });
}

Rewrites::Parts Rewrites::countOf(const Candidate &candidate, const Count &count, QualType type,
                                  bool keepsType) {
  IntegerType result = *integerTypeOf(unit.ast(), type);
  IntegerType operand{count.width, result.lanes};
  IntegerType returned = result.lanes > 1 ? operand : IntegerType{32};
  Parts parts;
  bool converts = result != returned && (keepsType || result.lanes > 1);
  if (converts)
    parts.emplace_back(result.lanes > 1 ? result.conversion() : "((" + result.name() + ")");
  parts.emplace_back(helpers.nameFor(count.width, result.lanes) + "(");
  for (const Expr *input : candidate.inputs) {
    if (input != candidate.inputs.front())
      parts.emplace_back(std::string(" ") + count.operation + " ");
    bool isPlain = integerTypeOf(unit.ast(), input->getType()) == operand;
    const auto *binary = dyn_cast<BinaryOperator>(input);
    bool needsBrackets =
        !isPlain || (binary && binary->isCommaOp()) ||
        (count.operation && isa<BinaryOperator, AbstractConditionalOperator>(input));
    if (needsBrackets)
      parts.emplace_back(isPlain ? "(" : operand.conversion());
    parts.emplace_back(unit.tokensOf(*input));
    if (needsBrackets)
      parts.emplace_back(")");
  }
  parts.emplace_back(converts ? "))" : ")");
  return parts;
}

Rewrites::Parts Rewrites::valueOf(const Candidate &candidate, const Claim &claim) {
  if (claim.count)
    return countOf(candidate, *claim.count, claim.variable->getType(), false);
  IntegerType type = *integerTypeOf(unit.ast(), claim.variable->getType());
  bool isLarge = claim.constant > INT32_MAX;
  std::string number =
      isLarge ? "0x" + llvm::utohexstr(claim.constant) : std::to_string(claim.constant);
  return {type.lanes > 1 || isLarge ? "(" + type.name() + ")(" + number + ")" : number};
}

/// A declaration whose variables start out with the values that the run would have left.
Rewrites::Parts Rewrites::redeclare(const Candidate &candidate, const Setting &setting,
                                    const DeclStmt &statement) {
  Parts parts;
  TokenRange rest = unit.tokensOfStatement(statement);
  for (const Decl *declaration : statement.decls()) {
    const auto *variable = cast<VarDecl>(declaration);
    if (!variable->hasInit() || !llvm::is_contained(candidate.written, variable) ||
        (setting.isFixed(*variable) && !mentions(variable->getInit(), [](const VarDecl &other) {
           return other.isLocalVarDecl();
         })))
      continue;
    auto claim = std::ranges::find(candidate.claims, variable, &Claim::variable);
    TokenRange initialiser = unit.tokensOf(*variable->getInit());
    parts.emplace_back(TokenRange{rest.begin, initialiser.begin});
    parts.emplace_back(" ");
    llvm::append_range(
        parts, valueOf(candidate, claim == candidate.claims.end() ? Claim{variable} : *claim));
    rest.begin = initialiser.end;
  }
  parts.emplace_back(rest);
  return parts;
}

std::vector<Rewrites::Parts> Rewrites::statementsFor(const Candidate &candidate,
                                                     const Setting &setting,
                                                     const LaterUses &later) {
  std::vector<Parts> lines;
  llvm::DenseSet<const Decl *> initialised;
  // Tables and pointers keep their initialisers, which may name what is declared before them.
  size_t needed = 0;
  std::vector<const DeclStmt *> declarations;
  auto isNamed = [&](const Decl *declaration) {
    const auto &variable = *cast<VarDecl>(declaration);
    return later.isNamedAfter(variable, candidate) ||
           later.mayBeNamedUnseen(setting.isFixed(variable), candidate);
  };
  for (const Stmt *statement : candidate.statements) {
    if (!isa<DeclStmt>(statement))
      continue;
    declarations.push_back(cast<DeclStmt>(statement));
    auto decls = declarations.back()->decls();
    if (llvm::any_of(decls, isNamed) && llvm::any_of(decls, [&](const Decl *d) {
          return !llvm::is_contained(candidate.written, d);
        }))
      needed = declarations.size();
  }
  for (auto [index, statement] : llvm::enumerate(declarations)) {
    if (index >= needed && llvm::none_of(statement->decls(), isNamed))
      continue;
    lines.push_back(redeclare(candidate, setting, *statement));
    for (const Decl *declaration : statement->decls())
      if (cast<VarDecl>(declaration)->hasInit())
        initialised.insert(declaration);
  }
  for (const Claim &claim : candidate.claims) {
    if (initialised.contains(claim.variable) || (!claim.variable && candidate.tail))
      continue;
    Parts line = claim.variable ? valueOf(candidate, claim)
                                : countOf(candidate, *claim.count, candidate.returnType, false);
    line.insert(line.begin(), claim.variable ? claim.variable->getNameAsString() +
                                                   (claim.addsToTotal ? " += " : " = ")
                                             : "return ");
    line.emplace_back(";");
    lines.push_back(std::move(line));
  }
  return lines;
}

void Rewrites::add(const FunctionDecl &function, const Candidate &candidate, const Setting &setting,
                   const Verdict &verdict, const LaterUses &later) {
  CountRewrite rewrite{rangeOf(unit, candidate)};
  rewrite.function = &function;
  rewrite.callees = verdict.callees;
  addPremises(function, candidate, setting, rewrite);
  std::vector<Parts> lines;
  if (!candidate.statements.empty()) {
    lines = statementsFor(candidate, setting, later);
    rewrite.replacesLoop =
        isa<ForStmt, WhileStmt, DoStmt, AttributedStmt>(candidate.statements.front());
  }
  if (candidate.tail) {
    lines.push_back(countOf(candidate, countIn(candidate), candidate.tail->getType(), true));
    TokenIndex start = unit.tokensOf(*candidate.tail).begin;
    if (TokenRange lead{
            candidate.statements.empty() ? start : rangeOf(unit, candidate.statements).end, start};
        !lead.empty())
      lines.back().insert(lines.back().begin(), {lead, tokens[start].spaceBefore ? " " : ""});
  }
  bool isBraced = candidate.needsBraces && lines.size() > 1;
  for (Parts &line : lines) {
    if (!rewrite.parts.empty() || isBraced)
      rewrite.parts.emplace_back(!isBraced ? "\n" : rewrite.parts.empty() ? "{ " : " ");
    llvm::append_range(rewrite.parts, line);
  }
  if (isBraced)
    rewrite.parts.emplace_back(" }");
  rewrite.isOneStatement = candidate.needsBraces;
  found.rewrites.push_back(std::move(rewrite));
  say(clfold::Diagnostic::Severity::Remark, candidate,
      "proved equal to " + describe(candidate) + " for every input, and mapped to popcount");
}

/// A proof rests on the types of the variables, and on the values of the fixed ones.
void Rewrites::addPremises(const FunctionDecl &function, const Candidate &candidate,
                           const Setting &setting, CountRewrite &rewrite) const {
  rewrite.premises.push_back(rewrite.tokens);
  for (const VarDecl *variable : setting.fixedVariables)
    addValuePremise(unit, *variable, rewrite);
  for (const VarDecl *variable : candidate.written)
    addTypePremise(unit, *variable, rewrite);
  for (const Expr *input : candidate.inputs) {
    const auto *element = dyn_cast<ArraySubscriptExpr>(input);
    mentions(element ? element->getBase() : input, [&](const VarDecl &variable) {
      addTypePremise(unit, variable, rewrite);
      return false;
    });
  }
  if (!candidate.tail && !candidate.claims.front().variable)
    rewrite.premises.push_back(tokensOfBaseType(unit, function));
  for (const Decl *declaration : function.decls())
    if (isa<TypeDecl>(declaration))
      rewrite.premises.push_back({tokens.indexOf(declaration->getBeginLoc()),
                                  tokens.indexOf(declaration->getEndLoc()) + 1});
  for (const FunctionDecl *callee : rewrite.callees) {
    unit.tokensOf(*callee);
    rewrite.premises.push_back(unit.tokensOf(*callee->getBody()));
    rewrite.premises.push_back(tokensOfBaseType(unit, *callee));
    for (const ParmVarDecl *parameter : callee->parameters())
      addTypePremise(unit, *parameter, rewrite);
  }
}

std::string Rewrites::describe(const Candidate &candidate) const {
  const Count &count = countIn(candidate);
  std::string operand;
  for (const Expr *input : candidate.inputs) {
    if (!operand.empty())
      operand += std::string(" ") + count.operation + " ";
    TokenRange range = unit.tokensOf(*input);
    for (TokenIndex at = range.begin; at < range.end; ++at)
      operand.append(at > range.begin && tokens[at].spaceBefore ? " " : "").append(tokens[at].text);
  }
  return "the " + std::to_string(count.width) + "-bit count of '" + operand + "'";
}

void Rewrites::say(clfold::Diagnostic::Severity severity, const Candidate &candidate,
                   std::string message) {
  found.diagnostics.push_back(tokens.diagnose(
      severity, tokens.placeOf(rangeOf(unit, candidate).begin), std::move(message)));
}

void Rewrites::warnOfMiss(const Candidate &candidate, const Counterexample &miss) {
  std::string inputs;
  for (uint64_t input : miss.inputs)
    inputs += (inputs.empty() ? "0x" : " and 0x") + llvm::utohexstr(input);
  std::string fault = miss.overruns ? "does not end within " + std::to_string(maxTrips) + " trips"
                                    : (candidate.claims.front().addsToTotal ? "adds " : "gives ") +
                                          std::to_string(miss.actual) + ", not " +
                                          std::to_string(miss.expected);
  say(clfold::Diagnostic::Severity::Warning, candidate,
      "this looks like " + describe(candidate) + ", but for " + inputs + " it " + fault +
          "; it is left as it is");
}

void Rewrites::remarkOnUnproved(const Candidate &candidate) {
  say(clfold::Diagnostic::Severity::Remark, candidate,
      "this agrees with " + describe(candidate) +
          " on the inputs tried, but could not be proved equal; it is left as it is");
}

} // namespace clfold
