// Passes see expanded tokens only, each of which remembers its place in the source. The speller
// walks the printed pieces, and at each that a macro made, tries these in turn:
//
//     written            printed                      spelled
//     SWAP(a, t[N])      { x = a; a = t[4]; ... }     SWAP(a, t[N])        the call, unchanged
//     SWAP(a, t[N])      { x = a[item]; ... }         SWAP(a[item], t[N])  an argument edited
//     STEP(t[N])         t[4]++; } barrier(...); {    t[N]++; } ...        the plain macros in it
//
// Whatever is left is written expanded, and its macros are pinned: the text no longer follows them.
#include "clfold/Rewrite/Speller.h"

#include "PinLines.h"
#include "Spacing.h"
#include "clfold/Rewrite/Comments.h"
#include "clfold/Rewrite/LineMap.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <span>

namespace clfold {
namespace {

using llvm::StringRef;
using PieceKind = Piece::Kind;

bool hasSource(const Piece &piece) {
  return piece.source.begin != noIndex && !piece.source.empty();
}

class Speller {
public:
  Speller(Program &program, const Code &printed, const SpellingStyle &style, const Words &hidden)
      : program(program), tokens(program.tokens), source(tokens.source), pieces(printed.pieces),
        style(style), hidden(hidden) {}

  std::string run() {
    for (size_t at = 0; at < pieces.size();) {
      const Piece &piece = pieces[at];
      bool isFromMacro =
          isWords(piece) && hasSource(piece) && tokens.isFromMacro(piece.source.begin);
      if (size_t next = isFromMacro ? writeMacro(at) : 0)
        at = next;
      else
        writePiece(at++);
    }
    return origins.empty() ? std::move(out) : markedText();
  }

  Words clashes; ///< Macros of the landing that would change a word of the text.

private:
  /// A changed run of tokens within a macro call.
  struct Change {
    TokenRange tokens;
    std::string text;
  };
  struct Match {
    size_t end = 0;
    std::vector<Change> changes;
  };

  std::string markedText() const {
    std::string text;
    size_t copied = 0;
    for (const auto &[offset, place] : origins) {
      text.append(out, copied, offset - copied).append(originMark(place));
      copied = offset;
    }
    return text.append(out, copied);
  }

  /// Whether the name of the macro, written at the landing, would give this very definition.
  bool isAvailable(MacroIndex index) const {
    const Macro &macro = source.macros[index];
    if (macro.origin == Macro::Origin::System)
      return true;
    return style.keepsMacros && macro.origin != Macro::Origin::Dynamic &&
           !hidden.contains(macro.name) && source.macroAt(macro.name, style.landing) == index;
  }

  /// The user's macro that `word` would invoke at the landing, or noIndex.
  MacroIndex macroInvokedBy(std::string_view word, bool isCalled) const {
    MacroIndex index = source.macroAt(word, style.landing);
    if (index == noIndex || source.macros[index].origin == Macro::Origin::System ||
        hidden.contains(word) || (source.macros[index].takesArguments && !isCalled))
      return noIndex;
    return index;
  }

  /// Matches the pieces from `at` against the tokens `range`. With `mayChange`, pieces that stand
  /// for some of these tokens may differ from them.
  std::optional<Match> match(size_t at, TokenRange range, bool mayChange) const {
    Match found;
    for (TokenIndex token = range.begin; token < range.end; ++at) {
      if (at == pieces.size() || pieces[at].kind == PieceKind::Inactive ||
          pieces[at].kind == PieceKind::Comment)
        return std::nullopt;
      const Piece &piece = pieces[at];
      StringRef text = StringRef(piece.text).trim();
      if (piece.kind == PieceKind::Pragma && piece.index == noIndex)
        return std::nullopt;
      if (!isWords(piece) || (text.empty() && !hasSource(piece)))
        continue;
      // In `a[item]` for `a`, the first piece reads like the token, but more belong to it.
      bool isLonger = hasSource(piece) && at + 1 < pieces.size() &&
                      pieces[at + 1].source.begin != noIndex && pieces[at + 1].source.empty();
      if (!isLonger && text == StringRef(tokens[token].text) &&
          (!hasSource(piece) || piece.source == TokenRange{token, token + 1})) {
        ++token;
        continue;
      }
      if (!mayChange || piece.source.begin != token || piece.source.empty() ||
          piece.source.end > range.end)
        return std::nullopt;
      Change change{piece.source, piece.text};
      for (; at + 1 < pieces.size() && pieces[at + 1].source.begin != noIndex &&
             pieces[at + 1].source.empty();
           ++at) {
        if (!isWords(pieces[at + 1]) || pieces[at + 1].kind == PieceKind::Token)
          return std::nullopt;
        change.text += pieces[at + 1].text;
      }
      found.changes.push_back(std::move(change));
      token = piece.source.end;
    }
    found.end = at;
    return found;
  }

