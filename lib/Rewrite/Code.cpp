#include "clfold/Rewrite/Code.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {

Code::Code(std::string text) {
  if (!text.empty())
    pieces.push_back({.text = std::move(text)});
}

Code Code::of(Piece piece) {
  Code code;
  code.pieces.push_back(std::move(piece));
  return code;
}

Code &Code::operator+=(Code other) {
  auto isGenerated = [](const Piece &piece) {
    return piece.kind == Piece::Kind::Text && piece.source.begin == noIndex && !piece.text.empty();
  };
  auto first = other.pieces.begin();
  if (!empty() && !other.empty() && isGenerated(pieces.back()) && isGenerated(*first) &&
      isWordCharacter(pieces.back().text.back()) && isWordCharacter(first->text.front()))
    pieces.back().text += first++->text;
  pieces.insert(pieces.end(), std::make_move_iterator(first),
                std::make_move_iterator(other.pieces.end()));
  return *this;
}

Code Code::standingFor(TokenRange range) && {
  for (Piece &piece : pieces)
    piece.source = {range.end, range.end};
  if (!empty())
    pieces.front().source = range;
  return std::move(*this);
}

void forEachWordIn(std::string_view text, const std::function<void(std::string_view)> &visit) {
  for (size_t at = 0; at < text.size(); ++at) {
    size_t begin = at;
    while (at < text.size() && isWordCharacter(text[at]))
      ++at;
    if (at > begin && !llvm::isDigit(text[begin]))
      visit(text.substr(begin, at - begin));
  }
}

bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

} // namespace clfold
