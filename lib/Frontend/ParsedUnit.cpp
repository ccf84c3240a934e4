#include "clfold/Frontend/ParsedUnit.h"

#include "Dialect.h"
#include "Overloads.h"
#include "Recorder.h"
#include "clfold/Frontend/Encoding.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/thread.h"

#include <map>
#include <unordered_set>

namespace clfold {
namespace {

using BodyFilter = std::function<bool(std::string_view)>;

/// Hands Clang a header in the encoding that it reads.
class DecodedFile : public llvm::vfs::File {
public:
  DecodedFile(const llvm::vfs::Status &status, std::string text)
      : facts(llvm::vfs::Status::copyWithNewSize(status, text.size())), text(std::move(text)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return facts; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text, name);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status facts;
  std::string text;
};

class DecodingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit DecodingFileSystem(std::set<std::string> *lookups)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), lookups(lookups) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
    if (std::string name = path.str(); lookups && !name.starts_with(Dialect::headerFolder()))
      lookups->insert(std::move(name));
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    llvm::ErrorOr<llvm::vfs::Status> facts = status(path);
    if (!facts)
      return facts.getError();
    if (!facts->isRegularFile())
      return std::make_error_code(facts->isDirectory() ? std::errc::is_a_directory
                                                       : std::errc::invalid_argument);
    auto bytes = getUnderlyingFS().getBufferForFile(path);
    if (!bytes)
      return bytes.getError();
    std::optional<std::string> text = decodeSource((*bytes)->getBuffer());
    if (!text)
      return std::make_error_code(std::errc::illegal_byte_sequence);
    return std::make_unique<DecodedFile>(*facts, std::move(*text));
  }

private:
  std::set<std::string> *lookups;
};

class MessageCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (level == clang::DiagnosticsEngine::Warning) {
      llvm::StringRef flag =
          info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(info.getID());
      if (!flag.empty())
        warnings[flag.str()].insert(unusedNameIn(info, flag));
      notes = notesPerError;
    }
    bool isError = level >= clang::DiagnosticsEngine::Error;
    if (!isError && (level != clang::DiagnosticsEngine::Note || ++notes > notesPerError))
      return;
    if (isError)
      notes = 0;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    auto severity = isError ? Diagnostic::Severity::Error : Diagnostic::Severity::Note;
    messages.push_back(info.hasSourceManager() ? diagnoseAt(info.getSourceManager(), severity,
                                                            info.getLocation(), message.c_str())
                                               : Diagnostic{severity, message.c_str()});
  }

  Diagnostics messages; ///< The errors, with their notes.
  /// For each flag, the names at file scope that it calls unused; an empty one for other warnings.
  std::map<std::string, std::set<std::string>> warnings;

private:
  static std::string unusedNameIn(const clang::Diagnostic &info, llvm::StringRef flag) {
    if (flag.starts_with("unused-") || flag.starts_with("unneeded-"))
      for (unsigned at = 0; at < info.getNumArgs(); ++at)
        if (info.getArgKind(at) == clang::DiagnosticsEngine::ak_nameddecl)
          // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang has no typed accessor.
          if (const auto *decl = reinterpret_cast<const clang::NamedDecl *>(info.getRawArg(at));
              decl->getDeclContext()->isFileContext())
            return decl->getNameAsString();
    return "";
  }

  static constexpr unsigned notesPerError = 3;
  unsigned notes = 0;
};

