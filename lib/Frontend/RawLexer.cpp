#include "clfold/Frontend/RawLexer.h"

#include "RawLanguage.h"

#include "clang/Lex/Lexer.h"

namespace clfold {
namespace {

class Scanner {
public:
  explicit Scanner(std::string_view source)
      : text(source), lexer(clang::SourceLocation(), rawLanguage(), text.data(), text.data(),
                            text.data() + text.size()) {}

  bool next() {
    lexer.LexFromRawLexer(token);
    return token.isNot(clang::tok::eof);
  }

  uint32_t offset() const { return lexer.getBufferLocation() - text.data(); }
  Span span() const { return {offset() - token.getLength(), offset()}; }

  std::string spelling() const {
    if (const char *punctuator = clang::tok::getPunctuatorSpelling(token.getKind()))
      return punctuator; // A digraph reads as what it stands for.
    std::string_view written = span().of(text);
    if (!token.needsCleaning() || token.is(clang::tok::comment))
      return std::string(written);
    std::string clean;
    for (const char *at = written.data(); at < written.data() + written.size();) {
      auto [character, size] = clang::Lexer::getCharAndSizeNoWarn(at, rawLanguage());
      clean += character;
      at += size;
    }
    return clean;
  }

  TokenKind kind() const {
    if (token.is(clang::tok::raw_identifier))
      return TokenKind::Word;
    if (token.is(clang::tok::comment))
      return TokenKind::Comment;
    return token.isLiteral() ? TokenKind::Literal : TokenKind::Punctuation;
  }

  std::string text; // Clang's lexer needs the terminator.
  clang::Lexer lexer;
  clang::Token token{};
};

} // namespace

std::vector<RawToken> lexRaw(std::string_view text, Comments comments) {
  Scanner scanner(text);
  scanner.lexer.SetCommentRetentionState(comments == Comments::Keep);
  std::vector<RawToken> tokens;
  tokens.reserve(text.size() / 3); // Few texts have more, and growing is most of the cost.
  while (scanner.next())
    tokens.push_back(
        {scanner.spelling(), scanner.span(), scanner.kind(), scanner.token.isAtStartOfLine()});
  return tokens;
}

std::vector<DirectiveLine> findDirectives(std::string_view text) {
  Scanner scanner(text);
  std::vector<DirectiveLine> lines;
  while (scanner.next()) {
    if (scanner.token.isNot(clang::tok::hash) || !scanner.token.isAtStartOfLine())
      continue;
    DirectiveLine line{"", scanner.span()};
    scanner.lexer.setParsingPreprocessorDirective(true);
    for (bool first = true; scanner.next() && scanner.token.isNot(clang::tok::eod); first = false)
      if (first)
        line.keyword = scanner.spelling();
    line.span.end = scanner.span().begin;
    lines.push_back(std::move(line));
  }
  return lines;
}

} // namespace clfold
