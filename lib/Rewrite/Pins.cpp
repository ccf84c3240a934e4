#include "clfold/Rewrite/Pins.h"

#include "MacroBehaviour.h"
#include "clfold/Analysis/SizeAttributes.h"
#include "clfold/Rewrite/Comments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {
namespace {

class PinFinder {
public:
  explicit PinFinder(Program &program)
      : program(program), variants(program.variants), assumptions(program.assumptions),
        tokens(program.tokens), source(tokens.source) {
    for (const Directive &line : source.directives)
      if (line.kind == Directive::Kind::Define || line.kind == Directive::Kind::Undef)
        lastChange[line.text] = &line - source.directives.data();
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
      checkValue(range);
    for (TokenRange range : assumptions.typed)
      checkType(range);
    for (TokenRange range : assumptions.stored)
      checkStorage(range);
    if (assumptions.spellsTypes)
      pinTypeMacros();
    if (!folded.empty())
      checkEmittedNames();
    for (MacroIndex macro : assumptions.macros)
      pinValue(macro);
    for (const Proof &proof : assumptions.proofs)
      checkProof(proof);
    for (uint32_t conditional = 0; conditional < source.conditionals.size() && !folded.empty();
         ++conditional)
      if (mayBringUnknowns(conditional) || steersMovedArithmetic(conditional) ||
          steersPacking(conditional))
        pin(conditional);
    return std::move(pins);
  }

private:
  /// The value of a constant shaped the output.
  void checkValue(TokenRange range) {
    for (TokenRange part : constantsNamedIn(program.unit, range)) {
      for (const MacroUse &use : tokens.usesIn(part))
        assumptions.macros.insert(use.macro);
      pinOtherMacrosIn(part);
      if (part == range)
        pinInside(part);
      else
        checkDeclaration(part);
    }
  }

  /// A name that is no macro here may be one on another device.
  void pinOtherMacrosIn(TokenRange range) {
    for (TokenIndex at = range.begin; at < range.end; ++at)
      if (namesOnlyElsewhere.contains(tokens[at].text))
        for (const RawDefinition &other : variants.alternativesOf(tokens[at].text))
          if (other.isMacro)
            pin(other.conditional);
  }

  /// The type of an expression is written into the output. Typedefs and the macros that name types
  /// are checked for the whole program; this is about all else that it names.
  void checkType(TokenRange range) {
    for (TokenRange part : constantsNamedIn(program.unit, range)) {
      pinInside(part);
      if (part != range)
        pinAround(part);
    }
    for (const MacroUse &use : tokens.usesIn(range))
      for (const RawDefinition &other : variants.alternativesOf(source.macros[use.macro].name))
        if (!isSame(variants.read(use.macro), other))
          pin(other.conditional);
    for (TokenIndex at = range.begin; at < range.end; ++at) {
      if (namesOnlyElsewhere.contains(tokens[at].text))
        for (const RawDefinition &other : variants.alternativesOf(tokens[at].text))
          pin(other.conditional);
      for (const clang::FunctionDecl *callee : variants.functionsNamed(tokens[at].text))
        pinInside({program.unit.tokensOf(*callee).begin, bodyOf(program.unit, *callee).begin});
    }
  }

  /// An option may give a macro that names a type another value too.
  void pinTypeMacros() {
    std::set<MacroIndex> used;
    for (const MacroUse &use : source.uses)
      used.insert(use.macro);
    for (MacroIndex macro : used)
      if (variants.mayVary(source.macros[macro]))
        if (RawDefinition definition = variants.read(macro);
            !definition.body.empty() && isTypeWord(definition.body.back().text))
          assumptions.macros.insert(macro);
  }

  /// A macro may make a variable private on one device, and local or constant on another.
  void checkStorage(TokenRange specifiers) {
    auto storageIn = [&](const RawDefinition &definition) {
      Words found;
      for (const RawToken &token : definition.body)
        for (const std::string &word : variants.wordsBehind(token.text))
          if (llvm::StringRef plain = llvm::StringRef(word).ltrim('_'); llvm::is_contained(
                  {"local", "constant", "global", "static", "const", "aligned"}, plain))
            found.emplace(plain);
      return found;
    };
    std::vector<MacroUse> uses = tokens.usesIn(specifiers);
    llvm::append_range(uses, tokens.usesInGap(specifiers.end));
    for (const MacroUse &use : uses)
      for (const RawDefinition &other : variants.alternativesOf(source.macros[use.macro].name))
        if (storageIn(other) != storageIn(variants.read(use.macro)))
          pin(other.conditional);
  }

  /// Generated code needs the built-ins themselves.
  void checkEmittedNames() {
    for (std::string_view name : namesOnlyElsewhere)
      if (isEmittedName(name) && !isTypeWord(name))
        for (const RawDefinition &other : variants.alternativesOf(name))
          pin(other.conditional);
  }