/// Undoes `#pragma clang diagnostic error`: whether a warning stops the build is for the driver.
/// Large headers are not searched for warnings, which would take a tenth of the whole run. At worst
/// the output then turns off a kind that the original raises too.
class WarningKeeper : public clang::PPCallbacks {
public:
  explicit WarningKeeper(clang::DiagnosticsEngine &engine) : engine(engine) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    constexpr size_t largeHeaderBytes = 32'768;
    const clang::SourceManager &sources = engine.getSourceManager();
    engine.setIgnoreAllWarnings(file.isValid() && file != sources.getMainFileID() &&
                                sources.getBufferData(file).size() > largeHeaderBytes);
  }

  void PragmaDiagnostic(clang::SourceLocation, llvm::StringRef, clang::diag::Severity severity,
                        llvm::StringRef flag) override {
    if (severity >= clang::diag::Severity::Error)
      engine.setDiagnosticGroupWarningAsError(flag.substr(2), false);
  }

private:
  clang::DiagnosticsEngine &engine;
};

/// Clang pastes the name into an #include line, which has no way to escape anything.
void checkForcedIncludes(const BuildOptions &options) {
  static const llvm::Regex unwritable("[\"\r\n]|\\\\$|[?][?][-=/'()!<>]");
  for (const std::string &name : options.forcedIncludes)
    if (unwritable.match(name))
      throw Refusal(Diagnostic{Diagnostic::Severity::Error,
                               "-include '" + name +
                                   "': the name of a header cannot hold a double quote, a line "
                                   "break or a trigraph, or end in a backslash; rename the file"});
}

/// What one run of the parser leaves behind, beside the syntax tree.
struct Findings {
  std::unique_ptr<TokenStream> tokens;
  std::vector<const clang::FunctionDecl *> functions;
  llvm::DenseMap<const clang::Decl *, TokenRange> windows; ///< Each holds its declaration.
};

class Consumer : public clang::ASTConsumer {
public:
  Consumer(Findings &findings, const BodyFilter &checksBody)
      : findings(findings), checksBody(checksBody) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    TokenRange window{start, findings.tokens->size()};
    start = window.end ? window.end - 1 : 0; // The parser has read one token ahead.
    for (const clang::Decl *decl : group) {
      const auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);
      if (!function ||
          (!function->doesThisDeclarationHaveABody() && !function->hasSkippedBody() &&
           decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation())))
        continue;
      findings.functions.push_back(function);
      findings.windows[function] = window;
    }
    return true;
  }

  bool shouldSkipFunctionBody(clang::Decl *decl) override {
    return !checksBody(llvm::cast<clang::NamedDecl>(decl)->getName());
  }

private:
  Findings &findings;
  const BodyFilter &checksBody;
  TokenIndex start = 0;
};

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(Findings &findings, const BuildOptions &options, const Dialect &dialect,
              const BodyFilter &checksBody)
      : findings(findings), options(options), dialect(dialect), checksBody(checksBody) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    findings.tokens = std::make_unique<TokenStream>(compiler.getSourceManager());
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.setPredefines(dialect.declarations() + preprocessor.getPredefines());
    preprocessor.addPPCallbacks(std::make_unique<WarningKeeper>(compiler.getDiagnostics()));
    record(preprocessor, options, *findings.tokens);
    return std::make_unique<Consumer>(findings, checksBody);
  }

private:
  Findings &findings;
  const BuildOptions &options;
  const Dialect &dialect;
  const BodyFilter &checksBody;
};

} // namespace

struct ParsedUnit::State {
  State(SourceInput input, BuildOptions options, Dialect dialect, BodyFilter checksBody = nullptr)
      : input(std::move(input)), options(std::move(options)), dialect(std::move(dialect)),
        checksBody(std::move(checksBody)) {}

  ~State() {
    if (started)
      action.EndSourceFile();
  }

  static std::unique_ptr<State> run(std::unique_ptr<State> state) {
    try {
      state->parse();
    } catch (const Refusal &) {
      // Clang was left in mid-parse, in no state to be destroyed.
      llvm::BuryPointer(std::move(state));
      throw;
    }
    return state;
  }

