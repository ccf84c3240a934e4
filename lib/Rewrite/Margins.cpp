#include "clfold/Rewrite/Margins.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clfold {
namespace {

using llvm::StringRef;

constexpr const char *blanks = " \t";

bool isLegalNotice(StringRef comment) {
  return llvm::any_of(std::array{"copyright", "license", "licence"},
                      [&](const char *word) { return comment.contains_insensitive(word); });
}

/// What follows the first line of `text`, if that is blank.
std::optional<StringRef> afterBlankLine(StringRef text) {
  text = text.ltrim(blanks);
  if (text.consume_front("\r\n") || text.consume_front("\n") || text.consume_front("\r"))
    return text;
  return std::nullopt;
}

/// The length of the comments on the first line of `gap`.
uint32_t lengthOfTrailingComments(StringRef gap) {
  uint32_t length = 0;
  for (const RawToken &token : lexRaw(gap, Comments::Keep)) {
    if (token.kind != TokenKind::Comment || afterBlankLine(gap.substr(length)))
      break;
    length = token.span.end;
  }
  return length;
}

} // namespace

uint32_t startOfIntroduction(const TokenStream &tokens, TokenIndex token) {
  Place place = tokens.placeOf(token);
  std::string_view text = tokens.source.files[place.file].text;
  std::optional<Place> gap = tokens.gapBefore(token);
  uint32_t start = place.span.begin;
  uint32_t origin = gap ? gap->span.begin : 0;
  if (!gap && token > 0 && tokens.placeOf(token - 1).file == place.file)
    return start;
  std::vector<RawToken> before = lexRaw(text.substr(origin, start - origin), Comments::Keep);
  std::vector<MacroUse> silent = tokens.usesInGap(token);
  // A macro that expands to nothing here, as in `INLINE int f()`, is part of the declaration.
  if (!silent.empty() && tokens.source.directivesInGap(token).empty())
    start = tokens.placeOf(silent.front()).span.begin;
  for (const RawToken &earlier : llvm::reverse(before)) {
    if (origin + earlier.span.begin >= start)
      continue;
    std::string_view between =
        text.substr(origin + earlier.span.end, start - origin - earlier.span.end);
    if (earlier.kind != TokenKind::Comment || !earlier.startsLine ||
        llvm::count(between, '\n') > 1 ||
        (gap && earlier.span.begin < text.substr(origin).find('\n')))
      break;
    start = origin + earlier.span.begin;
  }
  return start;
}

uint32_t startOfIndentation(std::string_view text, uint32_t offset) {
  StringRef before = StringRef(text).take_front(offset).rtrim(blanks);
  return before.empty() || before.back() == '\n' || before.back() == '\r' ? before.size() : offset;
}

Place withMargins(const TokenStream &tokens, TokenRange declaration) {
  Place first = tokens.placeOf(declaration.begin);
  StringRef text = tokens.source.files[first.file].text;
  uint32_t end = tokens.placeOf(declaration.end - 1).span.end;
  std::optional<Place> gap = tokens.gapBefore(declaration.end);
  end += lengthOfTrailingComments(text.slice(end, gap ? gap->span.end : text.size()));
  std::optional<StringRef> below = afterBlankLine(text.substr(end));

  // The comment above a run of prototypes speaks of them all.
  bool opensRun = tokens[declaration.end - 1].text == ";" &&
                  tokens[declaration.end - 2].text != "}" && below && !afterBlankLine(*below) &&
                  !below->ltrim().starts_with("/");
  uint32_t begin = startOfIntroduction(tokens, declaration.begin);
  if (opensRun || isLegalNotice(text.slice(begin, first.span.begin)))
    begin = first.span.begin;

  uint32_t line = startOfIndentation(text, begin);
  StringRef above = text.take_front(line);
  if (!below || !(above.empty() || above.back() == '\n' || above.back() == '\r'))
    return {first.file, {begin, end}};
  // The blank lines on one side are enough to part its neighbours.
  bool isParted = above.trim().empty() || above.substr(above.rtrim().size()).count('\n') > 1;
  StringRef rest = *below;
  while (isParted && (below = afterBlankLine(rest)))
    rest = *below;
  return {first.file, {line, static_cast<uint32_t>(text.size() - rest.size())}};
}

std::vector<std::string> introductionOf(const TokenStream &tokens, TokenRange declaration) {
  Place above = tokens.placeOf(declaration.begin);
  above.span = {startOfIntroduction(tokens, declaration.begin), above.span.begin};
  std::vector<std::string> comments;
  if (std::string_view text = tokens.source.textAt(above); !isLegalNotice(text))
    for (RawToken &token : lexRaw(text, Comments::Keep))
      if (token.kind == TokenKind::Comment)
        comments.push_back(std::move(token.text));
  return comments;
}

} // namespace clfold