  /// The text of a call with `changes` made to its arguments, if that has the same effect.
  std::optional<std::string> editedCall(TokenRange call, const std::vector<Change> &changes) const {
    Place place = tokens.placeOf(call.begin);
    std::map<uint32_t, std::pair<uint32_t, std::string>> edits;
    std::vector<bool> isChanged(call.end - call.begin);
    for (const Change &change : changes) {
      std::optional<Place> first = tokens.writtenAt(change.tokens.begin);
      std::optional<Place> last = tokens.writtenAt(change.tokens.end - 1);
      // The tokens must be written side by side in an argument, with no macro among them.
      if (!first || !last || last->span.end <= first->span.begin ||
          lexRaw(source.textAt({place.file, {first->span.begin, last->span.end}})).size() !=
              change.tokens.end - change.tokens.begin)
        return std::nullopt;
      std::pair edit(last->span.end, change.text);
      if (edits.try_emplace(first->span.begin, edit).first->second != edit)
        return std::nullopt;
      for (TokenIndex token = change.tokens.begin; token < change.tokens.end; ++token) {
        if (!tokens.writtenAt(token))
          return std::nullopt;
        isChanged[token - call.begin] = true;
      }
    }
    // An argument that is used twice must have changed in the same way both times.
    for (TokenIndex token = call.begin; token < call.end && !edits.empty(); ++token)
      if (std::optional<Place> written = tokens.writtenAt(token);
          written && !isChanged[token - call.begin])
        if (auto later = edits.upper_bound(written->span.begin);
            later != edits.begin() && written->span.begin < std::prev(later)->second.first)
          return std::nullopt;

    std::string text;
    uint32_t copied = place.span.begin;
    for (const auto &[begin, edit] : edits) {
      if (begin < copied)
        return std::nullopt;
      text.append(source.textAt({place.file, {copied, begin}}));
      text.append(wouldFuse(text, edit.second) ? " " : "").append(edit.second);
      text.append(wouldFuse(text, source.textAt({place.file, {edit.first, place.span.end}})) ? " "
                                                                                             : "");
      copied = edit.first;
    }
    return text.append(source.textAt({place.file, {copied, place.span.end}}));
  }

  /// The rewriter deals with a directive among the arguments, so the call must not bring it again.
  bool holdsDirective(TokenRange call) const {
    Place place = tokens.placeOf(call.begin);
    auto [first, last] = source.directivesBefore({call.begin, call.end + 1});
    for (const Directive &directive : std::span(source.directives).subspan(first, last - first)) {
      bool isInside =
          directive.place.file == place.file && place.span.contains(directive.place.span.begin);
      // The call brings an inner _Pragma back by itself.
      if (isInside && !(directive.place.span.empty() && call.enclosesGapBefore(directive.before)))
        return true;
    }
    return false;
  }

  /// Whether no token of `range` would be expanded again at the landing.
  bool isInert(TokenRange range, const std::vector<MacroUse> &uses) const {
    for (TokenIndex token = range.begin; token < range.end; ++token) {
      if (tokens[token].kind != TokenKind::Word)
        continue;
      MacroIndex macro = macroInvokedBy(tokens[token].text, tokens[token + 1].text == "(");
      if (macro != noIndex &&
          llvm::none_of(uses, [&](const MacroUse &use) { return use.macro == macro; }))
        return false;
    }
    return true;
  }

