#include "ProofPins.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {
namespace {

class ProofChecker {
public:
  ProofChecker(Pinner &pinner, Program &program, const CountRewrite &proof)
      : pinner(pinner), program(program), variants(program.variants), tokens(program.tokens),
        source(tokens.source), proof(proof), site(proof.tokens) {}

  void run() {
    for (TokenRange premise : proof.premises)
      for (TokenRange part : constantsNamedIn(program.unit, premise)) {
        tokens.prepare(part);
        for (const MacroUse &use : tokens.usesIn(part))
          if (!isInLoopHint(tokens, use))
            macros.insert(use.macro);
        pinner.pinOtherMacrosIn(part);
        if (part != site && !part.empty())
          pinner.pinDeclaration(part);
        if (part == premise && !part.empty() && proof.function)
          checkEdges(part);
      }
    for (MacroIndex macro : macros)
      pinner.pinValue(macro);
    if (proof.function)
      checkSurroundings(program.unit.extentOf(*proof.function));
    for (const clang::FunctionDecl *callee : proof.callees)
      for (const RawDefinition &other : variants.alternativesOf(nameOf(*callee)))
        pinner.pin(other.conditional);
  }

private:
  /// On another device, code right beside a premise may join it: a guard, a factor, a `long`.
  void checkEdges(TokenRange premise) {
    auto endsStatement = [](std::string_view text) {
      return text == ";" || text == "}" || text == "{";
    };
    for (TokenIndex edge : {premise.begin, premise.end}) {
      if (edge == tokens.size() || (edge == premise.end && endsStatement(tokens[edge - 1].text)))
        continue;
      for (const MacroUse &use : tokens.usesInGap(edge)) {
        Words behind = variants.wordsBehind(source.macros[use.macro].name);
        bool isType = llvm::any_of(
            behind, [](const std::string &word) { return isTypeWord(word) || word == "volatile"; });
        if (premise == site
                ? !behind.contains("_Pragma") && !behind.contains("opencl_unroll_hint") &&
                      !isInLoopHint(tokens, use)
                : isType)
          macros.insert(use.macro);
      }
      if (TokenIndex outside = edge == premise.begin ? edge - 1 : edge;
          premise == site && tokens.isFromMacro(outside))
        for (MacroIndex macro : tokens.macrosBehind(outside))
          macros.insert(macro);
      for (const Directive &line : source.directivesInGap(edge))
        if (premise == site && line.isConditional() &&
            variants.anyInactiveEnd(line.subject, [&](std::string_view text) {
              return edge == premise.end || !endsStatement(text);
            }))
          pinner.pin(line.subject);
    }
  }

  /// Another header, or another declaration, could give the names at the site other meanings.
  void checkSurroundings(TokenRange function) {
    Words names;
    for (TokenIndex at = site.begin; at < site.end; ++at)
      if (tokens[at].kind == TokenKind::Word)
        names.emplace(tokens[at].text);
    for (uint32_t index = 0; index < source.conditionals.size(); ++index) {
      TokenIndex end = source.conditionals[index].tokens.end;
      const RawToken *previous = nullptr;
      int depth = 0;
      auto declaresName = [&](const RawToken &token) {
        depth += (token.text == "(") - (token.text == ")");
        const RawToken *before = std::exchange(previous, &token);
        return before && depth == 0 && names.contains(token.text) && !isTypeWord(token.text) &&
               !isJumpKeyword(before->text) && before->text != "else" &&
               (before->kind == TokenKind::Word || before->text == ",");
      };
      if (end < function.end &&
          (variants.mayInclude(index) || (end > function.begin && end <= site.begin &&
                                          variants.anyInactive(index, declaresName))))
        pinner.pin(index);
    }
  }

  Pinner &pinner;
  Program &program;
  Variants &variants;
  TokenStream &tokens;
  const Preprocessed &source;
  const CountRewrite &proof;
  TokenRange site;
  std::set<MacroIndex> macros; ///< Those whose values the proof read.
};

} // namespace

void pinProof(Pinner &pinner, Program &program, const CountRewrite &proof) {
  llvm::SaveAndRestore onlyForSite(pinner.site, proof.tokens);
  ProofChecker(pinner, program, proof).run();
}

} // namespace clfold
