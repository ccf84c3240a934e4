#include "Pins.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

/// What a macro's replacement does to its arguments and its surroundings, as far as tokens tell.
struct Behaviour {
  std::set<size_t> used;
  std::set<size_t> assigned;
  std::set<size_t> updated;
  bool hasEffects = false;
  bool reachesOut = false; ///< Names a variable of the function, jumps, or takes an address.
  bool isStatement = false;

  bool covers(const Behaviour &other) const {
    return std::ranges::includes(used, other.used) && assigned == other.assigned &&
           std::ranges::includes(updated, other.updated) && (hasEffects || !other.hasEffects) &&
           !other.reachesOut && (isStatement || !other.isStatement);
  }
};

class PinFinder {
public:
  explicit PinFinder(Program &program)
      : program(program), variants(program.variants), assumptions(program.assumptions),
        tokens(program.tokens), source(tokens.source) {
    std::vector<uint32_t> open;
    for (const Directive &line : source.directives) {
      if (line.kind == Directive::Kind::Branch && (open.empty() || open.back() != line.subject))
        open.push_back(line.subject);
      else if (line.kind == Directive::Kind::Endif)
        open.pop_back();
      else if (line.kind == Directive::Kind::Define || line.kind == Directive::Kind::Undef) {
        llvm::append_range(conditionalsAround[line.text], open);
        lastChange[line.text] = &line - source.directives.data();
      }
    }
  }

  Pins run(const std::vector<const Kernel *> &folded,
           const std::vector<const Kernel *> &resized) && {
    for (uint32_t conditional : assumptions.conditionals)
      pin(conditional);
    std::set<const clang::FunctionDecl *> rewritten(assumptions.rewritten.begin(),
                                                    assumptions.rewritten.end());
    std::set<const clang::FunctionDecl *> reached;
    for (const Kernel *kernel : folded) {
      std::vector<const clang::FunctionDecl *> callees =
          program.facts.reachableFrom(*kernel->definition);
      reached.insert(callees.begin(), callees.end());
    }
    for (const clang::FunctionDecl *function : reached)
      checkFunction(*function, rewritten.contains(function));
    for (const auto *kernels : {&folded, &resized})
      for (const Kernel *kernel : *kernels)
        checkSize(*kernel);
    for (TokenRange range : assumptions.evaluated)
      for (TokenRange part : constantsNamedIn(program.unit, range))
        for (const MacroUse &use : tokens.usesIn(part))
          assumptions.macros.insert(use.macro);
    for (MacroIndex macro : assumptions.macros)
      pinValue(macro);
    for (uint32_t conditional = 0; conditional < source.conditionals.size() && !folded.empty();
         ++conditional)
      if (mayBringUnknowns(conditional))
        pin(conditional);
    return std::move(pins);
  }

private:
  void pin(uint32_t conditional) {
    if (pins.conditionals.contains(conditional) || pins.repeated.contains(conditional) ||
        variants.isConstant(conditional))
      return;
    (canRepeatAtEnd(conditional) ? pins.repeated : pins.conditionals).insert(conditional);
  }

  bool canRepeatAtEnd(uint32_t index) const {
    const Conditional &conditional = source.conditionals[index];
    if (source.files[conditional.file].role != SourceFile::Role::Header)
      return false;
    auto changesLater = [&](const std::string &word) {
      auto last = lastChange.find(word);
      return word.starts_with("__has_include") || word == "__LINE__" ||
             (last != lastChange.end() && last->second > conditional.firstDirective) ||
             llvm::any_of(variants.alternativesOf(word), [&](const RawDefinition &other) {
               return source.conditionals[other.conditional].lastDirective >
                      conditional.firstDirective;
             });
    };
    for (const Conditional::Branch &branch : conditional.branches)
      for (const RawToken &token : lexRaw(source.textAt({conditional.file, branch.directive})))
        if (token.kind == TokenKind::Word &&
            llvm::any_of(variants.wordsBehind(token.text), changesLater))
          return false;
    return true;
  }

  bool holdsCode(uint32_t conditional) {
    bool inDirective = false;
    return variants.anyInactive(conditional, [&](const RawToken &token) {
      if (token.startsLine)
        inDirective = token.text == "#";
      return !inDirective;
    });
  }

  bool mayBringUnknowns(uint32_t conditional) {
    bool afterHash = false;
    return !variants.isConstant(conditional) &&
           variants.anyInactive(conditional, [&](const RawToken &token) {
             bool includes = afterHash && token.text == "include";
             afterHash = token.startsLine && token.text == "#";
             return includes || (assumptions.spellsTypes && isTypeWord(token.text) &&
                                 !isInsideFunction(conditional));
           });
  }

  static bool isTypeWord(std::string_view word) {
    return word == "typedef" || word == "float" || word == "double" || word == "half";
  }