  /// Writes a macro in place of the pieces from `at`. Returns where they end, or 0.
  size_t writeMacro(size_t at) {
    TokenIndex first = pieces[at].source.begin;
    TokenRange call = tokens.callAround(first);
    if (call != currentCall) {
      currentCall = call;
      currentUses = tokens.usesIn(call);
      for (const MacroUse &use : currentUses)
        program.assumptions.printedUses.insert(use.location);
      callIsExpanded = false;
    }
    auto available = [&](const MacroUse &use) { return isAvailable(use.macro); };
    auto pastes = [&](const MacroUse &use) { return source.macros[use.macro].pastesOrQuotes; };
    std::optional<Match> whole;
    if (first == call.begin && llvm::all_of(currentUses, available) && !holdsDirective(call) &&
        isInert(call, currentUses))
      whole = match(at, call, true);
    // An edited argument would be pasted or quoted as edited.
    if (whole && (whole->changes.empty() || llvm::none_of(currentUses, pastes)))
      if (std::optional<std::string> text = editedCall(call, whole->changes)) {
        for (const Change &change : whole->changes)
          noteClashes(change.text, false);
        writeSource(call, *text);
        return whole->end;
      }

    // A plain macro may still come back by name below, and is pinned only if its tokens are
    // written.
    if (!std::exchange(callIsExpanded, true)) {
      bool anyPastes = llvm::any_of(currentUses, pastes);
      for (const MacroUse &use : currentUses)
        if (anyPastes || source.macros[use.macro].takesArguments || isEmpty(use.macro))
          program.assumptions.macros.insert(use.macro);
    }
    for (const TokenStream::Expansion &expansion : tokens.plainExpansionsAt(first)) {
      std::optional<Match> part = match(at, expansion.tokens, false);
      std::string_view name = source.macros[expansion.macro].name;
      auto [firstDirective, lastDirective] =
          source.directivesBefore({first + 1, expansion.tokens.end});
      if (source.macros[expansion.macro].origin == Macro::Origin::System || !part ||
          firstDirective != lastDirective || !isAvailable(expansion.macro) ||
          !program.variants.meansTheSame(name, first, style.landing) || !hidden.empty())
        continue;
      for (MacroIndex outer : tokens.macrosBehind(first)) {
        if (outer == expansion.macro)
          break;
        program.assumptions.macros.insert(outer);
      }
      writeSource(expansion.tokens, name);
      return part->end;
    }
    return 0;
  }

  bool isEmpty(MacroIndex macro) const { return source.macros[macro].definition.span.empty(); }

  /// Notes the words of `text` that a macro would replace at the landing.
  void noteClashes(std::string_view text, bool isFollowedByBracket) {
    if (text.ends_with('"') || text.ends_with('\''))
      return;
    forEachWordIn(text, [&](std::string_view word) {
      StringRef rest = StringRef(text).substr(word.data() + word.size() - text.data()).ltrim();
      if (macroInvokedBy(word, rest.empty() ? isFollowedByBracket : rest[0] == '(') != noIndex)
        clashes.emplace(word);
    });
  }

  bool isAtLineStart() const { return out.empty() ? false : out.back() == '\n'; }

  void newLine() {
    out.erase(out.find_last_not_of(" \t") + 1);
    out += '\n';
  }

  void indentIfNeeded() {
    if (isAtLineStart())
      for (unsigned level = 0; level < depth; ++level)
        out += style.indent;
  }

  /// Appends text of the source, whose later lines move as far as its statement did.
  void writeIndented(std::string_view text) {
    // White space after a backslash and a line break may lie inside a token.
    bool canShift =
        text.find("\\\n") == std::string_view::npos && text.find("\\\r") == std::string_view::npos;
    while (!text.empty()) {
      char c = text.front();
      text.remove_prefix(1);
      if (c == '\r' && text.starts_with('\n'))
        continue;
      if (c != '\n' || !canShift) {
        out += c;
        continue;
      }
      newLine();
      for (char old : sourceIndent.value_or(""))
        if (text.starts_with(old))
          text.remove_prefix(1);
      indentIfNeeded();
    }
  }

