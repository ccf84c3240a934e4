#include "MacroBehaviour.h"

#include "clfold/Analysis/Kernels.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Body = std::vector<RawToken>;

std::string_view textAt(const Body &body, size_t at) {
  return at < body.size() ? std::string_view(body[at].text) : "";
}

/// The first token after the word at `at`, its closing brackets, members and subscripts.
size_t endOfPlace(const Body &body, size_t at, bool &isWhole) {
  for (++at;; ++at) {
    std::string_view text = textAt(body, at);
    isWhole &= text != "." && text != "[";
    if (text == ".")
      ++at;
    else if (text == "[")
      for (int depth = 1; depth && ++at < body.size();)
        depth += (body[at].text == "[") - (body[at].text == "]");
    else if (text != ")")
      return at;
  }
}

void noteParameter(const Body &body, size_t at, size_t index, MacroBehaviour &behaviour) {
  bool isWhole = true;
  std::string_view after = textAt(body, endOfPlace(body, at, isWhole));
  size_t start = at;
  while (textAt(body, start - 1) == "(")
    --start;
  std::string_view before = textAt(body, start - 1);
  if (isAssignmentOperator(after) || before == "++" || before == "--")
    behaviour.changed.insert(index);
  if (behaviour.used.insert(index).second && isWhole && after == "=" && before != "*")
    behaviour.replaced.insert(index);
  else
    behaviour.replaced.erase(index);
}

void noteWord(const std::string &word, const Program &program, MacroBehaviour &behaviour) {
  Effects effects = effectsOfBuiltin(word).value_or(Effects());
  behaviour.loads |= effects.has(Effect::ReadsMemory);
  behaviour.hasEffects |= effects.has(Effect::WritesMemory) || word.ends_with("volatile") ||
                          word == "asm" || word == "__asm__";
  behaviour.reachesOut |= program.assumptions.variableNames.contains(word) || isJumpKeyword(word);
}

} // namespace

bool MacroBehaviour::covers(const MacroBehaviour &other) const {
  return std::ranges::includes(used, other.used) && std::ranges::includes(changed, other.changed) &&
         std::ranges::includes(other.replaced, replaced) && (loads || !other.loads) &&
         (hasEffects || !other.hasEffects) && (isStatement || !other.isStatement) &&
         !other.reachesOut;
}

MacroBehaviour behaviourOf(const RawDefinition &definition, const Program &program) {
  MacroBehaviour behaviour;
  const Body &body = definition.body;
  for (size_t at = 0; at < body.size(); ++at) {
    const std::string &text = body[at].text;
    std::string_view before = textAt(body, at - 1);
    bool isUnary =
        at == 0 || (body[at - 1].kind == TokenKind::Punctuation && before != ")" && before != "]");
    behaviour.isStatement |= text == ";" || text == "{";
    behaviour.hasEffects |= isAssignmentOperator(text);
    behaviour.loads |= text == "[" || text == "->" || (text == "*" && isUnary);
    behaviour.reachesOut |= (text == "&" && isUnary) || text == "##";
    if (body[at].kind != TokenKind::Word || before == "." || before == "->")
      continue;
    if (auto parameter = llvm::find(definition.parameters, text);
        parameter != definition.parameters.end()) {
      noteParameter(body, at, parameter - definition.parameters.begin(), behaviour);
      continue;
    }
    behaviour.reachesOut |= program.variants.takesArguments(text) && !definition.parameters.empty();
    // A function of the user's may read and write through its arguments.
    bool callsUser = textAt(body, at + 1) == "(" && isFileScopeName(program.unit, text);
    behaviour.loads |= callsUser;
    behaviour.hasEffects |= callsUser;
    for (const std::string &word : program.variants.wordsBehind(text))
      noteWord(word, program, behaviour);
  }
  return behaviour;
}

} // namespace clfold
