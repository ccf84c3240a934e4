// Lifting leaves: copying tokens, with variables marked and work-item functions answered.
#include "Lift/Lifter.h"
#include "clfold/Analysis/FloatFlow.h"
#include "clfold/Rewrite/Comments.h"

namespace clfold {

using clang::CallExpr;
using llvm::dyn_cast;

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
  std::vector<TokenIndex> packedUntil;
  for (TokenIndex at = range.begin; at < range.end;) {
    if (at > range.begin && directive < lastDirective) {
      auto [first, last] = tokens.source.directivesBefore({at, at + 1});
      out += directivesBetween(first, last, range);
    }
    if (auto packed = frame->packed.find(at);
        packed != frame->packed.end() && packed->second.first <= range.end) {
      out += enterPacking(packed->second.second);
      packedUntil.push_back(packed->second.first);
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
    if (!packedUntil.empty() && packedUntil.back() == at) {
      out += leavePacking();
      packedUntil.pop_back();
    }
  }
}

Code Lifter::token(TokenIndex at) {
  const FunctionIndex::Note &note = frame->index[at];
  std::string_view text = tokens[at].text;
  Code out;
  const clang::VarDecl *variable = note.mayNameVariable ? variableNamed(text) : note.variable;
  if (auto bound = frame->bindings.find(variable); variable && bound != frame->bindings.end()) {
    out = bound->second;
    if (out.asVariable())
      out.pieces[0].access = note.access;
  } else if (text == "event_t") {
    out = "int";
  } else if (text == "__func__" || text == "__FUNCTION__") {
    out = "\"" + frame->function.getNameAsString() + "\"";
  } else if (text == "__PRETTY_FUNCTION__") {
    out = "\"" +
          clang::PredefinedExpr::ComputeName(clang::PredefinedIdentKind::PrettyFunction,
                                             &frame->function) +
          "\"";
  } else if (tokens[at].kind == TokenKind::Word && !frame->typesInScope.empty() &&
             !frame->memberNames.contains(at)) {
    std::string_view before = tokens[at - 1].text;
    bool isTag = before == "struct" || before == "union" || before == "enum";
    for (const auto &[name, type, scopeBegins] : llvm::reverse(frame->typesInScope))
      if (out.empty() && name == text &&
          (at == type->nameToken ||
           (at >= scopeBegins && type->isTag == isTag && before != "." && before != "->")))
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
  if (function.mapping.logical == function.mapping.physical)
    return std::nullopt;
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
  std::optional<Code> answer = rewriteQuery(call);
  // A subscript would bind tighter than a cast in the answer.
  return answer && tokens[range.end].text == "[" ? bracketed(std::move(*answer)) : answer;
}

std::optional<Code> Lifter::rewriteQuery(const CallExpr &call) {
  if (!program.callsThatFeedFloats)
    program.callsThatFeedFloats = findCallsThatFeedFloats(findDefinitions(program.unit));
  Builtin query = classifyBuiltin(builtinNameOf(call));
  auto answer = [&](unsigned dimension) {
    Code plain = call.getNumArgs() ? ids.answer(query, dimension) : ids.answer(query);
    return program.callsThatFeedFloats->contains(&call)
               ? ids.withoutConstant(query, dimension, plain)
               : plain;
  };
  if (call.getNumArgs() == 0)
    return answer(0);
  if (std::optional<uint64_t> dimension = literalValue(*call.getArg(0))) {
    program.assumptions.evaluated.push_back(rangeOf(*call.getArg(0)));
    return ids.changes(*dimension) ? std::optional(answer(*dimension)) : std::nullopt;
  }
  std::string chooser =
      addedFunction(nullptr, "by_dimension", [](Function &helper, const std::string &name) {
        std::vector<Code> p;
        for (const char *parameter : {"dimension", "x", "y", "z", "beyond"})
          p.emplace_back(helper.makeVariable(parameter, {}), Access::Mention);
        helper.body =
            makeSimple(compose("$size_t $(uint $, size_t $, size_t $, size_t $, size_t $) {\n"
                               "\treturn $ == 0 ? $ : $ == 1 ? $ : $ == 2 ? $ : $;\n}",
                               {linkageOf(helper), name, p[0], p[1], p[2], p[3], p[4], p[0], p[1],
                                p[0], p[2], p[0], p[3], p[4]}));
        helper.body.isExpression = false;
      });
  bool isSize = query == Builtin::LocalSize || query == Builtin::GlobalSize;
  return compose("$($, $, $, $, $)", {chooser, code(*call.getArg(0)), answer(0), answer(1),
                                      answer(2), isSize ? "1" : "0"});
}

} // namespace clfold
