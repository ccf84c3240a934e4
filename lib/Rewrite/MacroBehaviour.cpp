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
  bool steps = after == "++" || after == "--" || before == "++" || before == "--";
  if (steps || isAssignmentOperator(after))
    (isWhole && (steps || before != "*") ? behaviour.changed : behaviour.changedThrough)
        .insert(index);
  behaviour.used.insert(index);
}

bool hidesOperands(std::string_view word, const Program &program) {
  return word == "sizeof" || word == "vec_step" || word.starts_with('_') || word == "typeof" ||
         program.variants.takesArguments(word);
}

void findLoose(const RawDefinition &definition, const Program &program, Words &loose,
               Words &expanded) {
  const Body &body = definition.body;
  int depth = 0;
  for (size_t at = 0; at < body.size(); ++at) {
    const std::string &text = body[at].text;
    bool opens = llvm::is_contained({"(", "[", "{"}, text);
    bool closes = llvm::is_contained({")", "]", "}"}, text);
    depth += opens - closes;
    if (depth < 0 || (depth && at + 1 == body.size()))
      loose.insert("(");
    if (depth || closes || body[at].kind == TokenKind::Literal)
      continue;
    if (body[at].kind == TokenKind::Punctuation) {
      if (!isPrefixOperator(body, at) && text != "." && text != "->" &&
          (text != ";" || at + 1 < body.size()))
        loose.insert(text);
    } else if (llvm::is_contained(definition.parameters, text)) {
      loose.insert("#"); // The argument may bring any operator.
    } else if (llvm::is_contained({"if", "else", "for", "switch", "case", "default"}, text) ||
               (text == "while" && body[0].text != "do")) {
      loose.insert(text);
    } else if (expanded.insert(text).second) {
      for (const RawDefinition &inner : program.variants.macroDefinitionsOf(text))
        findLoose(inner, program, loose, expanded);
    }
  }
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
  return std::ranges::includes(evaluated, other.used) &&
         std::ranges::includes(changed, other.changed) &&
         std::ranges::includes(changedThrough, other.changedThrough) &&
         std::ranges::includes(loose, other.loose) && (loads || !other.loads) &&
         (hasEffects || !other.hasEffects) && (isStatement || !other.isStatement) &&
         !other.reachesOut;
}

MacroBehaviour behaviourOf(const RawDefinition &definition, const Program &program) {
  MacroBehaviour behaviour;
  const Body &body = definition.body;
  Words expanded;
  findLoose(definition, program, behaviour.loose, expanded);
  std::vector<bool> hides; // For each open bracket, whether what it holds may go unevaluated.
  for (size_t at = 0; at < body.size(); ++at) {
    const std::string &text = body[at].text;
    std::string_view before = textAt(body, at - 1);
    bool isUnary = isPrefixOperator(body, at);
    bool isHidden =
        (!hides.empty() && hides.back()) || before == "#" ||
        (at > 0 && body[at - 1].kind == TokenKind::Word && hidesOperands(before, program));
    if (text == "(")
      hides.push_back(isHidden);
    else if (text == ")" && !hides.empty())
      hides.pop_back();
    behaviour.isStatement |= text == ";" || text == "{";
    behaviour.hasEffects |= isAssignmentOperator(text);
    behaviour.loads |= text == "[" || text == "->" || (text == "*" && isUnary);
    behaviour.reachesOut |= (text == "&" && isUnary) || text == "##";
    if (body[at].kind != TokenKind::Word || before == "." || before == "->")
      continue;
    if (auto parameter = llvm::find(definition.parameters, text);
        parameter != definition.parameters.end()) {
      noteParameter(body, at, parameter - definition.parameters.begin(), behaviour);
      if (!isHidden)
        behaviour.evaluated.insert(parameter - definition.parameters.begin());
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