  bool steersPacking(uint32_t index) {
    const Conditional &conditional = source.conditionals[index];
    if (!assumptions.restsOnPacking || variants.isIncludeGuard(index))
      return false;
    for (uint32_t at = conditional.firstDirective; at < conditional.lastDirective; ++at)
      if (source.directives[at].kind == Directive::Kind::Pragma &&
          classifyPragma(source.directives[at].text) == PragmaKind::Packing)
        return true;
    bool afterPragma = false;
    return variants.anyInactive(index, [&](const RawToken &token) {
      return (std::exchange(afterPragma, token.text == "pragma") &&
              classifyPragma(token.text) == PragmaKind::Packing) ||
             token.text.starts_with("\"pack");
    });
  }

  void checkProof(const Proof &proof) {
    llvm::SaveAndRestore current(site, proof.site);
    std::set<MacroIndex> macros;
    for (TokenRange premise : proof.premises)
      for (TokenRange part : constantsNamedIn(program.unit, premise)) {
        tokens.prepare(part);
        for (const MacroUse &use : tokens.usesIn(part))
          if (!isInPragma(use))
            macros.insert(use.macro);
        pinOtherMacrosIn(part);
        if (part != proof.site && !part.empty())
          checkDeclaration(part);
        if (part == premise && !part.empty() && proof.function)
          checkEdges(part, macros);
      }
    for (MacroIndex macro : macros)
      pinValue(macro);
    if (proof.function)
      checkSurroundings(program.unit.extentOf(*proof.function));
    for (const clang::FunctionDecl *callee : proof.callees)
      for (const RawDefinition &other : variants.alternativesOf(nameOf(*callee)))
        pin(other.conditional);
  }

  /// The last token of code in each branch that was not taken.
  bool anyInactiveEnd(uint32_t index, llvm::function_ref<bool(std::string_view)> test) {
    const Conditional &conditional = source.conditionals[index];
    for (uint32_t branch = 0; branch < conditional.branches.size(); ++branch) {
      std::string_view last;
      bool inDirective = false;
      for (const RawToken &token : variants.tokensOf(index, branch)) {
        inDirective = token.startsLine ? token.text == "#" : inDirective;
        last = inDirective ? last : token.text;
      }
      if (branch != conditional.taken && !last.empty() && test(last))
        return true;
    }
    return false;
  }