  bool isInsideFunction(uint32_t conditional) const {
    TokenIndex next = source.conditionals[conditional].tokens.begin;
    return llvm::any_of(findDefinitions(program.unit), [&](const clang::FunctionDecl *function) {
      return program.unit.extentOf(*function).enclosesGapBefore(next);
    });
  }

  /// The value of the macro is written into the output.
  void pinValue(MacroIndex index) {
    const Macro &macro = source.macros[index];
    if (macro.origin == Macro::Origin::CommandLine)
      pins.macros.emplace(macro.name);
    if (macro.origin == Macro::Origin::System || macro.origin == Macro::Origin::Dynamic)
      return;
    RawDefinition active = variants.read(index);
    for (const RawDefinition &other : variants.alternativesOf(macro.name))
      if (other.isMacro && !isSame(active, other))
        pin(other.conditional);
    // With `#ifndef TILE`, an option could supply another value.
    auto around = conditionalsAround.find(macro.name);
    if (around == conditionalsAround.end())
      return;
    bool isRedefined = source.history.at(macro.name).size() > 1;
    for (uint32_t conditional : around->second) {
      const Conditional &shape = source.conditionals[conditional];
      bool testsIt = llvm::any_of(lexRaw(source.textAt({shape.file, shape.branches[0].directive})),
                                  [&](const RawToken &token) { return token.text == macro.name; });
      if (testsIt || (isRedefined && !isIncludeGuard(shape)))
        pin(conditional);
    }
  }

  bool isIncludeGuard(const Conditional &shape) const {
    const Directive &first = source.directives[shape.firstDirective + 1];
    std::vector<RawToken> test = lexRaw(source.textAt({shape.file, shape.branches[0].directive}));
    return shape.branches.size() == 1 && test.size() == 3 && test[1].text == "ifndef" &&
           first.kind == Directive::Kind::Define && first.text == test[2].text;
  }

  static bool isSame(const RawDefinition &left, const RawDefinition &right) {
    return left.parameters == right.parameters &&
           std::ranges::equal(left.body, right.body, {}, &RawToken::text, &RawToken::text);
  }

  Behaviour behaviourOf(const RawDefinition &definition) const {
    Behaviour behaviour;
    const std::vector<RawToken> &body = definition.body;
    for (size_t at = 0; at < body.size(); ++at) {
      const std::string &text = body[at].text;
      behaviour.isStatement |= text == ";" || text == "{";
      behaviour.hasEffects |= isAssignmentOperator(text);
      bool isUnary = at == 0 || (body[at - 1].kind == TokenKind::Punctuation &&
                                 body[at - 1].text != ")" && body[at - 1].text != "]");
      behaviour.reachesOut |= text == "&" && isUnary;
      if (body[at].kind != TokenKind::Word ||
          (at && (body[at - 1].text == "." || body[at - 1].text == "->")))
        continue;
      if (auto parameter = llvm::find(definition.parameters, text);
          parameter != definition.parameters.end()) {
        size_t index = parameter - definition.parameters.begin();
        size_t next = at + 1;
        while (next < body.size() && body[next].text == ")")
          ++next;
        std::string_view following = next < body.size() ? std::string_view(body[next].text) : "";
        behaviour.used.insert(index);
        if (following == "=")
          behaviour.assigned.insert(index);
        else if (isAssignmentOperator(following) ||
                 (at && (body[at - 1].text == "++" || body[at - 1].text == "--")))
          behaviour.updated.insert(index);
        continue;
      }
      for (const std::string &word : variants.wordsBehind(text)) {
        std::optional<Effects> effects = effectsOfBuiltin(word);
        behaviour.hasEffects |= (effects && effects->has(Effect::WritesMemory)) ||
                                word.ends_with("volatile") || word == "asm" || word == "__asm__";
        behaviour.reachesOut |= assumptions.variableNames.contains(word) || isJumpKeyword(word);
      }
    }
    return behaviour;
  }

  /// The macro stays in the output by name, so the driver may choose another definition.
  void checkAlternatives(MacroIndex index, bool isRewritten) {
    if (!checkedMacros.emplace(index, isRewritten).second)
      return;
    const Macro &macro = source.macros[index];
    if (isRewritten && macro.origin == Macro::Origin::CommandLine)
      pins.macros.emplace(macro.name);
    for (const RawDefinition &other : variants.alternativesOf(macro.name)) {
      RawDefinition active = variants.read(index);
      if (isSame(active, other))
        continue;
      if (variants.touchesGroup(other.body) ||
          (isRewritten && other.isMacro && !behaviourOf(active).covers(behaviourOf(other))))
        pin(other.conditional);
    }
  }

