#include "clfold/Popcount/MapCounts.h"

#include "ProofPins.h"
#include "clfold/Rewrite/Comments.h"
#include "clfold/Rewrite/Output.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

constexpr std::string_view ownPopcountName = "clfold_own_popcount";

HiddenCode hiddenCode(const Variants &variants, TokenRange inPlaceOf,
                      const std::vector<RawToken> &text) {
  HiddenCode code{inPlaceOf};
  int braces = 0;
  for (auto [at, token] : llvm::enumerate(text)) {
    braces += (token.text == "{") - (token.text == "}");
    if (token.kind != TokenKind::Word)
      continue;
    code.words.merge(variants.wordsBehind(token.text));
    size_t before = at;
    while (before && text[before - 1].text == "(")
      --before;
    bool isUnary = before == 1 || (before > 1 && text[before - 2].kind == TokenKind::Punctuation &&
                                   text[before - 2].text != "]");
    if (before && text[before - 1].text == "&" && isUnary)
      code.words.insert("&" + token.text);
  }
  bool isComplete =
      braces <= 0 && !text.empty() && (text.back().text == ";" || text.back().text == "}");
  code.mayOpenLoop = !isComplete && llvm::any_of(Words{"for", "while", "do"}, [&](auto &word) {
    return code.words.contains(word);
  });
  return code;
}

std::vector<HiddenCode> findHiddenCode(Program &program, const clang::FunctionDecl &function) {
  const Preprocessed &source = program.tokens.source;
  TokenRange extent = program.unit.extentOf(function);
  std::vector<HiddenCode> hidden;
  for (const Directive &line : source.directivesInside(extent)) {
    if (line.kind != Directive::Kind::Endif || program.variants.isConstant(line.subject))
      continue;
    const Conditional &conditional = source.conditionals[line.subject];
    for (uint32_t branch = 0; branch < conditional.branches.size(); ++branch)
      if (branch != conditional.taken)
        hidden.push_back(hiddenCode(program.variants, conditional.tokens,
                                    program.variants.tokensOf(line.subject, branch)));
  }
  std::unordered_set<std::string_view> elsewhere = program.variants.namesOnlyElsewhere();
  for (TokenIndex at = extent.begin; at < extent.end; ++at)
    if (std::string_view word = program.tokens[at].text; elsewhere.contains(word))
      hidden.push_back({{at, at + 1}, program.variants.wordsBehind(word)});
  Place seen;
  for (const MacroUse &use : source.usesBefore(extent)) {
    if (!program.variants.mayDiffer(source.macros[use.macro].name))
      continue;
    Place call = program.tokens.placeOf(use);
    if (call.file == seen.file && seen.span.contains(call.span.begin))
      continue;
    program.tokens.prepare(extent);
    // The call's arguments end before the next token does, even if the macro drops them.
    Place next = program.tokens.placeOf(use.before);
    bool isSilent = next.file != call.file || !next.span.contains(call.span.begin);
    if (next.file == call.file)
      call.span.end = std::max(call.span.end, isSilent ? next.span.begin : next.span.end);
    hidden.push_back(hiddenCode(program.variants,
                                isSilent ? TokenRange{use.before, use.before}
                                         : program.tokens.callAround(use.before),
                                lexRaw(source.textAt(call))));
    seen = call;
  }
  return hidden;
}

std::vector<const clang::FunctionDecl *>
chooseRoots(const Program &program, const CountOptions &options, PopcountForm form) {
  std::vector<const clang::FunctionDecl *> roots;
  for (const clang::FunctionDecl *function : findDefinitions(program.unit)) {
    // What a header offers and no kernel calls is not worth pasting the header for.
    bool isWanted =
        options.kernels.empty()
            ? isKernel(*function) || (isInMainFile(*function) && options.kernelForms.empty())
            : isKernel(*function) && llvm::is_contained(options.kernels, nameOf(*function));
    auto own = options.kernelForms.find(nameOf(*function));
    if (isWanted && form == (own == options.kernelForms.end() ? options.form : own->second))
      roots.push_back(function);
  }
  return roots;
}

/// Whether a loop hint that is no plain #pragma line could stand before the token, on any device.
bool mayFollowIndirectHint(Program &program, TokenIndex token) {
  const Preprocessed &source = program.tokens.source;
  auto isHintWord = [&](const RawToken &word) {
    Words behind = program.variants.wordsBehind(word.text);
    return llvm::any_of(Words{"pragma", "_Pragma", "opencl_unroll_hint"},
                        [&](auto &hint) { return behind.contains(hint); });
  };
  for (const Directive &line : source.directivesInGap(token)) {
    if (line.kind == Directive::Kind::Pragma && line.place.span.empty())
      return true;
    if (line.kind == Directive::Kind::Endif && source.conditionals[line.subject].tokens.empty() &&
        program.variants.anyInactive(line.subject, isHintWord))
      return true;
  }
  return llvm::any_of(program.tokens.usesInGap(token), [&](const MacroUse &use) {
    return isHintWord({std::string(source.macros[use.macro].name)});
  });
}