  void writeWords(std::string_view text) {
    if (text.empty())
      return;
    indentIfNeeded();
    if (wouldFuse(out, text) && !continuesSource)
      out += ' ';
    writeIndented(text);
  }

  /// Writes what stood between `token` and the one before it.
  void writeGap(TokenIndex token) {
    std::optional<Place> gap = tokens.gapBefore(token);
    if (!gap) {
      out += tokens[token].spaceBefore ? " " : "";
      return;
    }
    // The gap is copied unless it holds a directive, or an empty macro that has changed since.
    bool isPlain = source.directivesInGap(token).empty();
    std::vector<MacroUse> uses = tokens.usesInGap(token);
    isPlain &= llvm::all_of(uses, [&](const MacroUse &use) { return isAvailable(use.macro); });
    if (isPlain) {
      for (const MacroUse &use : uses)
        program.assumptions.printedUses.insert(use.location);
      continuesSource = gap->span.begin == gap->span.end && !tokens.isFromMacro(token) &&
                        !tokens.isFromMacro(token - 1);
      // The printer's `case ` brings a space of its own.
      if (!gap->span.empty() && out.ends_with(' '))
        out.pop_back();
      return writeIndented(source.textAt(*gap));
    }
    for (const RawToken &comment : commentsBefore(tokens, token))
      writeIndented(" " + comment.text + "\n");
    out += ' ';
  }

  /// Writes `text` for the source tokens `range`.
  void writeSource(TokenRange range, std::string_view text) {
    Place place = tokens.placeOf(range.begin);
    if (!sourceIndent)
      sourceIndent = indentationAt(source, place);
    if (isAtLineStart()) {
      indentIfNeeded();
    } else if (previousEnd == range.begin && (!text.empty() || tokens.gapBefore(range.begin))) {
      writeGap(range.begin);
      continuesSource &= text.starts_with(tokens[range.begin].text);
    } else if (previousEnd != noIndex && !text.empty() && tokens[range.begin].spaceBefore &&
               out.back() != '*') {
      out += ' ';
    }
    size_t start = out.size();
    writeWords(text);
    if (size_t first = out.find_first_not_of(" \t\n", start);
        style.marksOrigins && first != std::string::npos)
      origins.emplace_back(first, place);
    continuesSource = false;
    previousEnd = range.end;
  }

  void writePragma(const Piece &piece) {
    bool holds = true;
    if (piece.index != noIndex)
      forEachWordIn(piece.text, [&](std::string_view word) {
        holds &= !hidden.contains(word) &&
                 program.variants.meansTheSame(word, source.directives[piece.index].before,
                                               style.landing);
      });
    if (!holds && isLoopHint(piece.text))
      return; // A hint is not worth a wrong count.
    if (isLoopHint(piece.text) && piece.index == noIndex)
      noteClashes(piece.text, false);
    if (!isAtLineStart())
      newLine();
    indentIfNeeded();
    out += "#pragma " + piece.text + "\n";
    pragmaEndedLine = true;
  }

  void writeInactive(const Piece &piece) {
    bool isMarked = style.marksOrigins && piece.written.file != noIndex;
    for (uint32_t at = piece.text.starts_with('\n') && isAtLineStart(); at < piece.text.size();
         ++at) {
      char c = piece.text[at];
      if (isMarked && !llvm::isSpace(c) &&
          (origins.empty() || out.find('\n', origins.back().first) != std::string::npos))
        origins.push_back({out.size(), {piece.written.file, {piece.written.span.begin + at}}});
      if (c != '\r')
        out += c;
    }
    pragmaEndedLine = isAtLineStart();
  }