  /// On another device, code right beside a premise may join it: a guard, a factor, a `long`.
  void checkEdges(TokenRange premise, std::set<MacroIndex> &macros) {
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
        if (premise == site ? !behind.contains("_Pragma") &&
                                  !behind.contains("opencl_unroll_hint") && !isInPragma(use)
                            : isType)
          macros.insert(use.macro);
      }
      if (TokenIndex outside = edge == premise.begin ? edge - 1 : edge;
          premise == site && tokens.isFromMacro(outside))
        for (MacroIndex macro : tokens.macrosBehind(outside))
          macros.insert(macro);
      auto [first, last] = source.directivesBefore({edge, edge + 1});
      for (uint32_t at = first; at < last && premise == site; ++at)
        if (const Directive &line = source.directives[at];
            line.isConditional() && anyInactiveEnd(line.subject, [&](std::string_view text) {
              return edge == premise.end || !endsStatement(text);
            }))
          pin(line.subject);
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
          (mayBringUnknowns(index) || (end > function.begin && end <= site.begin &&
                                       variants.anyInactive(index, declaresName))))
        pin(index);
    }
  }

  void pin(uint32_t conditional) {
    // A device that takes another branch never sees the code that a proof is about.
    if (TokenRange branch = source.conditionals[conditional].tokens;
        !site.empty() && branch.begin <= site.begin && site.end <= branch.end)
      return;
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
             return includes || (assumptions.spellsTypes && token.text == "typedef");
           });
  }

  /// Whether a floating-point pragma in it could differ between moved code's home and its landing.
  bool steersMovedArithmetic(uint32_t index) {
    const Conditional &conditional = source.conditionals[index];
    if (assumptions.floatMovesFrom == noIndex ||
        conditional.tokens.end < assumptions.floatMovesFrom)
      return false;
    auto isPragmaWord = [](const RawToken &token) { return token.text == "FP_CONTRACT"; };
    bool isGuard = variants.isIncludeGuard(index);
    for (uint32_t at = conditional.firstDirective; at < conditional.lastDirective && !isGuard; ++at)
      if (const Directive &line = source.directives[at];
          line.kind == Directive::Kind::Pragma &&
          classifyPragma(line.text) == PragmaKind::FloatingPoint &&
          (line.before == 0 || tokens[line.before - 1].text != "{"))
        return true;
    return variants.anyInactive(index, isPragmaWord);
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
      if (!other.isMacro || !isSame(active, other))
        pin(other.conditional);
    // With `#ifndef TILE`, an option could supply another value.
    bool isRedefined = source.history.at(macro.name).size() > 1;
    // Without the macro, its name may be a function's. Those of built-ins have no capitals.
    bool hasOtherMeaning =
        variants.alternativesOf(macro.name).empty() &&
        ((macro.takesArguments && llvm::none_of(macro.name, llvm::isUpper)) ||
         effectsOfBuiltin(macro.name) || isFileScopeName(program.unit, macro.name));
    for (uint32_t conditional : variants.conditionalsAround(macro.name)) {
      const Conditional &shape = source.conditionals[conditional];
      bool testsIt = llvm::any_of(lexRaw(source.textAt({shape.file, shape.branches[0].directive})),
                                  [&](const RawToken &token) { return token.text == macro.name; });
      bool isUsedOutside = hasOtherMeaning && llvm::any_of(source.uses, [&](const MacroUse &use) {
                             return use.macro == index && !shape.tokens.contains(use.before);
                           });
      if (testsIt || ((isRedefined || isUsedOutside) && !variants.isIncludeGuard(conditional)))
        pin(conditional);
    }
  }

  static bool isSame(const RawDefinition &left, const RawDefinition &right) {
    return left.parameters == right.parameters &&
           std::ranges::equal(left.body, right.body, {}, &RawToken::text, &RawToken::text);
  }

  bool canStandIn(const RawDefinition &other, const RawDefinition &active) const {
    if (assumptions.spellsTypes &&
        llvm::any_of(other.body, [](const RawToken &token) { return isTypeWord(token.text); }))
      return false;
    return behaviourOf(active, program).covers(behaviourOf(other, program));
  }

  /// The macro stays in the output by name, so the driver may choose another definition.
  void checkAlternatives(MacroIndex index, bool isRewritten) {
    if (!checkedMacros.emplace(index, isRewritten).second)
      return;
    const Macro &macro = source.macros[index];
    // Without the macro, the name would be that of a built-in which folding changes.
    if (classifyBuiltin(macro.name) != Builtin::Other &&
        variants.alternativesOf(macro.name).empty())
      assumptions.macros.insert(index);
    for (const RawDefinition &other : variants.alternativesOf(macro.name)) {
      RawDefinition active = variants.read(index);
      if (isSame(active, other))
        continue;
      if (variants.touchesGroup(other.body) ||
          (isRewritten && other.isMacro && !canStandIn(other, active)))
        pin(other.conditional);
    }
  }

  /// A function or variable here may be a macro on another device.
  void checkOtherMeanings(std::string_view name, bool isRewritten) {
    if (!checkedNames.emplace(name, isRewritten).second)
      return;
    for (const RawDefinition &other : variants.alternativesOf(name)) {
      MacroBehaviour behaviour =
          other.isMacro && isRewritten ? behaviourOf(other, program) : MacroBehaviour();
      if (classifyBuiltin(name) != Builtin::Other || variants.touchesGroup(other.body) ||
          behaviour.reachesOut || !behaviour.changed.empty() || !behaviour.changedThrough.empty() ||
          !behaviour.loose.empty())
        pin(other.conditional);
    }
  }

  void checkFunction(const clang::FunctionDecl &function, bool isRewritten) {
    TokenRange extent = program.unit.extentOf(function);
    std::string name = nameOf(function);
    for (const RawDefinition &other : variants.alternativesOf(name))
      if (isRewritten || variants.touchesGroup(other.body))
        pin(other.conditional);
    // Where the program leaves its own version out, the name is the built-in's.
    if (variants.isDefinedConditionally(name) &&
        (isRewritten || classifyBuiltin(name) != Builtin::Other))
      for (uint32_t index = 0; index < source.conditionals.size(); ++index)
        if (source.conditionals[index].tokens.contains(extent.end - 1) &&
            !variants.isIncludeGuard(index))
          pin(index);
    for (TokenIndex at = extent.begin; at < extent.end && !namesOnlyElsewhere.empty(); ++at)
      if (tokens[at].kind == TokenKind::Word && namesOnlyElsewhere.contains(tokens[at].text))
        checkOtherMeanings(tokens[at].text, isRewritten);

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

  /// Something rests on a declaration at file scope, of which other branches may hold versions.
  void checkDeclaration(TokenRange declaration) {
    pinAround(declaration);
    pinInside(declaration);
  }

  void pinInside(TokenRange range) {
    auto [first, last] = source.directivesBefore({range.begin + 1, range.end});
    for (uint32_t at = first; at < last; ++at)
      if (source.directives[at].isConditional())
        pin(source.directives[at].subject);
  }

  void checkSize(const Kernel &kernel) {
    llvm::append_range(assumptions.evaluated, kernel.sizeArguments);
    auto setsSize = [&](const RawToken &token) {
      return token.kind == TokenKind::Word &&
             llvm::any_of(variants.wordsBehind(token.text), bindsGroupSize);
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
  TokenRange site;                            ///< Of the proof that is being checked.
  std::map<std::string, uint32_t> lastChange; ///< The last directive that defines each name.
  std::set<std::pair<MacroIndex, bool>> checkedMacros;
  std::set<std::pair<std::string_view, bool>> checkedNames;
  std::unordered_set<std::string_view> namesOnlyElsewhere = variants.namesOnlyElsewhere();
  std::vector<uint32_t> alternativeHolders;
};

} // namespace

Pins findPins(Program &program, const std::vector<const Kernel *> &folded,
              const std::vector<const Kernel *> &resized) {
  return PinFinder(program).run(folded, resized);
}

} // namespace clfold
