#include "Recorder.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

#include <algorithm>

namespace clfold {

using clang::SourceLocation;

namespace {

constexpr size_t maxParsedTokens = 8'000'000;
constexpr size_t maxTokensOfOneCall = 2'000'000;
constexpr size_t maxMacroExpansions = 8'000'000;
constexpr size_t maxStackBytes = size_t{128} << 20;

bool opensConditional(std::string_view keyword) { return keyword.starts_with("if"); }
bool continuesConditional(std::string_view keyword) { return keyword.starts_with("el"); }

} // namespace

class Recorder : public clang::PPCallbacks {
public:
  Recorder(clang::Preprocessor &preprocessor, const BuildOptions &options, TokenStream &stream)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), options(options),
        stream(stream), source(stream.source),
        stackBase(static_cast<const char *>(__builtin_frame_address(0))) {}

  void watch(const clang::Token &token) {
    if (token.getLocation().isFileID())
      tokensOfCall = 0;
    else if (++tokensOfCall > maxTokensOfOneCall)
      refuse(token.getLocation(), "this macro expands to more than 2,000,000 tokens, the limit");
    if (stackBase - static_cast<const char *>(__builtin_frame_address(0)) >
        static_cast<ptrdiff_t>(maxStackBytes))
      refuse(token.getLocation(), "the code is nested too deeply to parse; flatten it");
    // The preprocessor counts only the tokens that it hands to the parser.
    bool reachesParser = preprocessor.getTokenCount() != parserTokens;
    parserTokens = preprocessor.getTokenCount();
    if (!reachesParser || token.isAnnotation() || token.is(clang::tok::eof))
      return;
    if (stream.tokens.size() == maxParsedTokens)
      refuse(token.getLocation(), "the program is too large: the limit is 8,000,000 tokens");
    Token recorded{{},
                   token.getLocation().getRawEncoding(),
                   TokenKind::Punctuation,
                   token.hasLeadingSpace() || token.isAtStartOfLine()};
    if (const clang::IdentifierInfo *identifier = token.getIdentifierInfo()) {
      recorded.text = identifier->getName();
      recorded.kind = TokenKind::Word;
    } else if (const char *punctuator = clang::tok::getPunctuatorSpelling(token.getKind())) {
      recorded.text = punctuator;
    } else {
      llvm::SmallString<32> cleaned;
      llvm::StringRef text = preprocessor.getSpelling(token, cleaned);
      recorded.text =
          token.needsCleaning() ? text.copy(preprocessor.getPreprocessorAllocator()) : text;
      recorded.kind = TokenKind::Literal;
    }
    stream.tokens.push_back(recorded);
  }

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID,
                        SourceLocation) override {
    if (reason != LexedFileChangeReason::EnterFile)
      return;
    SourceLocation start = sources.getLocForStartOfFile(id);
    SourceFile file{sources.getBufferName(start).str(), sources.getBufferData(id)};
    SourceLocation includedAt = sources.getIncludeLoc(id);
    if (id == sources.getMainFileID())
      file.role = SourceFile::Role::Main;
    else if (kind != clang::SrcMgr::C_User || id == preprocessor.getPredefinesFileID())
      file.role = SourceFile::Role::System;
    else if (sources.getFileID(includedAt) == preprocessor.getPredefinesFileID())
      file.role = SourceFile::Role::Forced;
    else
      file.role = SourceFile::Role::Header;
    if (file.role == SourceFile::Role::Header && lastInclude != noIndex)
      source.directives[lastInclude].subject = source.files.size();
    if (const clang::FileEntry *entry = sources.getFileEntryForID(id))
      file.realPath = entry->tryGetRealPathName();
    stream.fileOfId[id.getHashValue()] = source.files.size();
    stream.fileStarts.push_back(start.getRawEncoding());
    source.files.push_back(std::move(file));
  }

  void InclusionDirective(SourceLocation hash, const clang::Token &, llvm::StringRef name,
                          bool angled, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                          llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    lastInclude = noIndex;
    Directive *directive = file ? add(Directive::Kind::Include, hash) : nullptr;
    if (!directive)
      return;
    lastInclude = source.directives.size() - 1;
    directive->text = file->getFileEntry().tryGetRealPathName();
    directive->foundBesideIncluder = !angled && !isOnIncludePath(name, file->getName());
  }

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *definition) override {
    MacroIndex macro = indexOf(name, *definition->getMacroInfo());
    source.history[source.macros[macro].name].emplace_back(stream.size(), macro);
    if (Directive *directive = add(Directive::Kind::Define, name.getLocation())) {
      directive->subject = macro;
      directive->text = source.macros[macro].name;
    }
  }

  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    llvm::StringRef text = name.getIdentifierInfo()->getName();
    source.history[text].emplace_back(stream.size(), noIndex);
    if (Directive *directive = add(Directive::Kind::Undef, name.getLocation()))
      directive->text = text;
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *) override {
    if (++expansions > maxMacroExpansions)
      refuse(name.getLocation(), "the program expands more than 8,000,000 macros, the limit");
    if (!preprocessor.isParsingIfOrElifDirective())
      source.uses.push_back({indexOf(name, *definition.getMacroInfo()), stream.size(),
                             name.getLocation().getRawEncoding()});
  }

  void PragmaDirective(SourceLocation at, clang::PragmaIntroducerKind introducer) override {
    bool isLine = introducer == clang::PIK_HashPragma;
    Directive *directive = add(Directive::Kind::Pragma, sources.getExpansionLoc(at), isLine);
    if (!directive)
      return;
    // For _Pragma, the current lexer holds the text of the string.
    auto *lexer = static_cast<clang::Lexer *>(preprocessor.getCurrentLexer());
    const char *begin = lexer->getBufferLocation();
    std::string_view line = source.textAt(directive->place);
    std::string_view rest = isLine ? line.substr(begin - line.data()) : begin;
    uint32_t previousEnd = 0;
    for (const RawToken &token : lexRaw(rest)) {
      if (!directive->text.empty() && token.span.begin != previousEnd)
        directive->text += ' ';
      directive->text += token.text;
      previousEnd = token.span.end;
    }
  }

  void If(SourceLocation at, clang::SourceRange, ConditionValueKind value) override {
    open(at, value == CVK_True);
  }
  void Ifdef(SourceLocation at, const clang::Token &,
             const clang::MacroDefinition &macro) override {
    open(at, static_cast<bool>(macro));
  }
  void Ifndef(SourceLocation at, const clang::Token &,
              const clang::MacroDefinition &macro) override {
    open(at, !macro);
  }
  void Elif(SourceLocation at, clang::SourceRange, ConditionValueKind value,
            SourceLocation) override {
    reach(at, value == CVK_True);
  }
  using clang::PPCallbacks::Elifdef;
  using clang::PPCallbacks::Elifndef;
  void Elifdef(SourceLocation at, const clang::Token &,
               const clang::MacroDefinition &macro) override {
    reach(at, static_cast<bool>(macro));
  }
  void Elifndef(SourceLocation at, const clang::Token &,
                const clang::MacroDefinition &macro) override {
    reach(at, !macro);
  }
  void Else(SourceLocation at, SourceLocation) override { reach(at, true); }

  void Endif(SourceLocation at, SourceLocation) override {
    if (!isUsers(at) || openConditionals.empty())
      return;
    Conditional &conditional = source.conditionals[openConditionals.back().index];
    addBranchesUpTo(conditional.branches.size());
    conditional.tokens.end = stream.size();
    conditional.lastDirective = source.directives.size();
    source.directives.push_back({Directive::Kind::Endif,
                                 {conditional.file, conditional.endif},
                                 stream.size(),
                                 openConditionals.back().index});
    openConditionals.pop_back();
  }

