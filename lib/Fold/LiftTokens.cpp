// Lifting leaves: copying tokens, with variables marked and work-item functions answered.
#include "Comments.h"
#include "Lifter.h"

namespace clfold {

using clang::CallExpr;
using llvm::dyn_cast;

FunctionIndex::FunctionIndex(Program &program, const clang::FunctionDecl &function)
    : range(program.unit.tokensOf(function)), facts(program.facts.of(function)),
      notes(range.end - range.begin) {
  TokenStream &tokens = program.tokens;
  auto offsetOf = [&](clang::SourceLocation at) { return tokens.indexOf(at) - range.begin; };
  for (const FunctionFacts::Site &site : facts.sites)
    notes[offsetOf(clang::SourceLocation::getFromRawEncoding(site.location))].effects |=
        site.effects;
  for (const FunctionFacts::Use &use : facts.uses) {
    Note &note = notes[offsetOf(use.reference->getLocation())];
    note.variable = use.variable;
    note.access = use.access;
    Usage &total = usage[use.variable];
    total.isWritten |= mayWrite(use.access);
    total.isAddressTaken |= takesAddress(use.access);
    total.isMentioned |= use.access == Access::Mention;
  }
  for (const CallExpr *call : facts.calls)
    if (notes[offsetOf(call->getRParenLoc())].effects.has(Effect::AsksIds) ||
        isAtomicBuiltin(builtinNameOf(*call)))
      notes[offsetOf(call->getBeginLoc())].call = call;

  std::vector<bool> isLiteral(notes.size());
  for (const clang::CompoundLiteralExpr *literal : facts.escapingLiterals)
    isLiteral[offsetOf(literal->getBeginLoc())] = true;
  barriersBefore = hoistsBefore = {0};
  for (size_t at = 0; at < notes.size(); ++at) {
    bool isBarrier = notes[at].effects.has(Effect::Barrier);
    barriersBefore.push_back(barriersBefore.back() + isBarrier);
    hoistsBefore.push_back(hoistsBefore.back() + (isBarrier || isLiteral[at] ||
                                                  isJumpKeyword(tokens[range.begin + at].text)));
  }
}

Code Lifter::code(TokenRange range) {
  Code out;
  copyTokens(range, out);
  weakenWrites(out);
  return out;
}

/// Another branch of a conditional in the leaf may leave a variable as it was.
void Lifter::weakenWrites(Code &leaf) {
  if (llvm::any_of(leaf.pieces, [](const Piece &p) { return p.kind == Piece::Kind::Inactive; }))
    for (Piece &piece : leaf.pieces)
      if (piece.access == Access::Write)
        piece.access = Access::Modify;
}

void Lifter::copyTokens(TokenRange range, Code &out) {
  auto [directive, lastDirective] = tokens.source.directivesBefore({range.begin + 1, range.end});
  for (TokenIndex at = range.begin; at < range.end;) {
    if (at > range.begin && directive < lastDirective) {
      auto [first, last] = tokens.source.directivesBefore({at, at + 1});
      out += directivesBetween(first, last, range);
    }
    std::optional<Code> replacement;
    TokenIndex end = at + 1;
    if (auto found = frame->substitutions.find(at);
        found != frame->substitutions.end() && found->second.first <= range.end) {
      std::tie(end, replacement) = found->second;
    } else if (const CallExpr *call = frame->index[at].call;
               call && rangeOf(*call).end <= range.end) {
      replacement = rewriteCall(*call);
      end = replacement ? rangeOf(*call).end : end;
    }
    if (!replacement)
      out += token(at);
    else if (replacement->pieces.front().source.begin == at)
      out += std::move(*replacement);
    else
      out += std::move(*replacement).standingFor({at, end});
    at = end;
  }
}

Code Lifter::token(TokenIndex at) {
  const FunctionIndex::Note &note = frame->index[at];
  std::string_view text = tokens[at].text;
  Code out;
  if (auto bound = frame->bindings.find(note.variable);
      note.variable && bound != frame->bindings.end()) {
    out = bound->second;
    if (out.asVariable())
      out.pieces[0].access = note.access;
  } else if (text == "event_t") {
    out = "int";
  } else if (text == "__func__" || text == "__FUNCTION__") {
    out = "\"" + frame->function.getNameAsString() + "\"";
  } else if (tokens[at].kind == TokenKind::Word && !frame->typesInScope.empty() &&
             !frame->memberNames.contains(at)) {
    std::string_view before = tokens[at - 1].text;
    bool isTag = before == "struct" || before == "union" || before == "enum";
    for (const auto &[name, type] : llvm::reverse(frame->typesInScope))
      if (out.empty() && name == text && type->isTag == isTag && before != "." && before != "->")
        out = Code(type, type->nameToken == at ? Access::Declare : Access::Mention);
  }
  if (out.empty())
    out.pieces.push_back({.kind = Piece::Kind::Token, .text = std::string(text)});
  out.effects |= note.effects;
  return std::move(out).standingFor({at, at + 1});
}

/// The value of a constant that is made of literals and macros alone.
std::optional<uint64_t> Lifter::literalValue(const clang::Expr &expression) {
  TokenRange range = rangeOf(expression);
  for (TokenIndex at = range.begin; at < range.end; ++at)
    if (tokens[at].kind == TokenKind::Word)
      return std::nullopt;
  std::optional<llvm::APSInt> number = expression.getIntegerConstantExpr(ast);
  return number ? std::optional(number->getLimitedValue()) : std::nullopt;
}

std::optional<Code> Lifter::rewriteCall(const CallExpr &call) {
  TokenRange range = rangeOf(call);
  if (const clang::FunctionDecl *helper = definitionOfCallee(call)) {
    std::string name = addedFunction(helper, helper->getNameAsString() + "_folded",
                                     [&](Function &clone, const std::string &cloneName) {
                                       Lifter(context, clone, true).liftClone(*helper, cloneName);
                                     });
    TokenIndex open = rangeOf(*call.getCallee()).end;
    Code close =
        withEffects(idParameters(*helper, false) + ")", frame->index[range.end - 1].effects);
    frame->substitutions[range.end - 1] = {range.end, std::move(close)};
    Code rewritten = Code(name).standingFor({range.begin, open});
    copyTokens({open, range.end}, rewritten);
    return rewritten;
  }

  if (isAtomicBuiltin(builtinNameOf(call)))
    return rewriteAtomic(call);
  Builtin query = classifyBuiltin(builtinNameOf(call));
  if (call.getNumArgs() == 0)
    return ids.answer(query);
  bool isSize = query == Builtin::LocalSize || query == Builtin::GlobalSize;
  Code beyond = isSize ? "(size_t)1" : "(size_t)0";
  if (std::optional<uint64_t> dimension = literalValue(*call.getArg(0))) {
    program.assumptions.evaluated.push_back(rangeOf(*call.getArg(0)));
    if (*dimension >= dimensionCount)
      return beyond;
    return ids.changes(*dimension) ? std::optional(ids.answer(query, *dimension)) : std::nullopt;
  }
  std::string chooser =
      addedFunction(nullptr, "by_dimension", [](Function &helper, const std::string &name) {
        std::vector<Code> p;
        for (const char *parameter : {"dimension", "x", "y", "z", "beyond"})
          p.emplace_back(helper.makeVariable(parameter, {}), Access::Mention);
        helper.body = makeSimple(compose(
            "size_t $(uint $, size_t $, size_t $, size_t $, size_t $) {\n"
            "\treturn $ == 0 ? $ : $ == 1 ? $ : $ == 2 ? $ : $;\n}",
            {name, p[0], p[1], p[2], p[3], p[4], p[0], p[1], p[0], p[2], p[0], p[3], p[4]}));
        helper.body.isExpression = false;
      });
  return compose("$($, $, $, $, $)", {chooser, code(*call.getArg(0)), ids.answer(query, 0),
                                      ids.answer(query, 1), ids.answer(query, 2), beyond});
}

} // namespace clfold