  void parse() {
    std::vector<std::string> words = dialect.arguments(options);
    std::vector<const char *> arguments;
    arguments.reserve(words.size());
    for (const std::string &word : words)
      arguments.push_back(word.c_str());
#if LLVM_VERSION_MAJOR >= 22
    clang::DiagnosticOptions defaults;
#else
    auto *defaults = new clang::DiagnosticOptions;
#endif
    clang::DiagnosticsEngine optionErrors(new clang::DiagnosticIDs, defaults, &errors, false);
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                   optionErrors))
      return;
    auto files = llvm::makeIntrusiveRefCnt<DecodingFileSystem>(input.filesLookedFor);
#if LLVM_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&errors, false);
    compiler.createFileManager();
#else
    compiler.createDiagnostics(&errors, false);
    compiler.createFileManager(files);
#endif
    compiler.getFrontendOpts().SkipFunctionBodies = static_cast<bool>(checksBody);
    compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
    compiler.getPreprocessorOpts().addRemappedFile(
        input.name, llvm::MemoryBuffer::getMemBuffer(input.text, input.name).release());
    clang::FrontendInputFile file(input.name, clang::InputKind(clang::Language::OpenCL));
    started = compiler.createTarget() && action.BeginSourceFile(compiler, file);
    if (started)
      llvm::consumeError(action.Execute());
  }

  unsigned errorCount() const { return started ? errors.getNumErrors() : UINT_MAX; }

  [[noreturn]] void refuse() const {
    if (errors.messages.empty())
      throw InternalError("Clang did not start");
    throw Refusal(errors.messages);
  }

  SourceInput input;
  BuildOptions options;
  Dialect dialect;
  BodyFilter checksBody;
  MessageCollector errors;
  DoubtfulCalls doubts;
  std::optional<decltype(errors.warnings)> originalWarnings; ///< Of a replacement.
  Findings findings;
  clang::CompilerInstance compiler;
  ParseAction action{findings, options, dialect, checksBody};
  bool started = false;
};

ParsedUnit::ParsedUnit(std::unique_ptr<State> state) : state(std::move(state)) {}
ParsedUnit::~ParsedUnit() = default;

std::unique_ptr<ParsedUnit> ParsedUnit::parse(const SourceInput &input,
                                              const BuildOptions &options) {
  checkForcedIncludes(options);
  auto attempt = [&](const Dialect &dialect) {
    std::unique_ptr<State> state = State::run(std::make_unique<State>(input, options, dialect));
    if (!state->errorCount())
      state->doubts = findDoubtfulCalls(state->findings.functions);
    return state;
  };
  std::unique_ptr<State> best = attempt(Dialect::baseline(options));
  if (best->errorCount() && best->started)
    for (const Dialect &dialect : best->dialect.fallbacks(*best->findings.tokens, options)) {
      std::unique_ptr<State> other = attempt(dialect);
      if (other->errorCount() < best->errorCount())
        best = std::move(other);
      if (!best->errorCount())
        break;
    }
  if (best->errorCount())
    best->refuse();

  // A program can parse without an extension that it means to use, and then mean something else.
  if (Dialect enabled = best->dialect.withEnabledExtensions(*best->findings.tokens, options);
      enabled != best->dialect)
    if (std::unique_ptr<State> other = attempt(enabled); !other->errorCount())
      best = std::move(other);
  for (const Dialect &dialect : best->dialect.withMoreAtomics(options)) {
    size_t mismatches = best->doubts.mismatchedAtomics.size();
    if (!mismatches)
      break;
    if (std::unique_ptr<State> other = attempt(dialect);
        !other->errorCount() && other->doubts.mismatchedAtomics.size() < mismatches)
      best = std::move(other);
  }
  return std::unique_ptr<ParsedUnit>(new ParsedUnit(std::move(best)));
}

