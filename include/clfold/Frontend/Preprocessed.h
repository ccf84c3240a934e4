// What the preprocessor read and did, as plain data.
#pragma once

#include "clfold/Frontend/RawLexer.h"

#include <optional>
#include <span>
#include <unordered_map>

namespace clfold {

/// Counts the tokens that reached the parser, after macro expansion.
using TokenIndex = uint32_t;
using FileIndex = uint32_t;
using MacroIndex = uint32_t;
inline constexpr uint32_t noIndex = UINT32_MAX;

struct TokenRange {
  TokenIndex begin = 0;
  TokenIndex end = 0;

  bool empty() const { return begin == end; }
  bool contains(TokenIndex token) const { return begin <= token && token < end; }
  /// Whether the gap in front of `token` lies between two tokens of the range.
  bool enclosesGapBefore(TokenIndex token) const { return begin < token && token < end; }
  bool operator==(const TokenRange &) const = default;
};

struct Place {
  FileIndex file = noIndex;
  Span span;
};

/// One reading of a file: a header that is included twice has two.
struct SourceFile {
  enum class Role { Main, Header, Forced, System };

  std::string path;
  std::string_view text;
  Role role = Role::System;
  std::string realPath;
};

struct Macro {
  /// System macros are the driver's to define, so they are never expanded in the output.
  /// Dynamic ones, __LINE__ and __COUNTER__, would change with their place, so they always are.
  enum class Origin { Source, CommandLine, System, Dynamic };

  std::string_view name;
  Origin origin = Origin::Source;
  bool takesArguments = false;
  bool pastesOrQuotes = false;
  Place definition; ///< From the name to the end of the replacement.
};

struct MacroUse {
  MacroIndex macro = noIndex;
  TokenIndex before = 0;
  uint32_t location = 0; ///< Clang's location of the name.
};

/// A directive that the preprocessor obeyed, or a line of a conditional that it reached.
struct Directive {
  enum class Kind { Define, Undef, Include, Pragma, Branch, Endif };

  Kind kind = Kind::Define;
  Place place;           ///< The whole line. For _Pragma, the place of the operator or its macro.
  TokenIndex before = 0; ///< The next token.
  /// The macro, included file or conditional. An #include that was skipped has noIndex.
  uint32_t subject = noIndex;
  std::string text; ///< The macro's name, the included file's path, or what follows #pragma.
  bool foundBesideIncluder = false; ///< An #include that depends on the folder of its file.

  bool isConditional() const { return kind == Kind::Branch || kind == Kind::Endif; }
};

struct Conditional {
  struct Branch {
    Span directive;
    Span body;
    bool isElse = false;
  };

  FileIndex file = noIndex;
  std::vector<Branch> branches;
  Span endif;
  uint32_t taken = noIndex;
  TokenRange tokens;
  /// Its directives, and those of the taken branch, as indices of Preprocessed::directives.
  uint32_t firstDirective = 0;
  uint32_t lastDirective = 0;
};

struct Preprocessed {
  static constexpr FileIndex mainFile = 0;

  std::vector<SourceFile> files;
  std::vector<Macro> macros;
  std::vector<MacroUse> uses;
  std::vector<Directive> directives; ///< Those in the user's files, in the order of reading.
  std::vector<Conditional> conditionals;

  /// For each name, the macros that it had and the token from which each holds.
  std::unordered_map<std::string_view, std::vector<std::pair<TokenIndex, MacroIndex>>> history;

  std::string_view textAt(const Place &place) const {
    return place.span.of(files[place.file].text);
  }

  /// The definition of `name` where `token` stands, or noIndex.
  MacroIndex macroAt(std::string_view name, TokenIndex token) const;

  /// The indices of the directives in front of the tokens `range`.
  std::pair<uint32_t, uint32_t> directivesBefore(TokenRange range) const;

  /// The directives between the first and the last token of `range`.
  std::span<const Directive> directivesInside(TokenRange range) const;

  /// The directives between `token` and the one before it.
  std::span<const Directive> directivesInGap(TokenIndex token) const;

  /// The macros that were expanded in front of the tokens `range`, to make them or to nothing.
  std::span<const MacroUse> usesBefore(TokenRange range) const;
};

} // namespace clfold