  void checkFunction(const clang::FunctionDecl &function, bool isRewritten) {
    TokenRange extent = program.unit.extentOf(function);
    std::string name = nameOf(function);
    for (const RawDefinition &other : variants.alternativesOf(name))
      if (isRewritten || variants.touchesGroup(other.body))
        pin(other.conditional);
    // A name that is no macro here could be one on another device.
    for (const std::string &callee : builtinsCalledBy(program.facts, function))
      for (const RawDefinition &other : variants.alternativesOf(callee))
        if (classifyBuiltin(callee) != Builtin::Other || variants.touchesGroup(other.body))
          pin(other.conditional);

    auto first = std::ranges::lower_bound(source.uses, extent.begin, {}, &MacroUse::before);
    for (auto use = first; use != source.uses.end() && use->before < extent.end; ++use)
      checkAlternatives(use->macro, isRewritten);
    if (isRewritten) {
      for (const MacroUse &use : tokens.usesIn(bodyOf(program.unit, function)))
        if (!assumptions.printedUses.contains(use.location) && !isInPragma(use))
          assumptions.macros.insert(use.macro);
      return pinAround(extent);
    }
    auto [begin, end] = source.directivesBefore({extent.begin + 1, extent.end});
    for (uint32_t at = begin; at < end; ++at) {
      if (source.directives[at].kind != Directive::Kind::Branch)
        continue;
      uint32_t index = source.directives[at].subject;
      const Conditional &conditional = source.conditionals[index];
      for (uint32_t branch = 0; branch < conditional.branches.size(); ++branch)
        if (branch != conditional.taken && variants.touchesGroup(variants.tokensOf(index, branch)))
          pin(index);
    }
  }

  bool isInPragma(const MacroUse &use) const {
    Place place = tokens.placeOf(use);
    auto [first, last] = source.directivesBefore({use.before, use.before + 1});
    for (uint32_t at = first; at < last; ++at)
      if (const Directive &line = source.directives[at];
          line.kind == Directive::Kind::Pragma && isLoopHint(line.text) &&
          line.place.file == place.file && line.place.span.begin <= place.span.begin &&
          place.span.begin <= line.place.span.end)
        return true;
    return false;
  }

  /// Another branch might hold another version of the function, made by a macro.
  void pinAround(TokenRange function) {
    if (alternativeHolders.empty())
      for (uint32_t index = 0; index < source.conditionals.size(); ++index)
        if (!source.conditionals[index].tokens.empty() && holdsCode(index))
          alternativeHolders.push_back(index);
    for (uint32_t index : alternativeHolders)
      if (source.conditionals[index].tokens.contains(function.begin))
        pin(index);
  }

  void checkSize(const Kernel &kernel) {
    llvm::append_range(assumptions.evaluated, kernel.sizeArguments);
    auto setsSize = [&](const RawToken &token) {
      return token.kind == TokenKind::Word &&
             variants.wordsBehind(token.text).contains("reqd_work_group_size");
    };
    auto [first, last] = source.directivesBefore({kernel.tokens.begin, kernel.body.begin + 1});
    for (uint32_t at = first; at < last; ++at) {
      const Directive &line = source.directives[at];
      if (!line.isConditional())
        continue;
      TokenRange inside = source.conditionals[line.subject].tokens;
      bool isInSignature = inside.begin >= kernel.tokens.begin && inside.end <= kernel.body.begin;
      bool holdsSize = llvm::any_of(kernel.sizeArguments,
                                    [&](TokenRange r) { return inside.contains(r.begin); });
      if (isInSignature &&
          (holdsSize ||
           (variants.anyInactive(line.subject, setsSize) &&
            !variants.anyInactive(line.subject, [](const RawToken &t) { return t.text == "{"; }))))
        pin(line.subject);
    }
    std::vector<MacroUse> uses = tokens.usesIn({kernel.tokens.begin, kernel.body.begin});
    llvm::append_range(uses, tokens.usesInGap(kernel.tokens.begin));
    for (const MacroUse &use : uses)
      for (const RawDefinition &other : variants.alternativesOf(source.macros[use.macro].name))
        if (llvm::any_of(other.body, setsSize))
          pin(other.conditional);
  }

  Program &program;
  Variants &variants;
  Assumptions &assumptions;
  TokenStream &tokens;
  const Preprocessed &source;
  Pins pins;
  std::map<std::string, std::vector<uint32_t>, std::less<>> conditionalsAround;
  std::map<std::string, uint32_t> lastChange; ///< The last directive that defines each name.
  std::set<std::pair<MacroIndex, bool>> checkedMacros;
  std::vector<uint32_t> alternativeHolders;
};

} // namespace

Pins findPins(Program &program, const std::vector<const Kernel *> &folded,
              const std::vector<const Kernel *> &resized) {
  return PinFinder(program).run(folded, resized);
}

} // namespace clfold