std::unique_ptr<ParsedUnit> ParsedUnit::parseReplacement(std::string text,
                                                         const BodyFilter &checksBody) const {
  BuildOptions options = state->options;
  options.forcedIncludes.clear();
  std::unique_ptr<State> other = State::run(std::make_unique<State>(
      SourceInput{state->input.name, std::move(text)}, options, state->dialect, checksBody));
  if (other->errorCount())
    other->refuse();
  other->originalWarnings = state->originalWarnings.value_or(state->errors.warnings);
  return std::unique_ptr<ParsedUnit>(new ParsedUnit(std::move(other)));
}

clang::ASTContext &ParsedUnit::ast() const { return state->compiler.getASTContext(); }
TokenStream &ParsedUnit::tokens() const { return *state->findings.tokens; }
const BuildOptions &ParsedUnit::options() const { return state->options; }

const std::vector<const clang::FunctionDecl *> &ParsedUnit::functions() const {
  return state->findings.functions;
}

TokenRange ParsedUnit::extentOf(const clang::FunctionDecl &definition) const {
  TokenRange window = state->findings.windows.lookup(&definition);
  window.begin += tokens()[window.begin].text == "}" || tokens()[window.begin].text == ";";
  window.end -= tokens()[window.end - 1].text != "}";
  return window;
}

TokenRange ParsedUnit::tokensOf(const clang::FunctionDecl &function) const {
  TokenStream &stream = tokens();
  stream.prepare(state->findings.windows.lookup(&function));
  TokenRange range{stream.indexOf(function.getBeginLoc()),
                   stream.indexOf(function.getEndLoc()) + 1};
  // Clang's range leaves out attributes on either side.
  while (range.begin > 0 && stream[range.begin - 1].text != ";" &&
         stream[range.begin - 1].text != "}")
    --range.begin;
  if (stream[range.end - 1].text != "}")
    while (range.end < stream.size() && stream[range.end].text != ";")
      ++range.end;
  return range;
}

bool ParsedUnit::usesName(std::string_view name) const {
  const clang::IdentifierTable &names = state->compiler.getPreprocessor().getIdentifierTable();
  return names.find(name) != names.end();
}

std::set<const clang::CallExpr *> ParsedUnit::doubtfulCalls() const {
  const DoubtfulCalls &doubts = state->doubts;
  std::set calls(doubts.mismatchedAtomics.begin(), doubts.mismatchedAtomics.end());
  if (state->options.version < 310 && !state->options.findMacro("cl_khr_subgroup_extended_types"))
    calls.insert(doubts.narrowReductions.begin(), doubts.narrowReductions.end());
  return calls;
}

std::set<std::string> ParsedUnit::newWarnings() const {
  std::set<std::string> flags;
  if (!state->originalWarnings)
    return flags;
  // Clang has not seen what a skipped body uses.
  std::unordered_set<std::string_view> unseen;
  for (const clang::FunctionDecl *function : state->findings.functions)
    if (function->hasSkippedBody()) {
      TokenRange extent = extentOf(*function);
      bool isInBody = false;
      for (TokenIndex at = extent.begin; at < extent.end; ++at) {
        isInBody |= tokens()[at].text == "{";
        if (isInBody)
          unseen.insert(tokens()[at].text);
      }
    }
  for (const auto &[flag, names] : state->errors.warnings)
    if (!state->originalWarnings->contains(flag) &&
        !llvm::all_of(names, [&](const std::string &name) { return unseen.contains(name); }))
      flags.insert(flag);
  return flags;
}

Diagnostic ParsedUnit::diagnose(Diagnostic::Severity severity, clang::SourceLocation location,
                                std::string message) const {
  return diagnoseAt(state->compiler.getSourceManager(), severity, location, std::move(message));
}

void ParsedUnit::refuse(clang::SourceLocation location, std::string message) const {
  throw Refusal(diagnose(Diagnostic::Severity::Error, location, std::move(message)));
}

void runOnLargeStack(const std::function<void()> &work) {
  constexpr std::optional<unsigned> stackBytes = 256U << 20;
  std::exception_ptr failure;
  llvm::thread(stackBytes, [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace clfold