TokenEdit editFor(Program &program, const CountRewrite &rewrite) {
  const TokenStream &tokens = program.tokens;
  TokenEdit edit{rewrite.tokens,
                 {},
                 std::string(indentationAt(tokens.source, tokens.placeOf(rewrite.tokens.begin)))};
  for (const CountRewrite::Part &part : rewrite.parts) {
    const auto *text = std::get_if<std::string>(&part);
    edit.printed += !text           ? sourceCode(tokens, std::get<TokenRange>(part))
                    : *text == "\n" ? Code::of({.kind = Piece::Kind::Line, .index = 1})
                                    : Code(*text);
  }
  // As in `return(x & 1) + ...`.
  if (Place at = tokens.placeOf(rewrite.tokens.begin); wouldFuse(
          tokens.source.files[at.file].text.substr(0, at.span.begin), tokenText(edit.printed)))
    edit.printed = " " + std::move(edit.printed);
  if (rewrite.parts.size() == 1)
    edit.printed = std::move(edit.printed).standingFor(rewrite.tokens);
  if (rewrite.replacesLoop && mayFollowIndirectHint(program, rewrite.tokens.begin))
    edit.printed = rewrite.isOneStatement ? "do " + std::move(edit.printed) + " while (0);"
                                          : "do {} while (0); " + std::move(edit.printed);
  else
    edit.dropsHints = rewrite.replacesLoop;
  return edit;
}

/// The tokens of `range` with the edits made, run together.
std::string editedText(const TokenStream &tokens, TokenRange range,
                       const std::vector<TokenEdit> &edits) {
  std::string text;
  auto edit = std::ranges::lower_bound(edits, range.begin, {},
                                       [](const TokenEdit &e) { return e.tokens.begin; });
  for (; edit != edits.end() && edit->tokens.begin < range.end; ++edit) {
    text +=
        tokenText(sourceCode(tokens, {range.begin, edit->tokens.begin})) + tokenText(edit->printed);
    range.begin = edit->tokens.end;
  }
  return text + tokenText(sourceCode(tokens, range));
}

/// Each edited function must hold just the tokens that were meant.
Diagnostics compareBodies(const ParsedUnit &original, const ParsedUnit &mapped,
                          const std::vector<TokenEdit> &edits) {
  std::vector<const clang::FunctionDecl *> before = findDefinitions(original);
  std::vector<const clang::FunctionDecl *> after = findDefinitions(mapped);
  for (auto *functions : {&before, &after})
    std::erase_if(*functions,
                  [](const clang::FunctionDecl *function) { return isCountHelper(*function); });
  if (before.size() != after.size())
    return {{Diagnostic::Severity::Error, "a function is missing"}};
  auto withoutRenaming = [](std::string text) {
    for (size_t at = 0; (at = text.find(ownPopcountName, at)) != std::string::npos;)
      text.replace(at, ownPopcountName.size(), "popcount");
    return text;
  };
  for (auto [old, now] : llvm::zip(before, after)) {
    TokenRange extent = original.extentOf(*old);
    auto edit = std::ranges::upper_bound(edits, extent.begin, {},
                                         [](const TokenEdit &e) { return e.tokens.begin; });
    if (edit == edits.end() || !extent.contains(edit->tokens.begin))
      continue;
    mapped.tokensOf(*now);
    if (withoutRenaming(editedText(original.tokens(), bodyOf(original, *old), edits)) !=
        withoutRenaming(editedText(mapped.tokens(), bodyOf(mapped, *now), {})))
      return {
          {Diagnostic::Severity::Error, "a macro changes the meaning of '" + nameOf(*old) + "'"}};
  }
  return {};
}

} // namespace

MappedProgram mapBitCounts(Program &program, const CountOptions &options,
                           Diagnostics &diagnostics) {
  CountSearch search{
      chooseRoots(program, options, PopcountForm::Builtin), PopcountForm::Builtin,
      [&](const clang::FunctionDecl &function) { return findHiddenCode(program, function); },
      chooseRoots(program, options, PopcountForm::Masks)};
  if (search.roots.empty() && search.rootsWithMasks.empty() &&
      (options.form == PopcountForm::AsWritten || !options.kernelForms.empty()))
    return {};
  if (search.roots.empty() &&
      (!search.rootsWithMasks.empty() || options.form == PopcountForm::Masks)) {
    search.form = PopcountForm::Masks;
    std::swap(search.roots, search.rootsWithMasks);
  }
  BitCounts counts = findBitCounts(program.unit, program.facts, search);
  llvm::copy_if(counts.diagnostics, std::back_inserter(diagnostics),
                [&](const Diagnostic &message) {
                  return options.remarks || message.severity != Diagnostic::Severity::Remark;
                });
  if (counts.rewrites.empty())
    return {};

  std::vector<TokenEdit> edits;
  for (const CountRewrite &rewrite : counts.rewrites) {
    edits.push_back(editFor(program, rewrite));
    assumeConditionalsIn(program, rewrite.tokens);
  }
  std::ranges::sort(edits, {}, [](const TokenEdit &edit) { return edit.tokens.begin; });

  MappedProgram mapped;
  Draft draft{edits};
  draft.lines = options.mapsLines ? &mapped.lines : nullptr;
  if (counts.ownPopcount) {
    TokenIndex start = program.unit.tokensOf(*counts.ownPopcount).begin;
    std::string lines = "\n// clfold renames this function, so that it does not replace the "
                        "built-in.\n#undef popcount\n#define popcount " +
                        std::string(ownPopcountName) + "\n";
    draft.edits.push_back({{start, start},
                           Code::of({.kind = Piece::Kind::Inactive, .text = lines}),
                           "",
                           TokenEdit::Position::AboveComments});
  }
  draft.addPins = [&](Pinner &pinner) {
    for (const CountRewrite &rewrite : counts.rewrites)
      pinProof(pinner, program, rewrite);
  };
  draft.preamble = [&](const Pins &pins) {
    mapped.pinnedMacros = pins.macros;
    return counts.helpers;
  };
  draft.check = [&](const std::string &text) {
    mapped.unit = program.unit.parseReplacement(text, nullptr);
    return compareBodies(program.unit, *mapped.unit, edits);
  };
  writeChecked(program, std::move(draft), options.trace);
  return mapped;
}

} // namespace clfold
