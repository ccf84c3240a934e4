#include "Spacing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clfold {
namespace {

using Pieces = std::vector<Piece>;

bool isGenerated(const Piece &piece) { return piece.source.begin == noIndex; }

/// The token at which the line would begin in the source, going by its first piece from there.
std::optional<TokenIndex> startOf(std::span<const Piece> line) {
  size_t generated = 0;
  for (const Piece &piece : line) {
    if (!isGenerated(piece))
      return generated <= piece.source.begin ? std::optional(piece.source.begin - generated)
                                             : std::nullopt;
    generated += lexRaw(piece.text).size();
  }
  return std::nullopt;
}

/// Follows one printed line through the source.
class LineMatcher {
public:
  LineMatcher(const TokenStream &tokens, TokenIndex start) : tokens(tokens), next(start) {}

  std::optional<Pieces> match(std::span<const Piece> line) && {
    for (const Piece &piece : line)
      if (!(isGenerated(piece) ? takeGenerated(piece, &piece == &line.back()) : takeSource(piece)))
        return std::nullopt;
    if (!unmatched.empty())
      matched.push_back({.kind = Piece::Kind::Text, .text = std::move(unmatched)});
    return std::move(matched);
  }

private:
  /// Whether the source's gap can stand where the printer chose one. A line break or a comment
  /// there is the printer's business.
  bool canFollow(std::string_view text) const {
    if (matched.empty())
      return true;
    std::optional<Place> gap = tokens.gapBefore(next);
    return gap && llvm::StringRef(tokens.source.textAt(*gap)).trim(" \t").empty() &&
           !(gap->span.empty() && wouldFuse(matched.back().text, text));
  }

  bool takeSource(const Piece &piece) {
    // A piece with an empty range goes on with the replacement in front of it.
    if (piece.source.begin != next ||
        (followsGenerated && (piece.source.empty() || !canFollow(piece.text))))
      return false;
    matched.push_back(piece);
    next = piece.source.end;
    followsGenerated = false;
    unmatched.clear();
    return true;
  }

  bool takeGenerated(const Piece &piece, bool endsLine) {
    uint32_t taken = 0;
    followsGenerated = true;
    for (const RawToken &token : lexRaw(piece.text, Comments::Keep)) {
      if (next == tokens.size() || tokens.isFromMacro(next) || tokens[next].text != token.text ||
          !canFollow(token.text)) {
        // The source may have its brace on the next line, or none.
        unmatched += piece.text.substr(taken);
        return endsLine && token.text == "{" && token.span.end == piece.text.size();
      }
      if (matched.empty() && (token.span.begin > 0 || !unmatched.empty()))
        return false;
      llvm::append_range(matched, sourceCode(tokens, {next, next + 1}).pieces);
      ++next;
      taken = token.span.end;
      unmatched.clear();
    }
    unmatched += piece.text.substr(taken);
    return !llvm::is_contained(piece.text, '\n');
  }

  const TokenStream &tokens;
  TokenIndex next;
  Pieces matched;
  std::string unmatched; ///< Generated text since the last token that matched.
  bool followsGenerated = false;
};

} // namespace

Code withSourceSpacing(const TokenStream &tokens, const Code &printed) {
  Code spaced;
  for (auto at = printed.pieces.begin(); at != printed.pieces.end();) {
    std::span<const Piece> line(at, std::find_if_not(at, printed.pieces.end(), isWords));
    std::optional<TokenIndex> start =
        llvm::any_of(line, isGenerated) ? startOf(line) : std::nullopt;
    if (std::optional<Pieces> matched =
            start ? LineMatcher(tokens, *start).match(line) : std::nullopt)
      llvm::append_range(spaced.pieces, *matched);
    else
      llvm::append_range(spaced.pieces, line);
    at += static_cast<ptrdiff_t>(line.size());
    if (at != printed.pieces.end())
      spaced.pieces.push_back(*at++);
  }
  return spaced;
}

} // namespace clfold