private:
  struct OpenConditional {
    uint32_t index;
    size_t recordedBranches = 0;
  };

  [[noreturn]] void refuse(SourceLocation at, const char *message) const {
    throw Refusal(
        diagnoseAt(sources, Diagnostic::Severity::Error, sources.getExpansionLoc(at), message));
  }

  Place placeOf(SourceLocation at) const {
    auto [id, offset] = sources.getDecomposedLoc(at);
    auto file = stream.fileOfId.find(id.getHashValue());
    return {file == stream.fileOfId.end() ? noIndex : file->second, {offset, offset}};
  }

  bool isUsers(SourceLocation at) const {
    FileIndex file = placeOf(at).file;
    return file != noIndex && source.files[file].role != SourceFile::Role::System;
  }

  bool isOnIncludePath(llvm::StringRef name, llvm::StringRef found) const {
    for (const std::string &folder : options.includeFolders) {
      llvm::SmallString<128> path(folder);
      llvm::sys::path::append(path, name);
      if (llvm::sys::fs::exists(path))
        return llvm::sys::fs::equivalent(path, found);
    }
    return llvm::sys::path::is_absolute(name);
  }

  /// The directives of the file at `place`, from the one that holds it.
  std::span<const DirectiveLine> linesFrom(Place place) {
    std::string_view text = source.files[place.file].text;
    auto [entry, isNew] = linesOfText.try_emplace(text.data());
    if (isNew)
      entry->second = findDirectives(text);
    const std::vector<DirectiveLine> &lines = entry->second;
    auto endsEarlier = [&](const DirectiveLine &line) { return line.span.end < place.span.begin; };
    return {std::ranges::partition_point(lines, endsEarlier), lines.end()};
  }

  Directive *add(Directive::Kind kind, SourceLocation at, bool isLine = true) {
    if (!isUsers(at))
      return nullptr;
    Place place = placeOf(at);
    if (isLine) {
      std::span<const DirectiveLine> lines = linesFrom(place);
      if (lines.empty() || lines.front().span.begin > place.span.begin)
        refuse(at, "this directive is spelled with a trigraph; write '#'");
      place.span = lines.front().span;
    }
    return &source.directives.emplace_back(Directive{kind, place, stream.size()});
  }

  MacroIndex indexOf(const clang::Token &name, const clang::MacroInfo &info) {
    auto [entry, isNew] = macroOfInfo.try_emplace(&info, source.macros.size());
    if (!isNew)
      return entry->second;
    Macro macro{name.getIdentifierInfo()->getName(), Macro::Origin::Dynamic, info.isFunctionLike()};
    if (info.isBuiltinMacro() && macro.name != "__LINE__" && macro.name != "__COUNTER__")
      macro.origin = Macro::Origin::System;
    if (!info.isBuiltinMacro()) {
      SourceLocation at = info.getDefinitionLoc();
      macro.definition = placeOf(at);
      macro.definition.span.end += info.tokens_empty() ? 0 : lengthOf(info);
      if (isUsers(at))
        macro.origin = Macro::Origin::Source;
      else if (sources.isWrittenInCommandLineFile(at) && options.findMacro(macro.name))
        macro.origin = Macro::Origin::CommandLine;
      else
        macro.origin = Macro::Origin::System;
      macro.pastesOrQuotes = llvm::any_of(info.tokens(), [](const clang::Token &token) {
        return token.isOneOf(clang::tok::hash, clang::tok::hashhash);
      });
    }
    source.macros.push_back(macro);
    return entry->second;
  }

  uint32_t lengthOf(const clang::MacroInfo &info) const {
    return info.tokens().back().getEndLoc().getRawEncoding() -
           info.getDefinitionLoc().getRawEncoding();
  }

  /// Clang reports only some of a conditional's lines, so its shape is read from the text.
  void open(SourceLocation at, bool taken) {
    if (!isUsers(at))
      return;
    Place place = placeOf(at);
    Conditional conditional{place.file};
    conditional.tokens = {stream.size(), stream.size()};
    conditional.firstDirective = source.directives.size();
    int depth = 0;
    for (const DirectiveLine &line : linesFrom(place)) {
      depth += opensConditional(line.keyword);
      bool ends = line.keyword == "endif";
      if (depth == 1 &&
          (ends || opensConditional(line.keyword) || continuesConditional(line.keyword))) {
        if (!conditional.branches.empty())
          conditional.branches.back().body.end = line.span.begin;
        if (ends) {
          conditional.endif = line.span;
          break;
        }
        conditional.branches.push_back(
            {line.span, {line.span.end, line.span.end}, line.keyword == "else"});
      }
      depth -= ends;
    }
    openConditionals.push_back({static_cast<uint32_t>(source.conditionals.size())});
    source.conditionals.push_back(std::move(conditional));
    reach(at, taken);
  }

  void reach(SourceLocation at, bool taken) {
    if (!taken || !isUsers(at) || openConditionals.empty())
      return;
    Conditional &conditional = source.conditionals[openConditionals.back().index];
    uint32_t offset = placeOf(at).span.begin;
    for (uint32_t i = 0; i < conditional.branches.size() && conditional.taken == noIndex; ++i)
      if (conditional.branches[i].directive.contains(offset)) {
        conditional.taken = i;
        addBranchesUpTo(i + 1);
      }
  }

  void addBranchesUpTo(size_t count) {
    OpenConditional &current = openConditionals.back();
    const Conditional &conditional = source.conditionals[current.index];
    while (current.recordedBranches < count)
      source.directives.push_back(
          {Directive::Kind::Branch,
           {conditional.file, conditional.branches[current.recordedBranches++].directive},
           stream.size(),
           current.index});
  }

  clang::Preprocessor &preprocessor;
  const clang::SourceManager &sources;
  const BuildOptions &options;
  TokenStream &stream;
  Preprocessed &source;
  const char *stackBase;
  size_t tokensOfCall = 0;
  size_t expansions = 0;
  unsigned parserTokens = 0;
  uint32_t lastInclude = noIndex;
  std::vector<OpenConditional> openConditionals;
  llvm::DenseMap<const clang::MacroInfo *, MacroIndex> macroOfInfo;
  std::unordered_map<const char *, std::vector<DirectiveLine>> linesOfText;
};

void record(clang::Preprocessor &preprocessor, const BuildOptions &options, TokenStream &stream) {
  auto recorder = std::make_unique<Recorder>(preprocessor, options, stream);
  // Arguments of macros can explode before any token reaches the parser, so watch those too.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher(
      [watcher = recorder.get()](const clang::Token &token) { watcher->watch(token); });
  preprocessor.addPPCallbacks(std::move(recorder));
}

} // namespace clfold
