#include "clfold/Frontend/TokenStream.h"

#include "RawLanguage.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"

#include <algorithm>
#include <deque>
#include <span>

namespace clfold {

using clang::SourceLocation;

namespace {

SourceLocation decode(uint32_t location) { return SourceLocation::getFromRawEncoding(location); }

/// Follows a token out of the macros that it was passed to as an argument.
SourceLocation outsideArguments(const clang::SourceManager &sources, SourceLocation location) {
  while (location.isMacroID() && sources.isMacroArgExpansion(location))
    location = sources.getImmediateSpellingLoc(location);
  return location;
}

/// With those in the gap behind `range`, where a call may end in a macro that expands to nothing.
std::span<const MacroUse> usesNear(const Preprocessed &source, TokenRange range) {
  return source.usesBefore({range.begin, range.end + 1});
}

using Nesting = TokenStream::Nesting;

unsigned depthOf(const Nesting *nesting) { return nesting ? nesting->depth : 0; }

/// The innermost use around both.
const Nesting *commonNesting(const Nesting *left, const Nesting *right) {
  while (left != right)
    if (depthOf(left) > depthOf(right))
      left = left->outer;
    else
      right = right->outer;
  return left;
}

} // namespace

struct TokenStream::Index {
  llvm::DenseMap<uint32_t, TokenIndex> tokenAt;
  llvm::DenseMap<uint32_t, const MacroUse *> useAt;
  llvm::DenseMap<uint32_t, const Nesting *> nestingAt; ///< By where a macro is called.
  std::deque<Nesting> nestings;
  llvm::DenseMap<TokenIndex, TokenRange> callOf;
  llvm::DenseMap<TokenIndex, Place> placeOfCall;
  std::vector<bool> prepared;
  llvm::BumpPtrAllocator texts;
};

TokenStream::TokenStream(const clang::SourceManager &sources)
    : sources(sources), index(std::make_unique<Index>()) {
  // Pages that stay untouched cost nothing, while growing would touch twice as many as are needed.
  tokens.reserve(size_t{1} << 20);
}

TokenStream::~TokenStream() = default;

bool TokenStream::isFromMacro(TokenIndex token) const {
  return decode(tokens[token].location).isMacroID();
}

Place TokenStream::placeOfLocation(uint32_t location) const {
  clang::CharSourceRange range = sources.getExpansionRange(decode(location));
  auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  uint32_t end = sources.getFileOffset(range.getEnd()) +
                 clang::Lexer::MeasureTokenLength(range.getEnd(), sources, rawLanguage());
  return {fileOfId.at(file.getHashValue()), {begin, end}};
}

Place TokenStream::placeOf(const MacroUse &use) const { return placeOfLocation(use.location); }

Place TokenStream::placeOf(TokenIndex token) const {
  if (!isFromMacro(token))
    return placeOfLocation(tokens[token].location);
  return index->placeOfCall.at(callAround(token).begin);
}

TokenRange TokenStream::callAround(TokenIndex token) const {
  if (!isFromMacro(token))
    return {token, token + 1};
  if (auto known = index->callOf.find(token); known != index->callOf.end())
    return known->second;

  // A macro that expands to another's name takes arguments from beyond its own call, so the
  // tokens of one call have overlapping places rather than equal ones.
  TokenRange call{token, token + 1};
  Place place = placeOfLocation(tokens[token].location);
  auto absorb = [&](TokenIndex other) {
    if (!isFromMacro(other))
      return false;
    Place next = placeOfLocation(tokens[other].location);
    if (next.file != place.file || next.span.begin >= place.span.end ||
        next.span.end <= place.span.begin)
      return false;
    place.span = {std::min(place.span.begin, next.span.begin),
                  std::max(place.span.end, next.span.end)};
    return true;
  };
  while (call.begin > 0 && absorb(call.begin - 1))
    --call.begin;
  while (call.end < size() && absorb(call.end))
    ++call.end;
  // The last call may expand to nothing, and then no token tells where its arguments end.
  for (const MacroUse &use : usesNear(source, call))
    if (Place at = placeOf(use); at.file == place.file && place.span.contains(at.span.begin))
      place.span.end = std::max(place.span.end, at.span.end);
  for (TokenIndex member = call.begin; member < call.end; ++member)
    index->callOf[member] = call;
  index->placeOfCall[call.begin] = place;
  return call;
}

void TokenStream::prepare(TokenRange range) {
  if (range.empty())
    return;
  range = {callAround(range.begin).begin, callAround(range.end - 1).end};
  index->prepared.resize(size());
  for (TokenIndex first = range.begin; first < range.end;) {
    TokenIndex end = first;
    for (; end < range.end && !index->prepared[end]; ++end) {
      index->prepared[end] = true;
      index->tokenAt[tokens[end].location] = end;
    }
    if (end > first) {
      for (const MacroUse &use : usesNear(source, {first, end}))
        index->useAt[use.location] = &use;
      restoreSystemMacros({first, end});
    }
    first = end + 1;
  }
}

TokenIndex TokenStream::indexOf(SourceLocation location) {
  auto isKnown = [&] { return index->tokenAt.contains(location.getRawEncoding()); };
  if (!isKnown() && location.isValid()) {
    // Tokens stand in the order of the macro calls that made them.
    SourceLocation call = sources.getExpansionLoc(location);
    auto first = std::ranges::partition_point(tokens, [&](const Token &token) {
      return sources.isBeforeInTranslationUnit(sources.getExpansionLoc(decode(token.location)),
                                               call);
    });
    if (auto at = static_cast<TokenIndex>(first - tokens.begin()); at < size())
      prepare({at, at + 1});
  }
  if (!isKnown())
    prepare({0, size()});
  auto found = index->tokenAt.find(location.getRawEncoding());
  checkInvariant(found != index->tokenAt.end(), "a location of the syntax tree is no token");
  return found->second;
}

TokenIndex TokenStream::closerOf(TokenIndex open) const {
  int depth = 0;
  for (TokenIndex at = open; at < size(); ++at) {
    std::string_view text = tokens[at].text;
    if (text.empty() || tokens[at].kind == TokenKind::Literal)
      continue;
    depth += text.back() == '(' || text == "[" || text == "{";
    depth -= text == ")" || text == "]" || text == "}";
    if (depth == 0)
      return at;
  }
  throw InternalError("a bracket is not closed");
}

const Nesting *TokenStream::nestingOf(TokenIndex token) const {
  if (token >= index->prepared.size() || !index->prepared[token])
    return nullptr;
  const Nesting *nesting = nullptr;
  std::vector<uint32_t> newCalls;
  SourceLocation location = outsideArguments(sources, decode(tokens[token].location));
  while (location.isMacroID()) {
    location = sources.getImmediateExpansionRange(location).getBegin();
    if (auto known = index->nestingAt.find(location.getRawEncoding());
        known != index->nestingAt.end()) {
      nesting = known->second;
      break;
    }
    newCalls.push_back(location.getRawEncoding());
    location = outsideArguments(sources, location);
  }
  for (uint32_t call : llvm::reverse(newCalls)) {
    if (const MacroUse *use = index->useAt.lookup(call)) {
      Nesting &inner = index->nestings.emplace_back(Nesting{
          use, nesting, nesting ? nesting->outermostSystem : nullptr, depthOf(nesting) + 1});
      if (!inner.outermostSystem && source.macros[use->macro].origin == Macro::Origin::System)
        inner.outermostSystem = &inner;
      nesting = &inner;
    }
    index->nestingAt[call] = nesting;
  }
  return nesting;
}

std::vector<MacroIndex> TokenStream::macrosBehind(TokenIndex token) const {
  std::vector<MacroIndex> macros;
  for (const Nesting *nesting = nestingOf(token); nesting; nesting = nesting->outer)
    macros.push_back(nesting->use->macro);
  std::ranges::reverse(macros);
  return macros;
}

/// The expansions that hold `first` and lie inside `around`, outermost first.
std::vector<TokenStream::Expansion> TokenStream::expansionsFrom(TokenIndex first,
                                                                const Nesting *around) const {
  // An argument that is used twice in a row repeats its expansion, location by location.
  SourceLocation start = outsideArguments(sources, decode(tokens[first].location));
  std::vector<Expansion> expansions;
  const Nesting *open = nestingOf(first);
  for (TokenIndex end = first + 1; open != around; ++end) {
    bool goesOn = end < size() && outsideArguments(sources, decode(tokens[end].location)) != start;
    const Nesting *stillOpen = goesOn ? commonNesting(open, nestingOf(end)) : nullptr;
    for (; open != around && open != stillOpen; open = open->outer)
      expansions.push_back({open->use->macro, {first, end}});
  }
  std::ranges::reverse(expansions);
  return expansions;
}

std::vector<TokenStream::Expansion> TokenStream::plainExpansionsAt(TokenIndex token) const {
  std::vector<Expansion> expansions = expansionsFrom(
      token, token ? commonNesting(nestingOf(token - 1), nestingOf(token)) : nullptr);
  std::erase_if(expansions, [&](const Expansion &expansion) {
    return source.macros[expansion.macro].takesArguments;
  });
  return expansions;
}

void TokenStream::restoreSystemMacros(TokenRange range) {
  // A macro with an argument, such as as_uint, is open from its first token to its last.
  struct Open {
    const MacroUse *use;
    int depth;
  };
  std::vector<Open> open;
  for (TokenIndex at = range.begin; at < range.end; ++at) {
    const Nesting *nesting = nestingOf(at);
    const Nesting *outermost = nesting ? nesting->outermostSystem : nullptr;
    if (!outermost)
      continue;
    const Macro &macro = source.macros[outermost->use->macro];
    Token &token = tokens[at];
    if (!macro.takesArguments) {
      TokenIndex end = expansionsFrom(at, outermost->outer).front().tokens.end;
      token.text = macro.name;
      token.kind = TokenKind::Word;
      while (at + 1 < end)
        tokens[++at].text = {};
      continue;
    }
    // Only the reinterpreting casts have one argument, which ends before the last bracket.
    if (!macro.name.starts_with("as_") && macro.name != "ATOMIC_VAR_INIT")
      continue;
    int change = (token.text == "(") - (token.text == ")");
    if (open.empty() || open.back().use != outermost->use) {
      open.push_back({outermost->use, change});
      token.text = llvm::StringSaver(index->texts).save(llvm::Twine(macro.name) + "(");
    } else if (open.back().depth + change == 0) {
      open.pop_back();
    } else {
      open.back().depth += change;
      token.text = {};
    }
  }
}

std::optional<Place> TokenStream::writtenAt(TokenIndex token) const {
  SourceLocation location = outsideArguments(sources, decode(tokens[token].location));
  if (location.isMacroID())
    return std::nullopt;
  return placeOfLocation(location.getRawEncoding());
}

std::vector<MacroUse> TokenStream::usesIn(TokenRange range) const {
  std::vector<MacroUse> uses;
  if (range.empty())
    return uses;
  Place first = placeOf(range.begin);
  Place last = placeOf(range.end - 1);
  for (const MacroUse &use : usesNear(source, range)) {
    Place at = placeOf(use);
    bool early =
        use.before == range.begin && (at.file != first.file || at.span.begin < first.span.begin);
    bool late = use.before == range.end && (at.file != last.file || at.span.begin >= last.span.end);
    if (!early && !late)
      uses.push_back(use);
  }
  return uses;
}

std::vector<MacroUse> TokenStream::usesInGap(TokenIndex token) const {
  std::vector<MacroUse> uses;
  std::optional<Place> gap = gapBefore(token);
  for (const MacroUse &use : usesNear(source, {token, token}))
    if (Place at = placeOf(use); gap && at.file == gap->file && gap->span.contains(at.span.begin))
      uses.push_back(use);
  return uses;
}

std::optional<Place> TokenStream::gapBefore(TokenIndex token) const {
  if (token == 0 || token >= size() || callAround(token).begin != token)
    return std::nullopt;
  Place previous = placeOf(token - 1);
  Place next = placeOf(token);
  if (previous.file != next.file || previous.span.end > next.span.begin)
    return std::nullopt;
  return Place{next.file, {previous.span.end, next.span.begin}};
}

Diagnostic TokenStream::diagnose(Diagnostic::Severity severity, TokenIndex token,
                                 std::string message) const {
  return diagnoseAt(sources, severity, decode(tokens[token].location), std::move(message));
}

Diagnostic TokenStream::diagnose(Diagnostic::Severity severity, Place place,
                                 std::string message) const {
  return diagnoseAt(sources, severity, decode(fileStarts[place.file] + place.span.begin),
                    std::move(message));
}

Diagnostic diagnoseAt(const clang::SourceManager &sources, Diagnostic::Severity severity,
                      SourceLocation location, std::string message) {
  Diagnostic diagnostic{severity, std::move(message)};
  if (location.isInvalid())
    return diagnostic;
  location = sources.getFileLoc(location);
  clang::PresumedLoc presumed = sources.getPresumedLoc(location);
  if (presumed.isInvalid())
    return diagnostic;
  diagnostic.file = presumed.getFilename();
  diagnostic.line = presumed.getLine();
  diagnostic.column = presumed.getColumn();
  auto [file, offset] = sources.getDecomposedLoc(location);
  diagnostic.sourceLine = sources.getBufferData(file)
                              .substr(offset - (presumed.getColumn() - 1))
                              .take_until([](char c) { return c == '\n' || c == '\r'; });
  return diagnostic;
}

} // namespace clfold