  void writePiece(size_t at) {
    const Piece &piece = pieces[at];
    bool lineIsFresh = std::exchange(pragmaEndedLine, false);
    switch (piece.kind) {
    case PieceKind::Line:
      if (!lineIsFresh)
        newLine();
      depth = piece.index;
      sourceIndent.reset();
      break;
    case PieceKind::Pragma:
      // Pragmas line up with the statement that they are for.
      for (size_t next = at; next < pieces.size() && !isWords(pieces[next]); ++next)
        if (pieces[next].kind == PieceKind::Line) {
          depth = pieces[next].index;
          break;
        }
      pragmaEndedLine = lineIsFresh;
      writePragma(piece);
      break;
    case PieceKind::Inactive: writeInactive(piece); break;
    case PieceKind::Comment:
      sourceIndent = "";
      writeWords(piece.text);
      break;
    default: return writeTokens(at);
    }
    previousEnd = noIndex;
  }

  void writeTokens(size_t at) {
    const Piece &piece = pieces[at];
    noteClashes(piece.text,
                at + 1 < pieces.size() && StringRef(pieces[at + 1].text).ltrim().starts_with("("));
    if (hasSource(piece)) {
      for (TokenIndex token = piece.source.begin; token < piece.source.end; ++token)
        for (const TokenStream::Nesting *nesting = tokens.nestingOf(token);
             nesting && expanded.insert(nesting).second; nesting = nesting->outer)
          program.assumptions.macros.insert(nesting->use->macro);
      return writeSource(piece.source, piece.text);
    }
    std::string text = piece.text;
    for (size_t tab = 0; (tab = text.find("\n\t", tab)) != std::string::npos; ++tab)
      text.replace(tab + 1, 1, style.indent);
    writeWords(text);
    previousEnd = piece.source.end;
  }

  Program &program;
  const TokenStream &tokens;
  const Preprocessed &source;
  const std::vector<Piece> &pieces;
  const SpellingStyle &style;
  const Words &hidden;

  std::string out;
  std::vector<std::pair<size_t, Place>> origins; ///< Of the words at these offsets of `out`.
  unsigned depth = 0;
  std::optional<std::string_view> sourceIndent; ///< Of the line on which the statement began.
  TokenIndex previousEnd = noIndex;             ///< Of the source tokens that were written last.
  bool continuesSource =
      false; ///< The next token touched the last in the source, so they cannot fuse.
  bool pragmaEndedLine = false;
  TokenRange currentCall;
  std::vector<MacroUse> currentUses;
  bool callIsExpanded = false;
  llvm::DenseSet<const TokenStream::Nesting *> expanded;
};

} // namespace

std::string spell(Program &program, const Code &printed, const SpellingStyle &style) {
  Code spaced = withSourceSpacing(program.tokens, printed);
  // Code that moved may use a word which is a macro where it lands. Such a macro is undefined
  // around the text. Its own calls must then be expanded, which can bring more such words to light.
  Words hidden;
  std::string text;
  for (;;) {
    Speller speller(program, spaced, style, hidden);
    text = speller.run();
    if (speller.clashes.empty())
      break;
    hidden.merge(speller.clashes);
  }
  if (hidden.empty())
    return text;

  const Preprocessed &source = program.tokens.source;
  std::string before;
  std::string after = "\n";
  for (const std::string &name : hidden) {
    MacroIndex macro = source.macroAt(name, style.landing);
    program.assumptions.macros.insert(macro);
    std::string_view definition = source.textAt(source.macros[macro].definition);
    before += "#undef " + name + "\n";
    after.append("#define ").append(definition.empty() ? name : definition).append("\n");
  }
  return withDirectives(text, before, false) + after;
}

std::string_view indentationAt(const Preprocessed &source, Place place) {
  std::string_view before = source.files[place.file].text.substr(0, place.span.begin);
  std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string indentationOf(const TokenStream &tokens, TokenRange body) {
  constexpr size_t widest = 8;
  std::string_view found = indentationAt(tokens.source, tokens.placeOf(body.begin + 1));
  if (found.starts_with('\t'))
    return "\t";
  return found.empty() || found.size() > widest ? SpellingStyle().indent : std::string(found);
}

} // namespace clfold
