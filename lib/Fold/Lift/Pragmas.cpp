// Code that moves keeps the pragmas of the place where it was written: contraction, the packing of
// structs, and extensions.
#include "Lift/Lifter.h"
#include "clfold/Rewrite/Comments.h"

#include "clang/AST/Attr.h"

namespace clfold {

using clang::FunctionDecl;

namespace {

/// The bytes that #pragma pack limits the members' alignment to, or 0.
uint64_t packingOf(const clang::RecordDecl &record) {
  const auto *limit = record.getAttr<clang::MaxFieldAlignmentAttr>();
  return limit ? limit->getAlignment() / 8 : 0;
}

void collectRecords(const clang::Decl *declaration, std::vector<const clang::RecordDecl *> &all) {
  const auto *record = llvm::dyn_cast<clang::RecordDecl>(declaration);
  if (!record || !record->isThisDeclarationADefinition())
    return;
  all.push_back(record);
  for (const clang::Decl *member : record->decls())
    collectRecords(member, all);
}

} // namespace

Fragment liftPragmas(const TokenStream &tokens, TokenIndex token, PragmaKind kind) {
  Fragment pragmas;
  for (Piece &piece : pragmasBefore(tokens, token, kind).pieces)
    pragmas.push_back(pragma(std::move(piece.text), piece.index));
  return pragmas;
}

void FloatState::apply(const Directive &pragma, uint32_t index) {
  if (pragma.text.find("FP_CONTRACT") == std::string::npos)
    otherPragma = index;
  else
    contraction = pragma.text.substr(pragma.text.rfind(' ') + 1);
}

FloatState Lifter::floatStateAt(TokenIndex token) const {
  FloatState state;
  auto [first, last] = tokens.source.directivesBefore({0, token + 1});
  for (uint32_t at = first; at < last; ++at) {
    const Directive &directive = tokens.source.directives[at];
    if (directive.kind != Directive::Kind::Pragma ||
        classifyPragma(directive.text) != PragmaKind::FloatingPoint)
      continue;
    // Inside a function, such a pragma must open a block, and it ends with that block.
    if (directive.before == 0 || tokens[directive.before - 1].text != "{")
      state.apply(directive, at);
  }
  return state;
}

/// Returns the pragma, if any, that makes the body of `definition` compute as it does at home.
Fragment Lifter::enterFloatState(const FunctionDecl &definition) {
  FloatState home = floatStateAt(frame->index.range.begin);
  if (!frame->index.facts.effects.has(Effect::FloatMath))
    return {};
  if (home.otherPragma != floatState.otherPragma)
    program.unit.refuse(definition.getLocation(),
                        "'" + definition.getNameAsString() +
                            "' must move to where other floating-point pragmas hold, which would "
                            "change its results; put such pragmas at the top of the file");
  bool isAlike = home.contraction == floatState.contraction;
  TokenIndex &from = program.assumptions.floatMovesFrom;
  if (!isAlike || frame->index.range.begin != context.landing)
    from = std::min(from, isAlike ? std::min(frame->index.range.begin, context.landing) + 1 : 0);
  if (isAlike)
    return {};
  floatState = home;
  return {pragma("OPENCL FP_CONTRACT " + home.contraction)};
}

/// The pragmas between the home of a function and its landing, its own included.
std::vector<const Directive *> Lifter::pragmasOnTheWay(TokenRange home) const {
  std::vector<const Directive *> pragmas;
  auto [first, last] = tokens.source.directivesBefore(
      {std::min(home.begin, context.landing) + 1, std::max(home.end, context.bodyLanding + 1)});
  for (uint32_t at = first; at < last; ++at)
    if (tokens.source.directives[at].kind == Directive::Kind::Pragma)
      pragmas.push_back(&tokens.source.directives[at]);
  return pragmas;
}

/// Lifted code has no #pragma pack of the user's. Each definition gets its own instead.
void Lifter::keepPacking(Frame &moved) {
  std::vector<const clang::RecordDecl *> records;
  for (const clang::Decl *declaration : moved.function.decls())
    collectRecords(declaration, records);
  if (records.empty())
    return;
  program.assumptions.restsOnPacking |= moved.index.range.begin != context.landing;
  if (llvm::none_of(pragmasOnTheWay(moved.index.range), [](const Directive *pragma) {
        return classifyPragma(pragma->text) == PragmaKind::Packing;
      }))
    return;
  program.assumptions.restsOnPacking = true;

  llvm::DenseSet<const clang::RecordDecl *> kept;
  for (const clang::DeclStmt *statement : moved.index.facts.declarations) {
    std::vector<const clang::RecordDecl *> defined;
    for (const clang::Decl *declaration : statement->decls())
      collectRecords(declaration, defined);
    TokenRange range = rangeOf(*statement);
    if (defined.empty() || tokens[range.begin - 1].text == "(")
      continue;
    uint64_t packing = packingOf(*defined.front());
    moved.packed[range.begin] = {range.end, packing};
    for (const clang::RecordDecl *record : defined)
      if (packingOf(*record) == packing)
        kept.insert(record);
  }
  for (const clang::RecordDecl *record : records)
    if (!kept.contains(record))
      program.unit.refuse(record->getBeginLoc(),
                          "this type must move to where another #pragma pack may hold; define it "
                          "in a statement of its own");
}

Fragment Lifter::enterPacking(uint64_t bytes) {
  if (bytes)
    return {pragma("pack(push, " + std::to_string(bytes) + ")")};
  return {pragma("pack(push)"), pragma("pack()")};
}

Expr Lifter::leavePacking() { return pragma("pack(pop)"); }

/// An extension that a function may use stays enabled for its copy.
void Lifter::keepExtensions(TokenRange home) {
  auto says = [](const Directive &line, llvm::StringRef state) {
    return line.kind == Directive::Kind::Pragma && line.text.starts_with("OPENCL EXTENSION") &&
           line.text.ends_with(state);
  };
  if (llvm::none_of(pragmasOnTheWay(home), [&](const Directive *pragma) {
        return says(*pragma, "disable") ||
               (home.begin != context.landing && says(*pragma, "enable") &&
                home.enclosesGapBefore(pragma->before));
      }))
    return;
  auto [first, last] = tokens.source.directivesBefore({0, home.end});
  for (uint32_t at = first; at < last; ++at)
    if (says(tokens.source.directives[at], "enable"))
      context.extensions.insert(tokens.source.directives[at].text);
}

} // namespace clfold
