#include "clfold/Settings/SettingsFile.h"

#include "PastedText.h"
#include "clfold/Device/WorkerCommand.h"
#include "clfold/Frontend/BuildOptions.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Support/Error.h"
#include "clfold/Usage/SettingsPath.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <filesystem>
#include <fnmatch.h>

namespace clfold {
namespace {

namespace fs = std::filesystem;
namespace yaml = llvm::yaml;
using llvm::StringRef;
using Words = std::vector<std::string>;

/// The keys of a winner beside those that say whose it is, and the shape.
constexpr StringRef winnerKeys[] = {"absent-faults",       "local-size",     "lockstep",
                                    "replaces-local-size", "sub-group-size", "target"};

/// The keys that are not the name of an option.
constexpr StringRef ownKeys[] = {"build-options", "files",   "kernel-shapes",
                                 "kernel-sizes",  "kernels", "local-arguments",
                                 "version",       "winners"};

/// Links among the folders are followed, so that every way to name a file finds the same settings.
fs::path absolutePath(const fs::path &path) {
  fs::path whole = fs::absolute(path);
  std::error_code error;
  fs::path folder = fs::weakly_canonical(whole.parent_path(), error);
  return error ? whole.lexically_normal() : folder / whole.filename();
}

/// An option as its name without `no-`, and the kernel that it is for, if any.
std::pair<StringRef, StringRef> scopeOf(std::span<const std::string> words) {
  auto [name, value] = StringRef(words[0]).split('=');
  if (!name.consume_front("--no-"))
    name.consume_front("--");
  if (llvm::is_contained({"jam", "optimize", "popcount"}, name))
    return {name, value};
  if (!llvm::is_contained({"layout", "local-size", "physical-size", "popcount-form", "unroll"},
                          name))
    return {};
  if (words.size() > 1)
    value = words[1];
  return {name, value.contains('=') ? value.split('=').first : ""};
}

/// Lays the options of a matching entry of `files` over the earlier ones. For most, the last wins
/// anyway.
void overlay(std::vector<StoredOption> &options, const std::vector<StoredOption> &later) {
  for (const StoredOption &option : later)
    std::erase_if(options, [&words = option.words](const StoredOption &earlier) {
      return (earlier.words[0] == words[0] && words[0] == "--kernel") ||
             replacesOption(words, earlier.words);
    });
  llvm::append_range(options, later);
}

class SettingsReader {
public:
  SettingsReader(const std::string &path, const std::string &source, const OptionTable &table)
      : path(path), folder(absolutePath(path).parent_path()), source(nameInSettings(path, source)),
        keyed(optionsOf(table, ~CommandSet())) {
    std::erase_if(keyed, [](const Option *option) { return option->key == Option::Key::None; });
  }

  StoredSettings read(std::string_view bytes) {
    std::optional<std::string> text = decodeSource(bytes);
    if (!text)
      throw LocatedUsageError({Diagnostic::Severity::Error, "this is not text", path});
    text = withPlainSpaces(*text);
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &error, void *self) {
          auto &reader = *static_cast<SettingsReader *>(self);
          if (!reader.syntaxError)
            reader.syntaxError = reader.diagnose(error);
        },
        this);
    yaml::Stream stream(*text, sources);
    std::vector<StoredOption> &settings = found.options;
    yaml::document_iterator document = stream.begin();
    if (!llvm::isa_and_present<yaml::NullNode>(document->getRoot()))
      readSection(document->getRoot(), settings, true);
    if (!stream.failed() && ++document != stream.end())
      fail(document->getRoot(), "only one YAML document is allowed; use 'files' for exceptions");
    if (syntaxError)
      throw LocatedUsageError(*syntaxError);
    if (newerKey && found.version < 2)
      throw LocatedUsageError(*newerKey);
    if (!found.version && (!settings.empty() || !exceptions.empty()))
      throw LocatedUsageError({Diagnostic::Severity::Error,
                               "the format is not stated; add the line 'version: 1'", path});
    for (const std::vector<StoredOption> &exception : exceptions)
      overlay(settings, exception);
    // A form must not turn counts back on, so the last word on those comes last.
    auto switchesCounts = [](const StoredOption &option) {
      return StringRef(option.words[0]).ends_with("-popcount");
    };
    if (auto last = std::find_if(settings.rbegin(), settings.rend(), switchesCounts);
        last != settings.rend())
      std::rotate(std::prev(last.base()), last.base(), settings.end());
    return std::move(found);
  }

private:
  Diagnostic diagnose(const llvm::SMDiagnostic &error) const {
    return {Diagnostic::Severity::Error,
            error.getMessage().str(),
            path,
            static_cast<unsigned>(std::max(error.getLineNo(), 0)),
            static_cast<unsigned>(error.getColumnNo() + 1),
            error.getLineContents().str()};
  }

  Diagnostic diagnose(const yaml::Node &node, const std::string &message) const {
    // LLVM starts the range of an alias at the token after it.
    const auto *alias = llvm::dyn_cast<yaml::AliasNode>(&node);
    const llvm::SMLoc start = alias ? llvm::SMLoc::getFromPointer(alias->getName().data() - 1)
                                    : node.getSourceRange().Start;
    return diagnose(sources.GetMessage(start, llvm::SourceMgr::DK_Error, message));
  }

  /// The parser gives null for a node only after a syntax error.
  [[noreturn]] void fail(const yaml::Node *node, const std::string &message) const {
    throw LocatedUsageError(syntaxError ? *syntaxError : diagnose(*node, message));
  }

  std::string scalar(yaml::Node *node) const {
    llvm::SmallString<64> storage;
    if (auto *plain = llvm::dyn_cast_if_present<yaml::ScalarNode>(node))
      return plain->getValue(storage).str();
    if (auto *block = llvm::dyn_cast_if_present<yaml::BlockScalarNode>(node))
      return block->getValue().trim().str();
    fail(node, llvm::isa_and_present<yaml::AliasNode>(node)
                   ? "put quotes around text that starts with '*'"
                   : "a single value is expected here");
  }

  Words list(yaml::Node *node) const {
    auto *sequence = llvm::dyn_cast_if_present<yaml::SequenceNode>(node);
    if (!sequence)
      return {scalar(node)};
    Words words;
    for (yaml::Node &element : *sequence)
      words.push_back(scalar(&element));
    return words;
  }

  /// Both `16, 16` and `[16, 16]` give "16,16".
  std::string joined(yaml::Node *node) const {
    llvm::SmallVector<StringRef> parts;
    std::string text = llvm::join(list(node), ",");
    StringRef(text).split(parts, ',');
    return llvm::join(llvm::map_range(parts, [](StringRef part) { return part.trim(); }), ",");
  }

  /// `[16, 16]` is one size, and `[[16, 16], [64], any]` are three.
  Words sizes(yaml::Node *node) const {
    auto *sequence = llvm::dyn_cast_if_present<yaml::SequenceNode>(node);
    if (!sequence)
      return {joined(node)};
    Words parts;
    bool areSeveral = false;
    for (yaml::Node &element : *sequence) {
      parts.push_back(joined(&element));
      areSeveral |= llvm::isa<yaml::SequenceNode>(element) || parts.back().starts_with("any");
    }
    return areSeveral ? parts : Words{llvm::join(parts, ",")};
  }

  void forEachEntry(yaml::Node *node,
                    llvm::function_ref<void(const std::string &, yaml::KeyValueNode &)> visit) {
    auto *mapping = llvm::dyn_cast_if_present<yaml::MappingNode>(node);
    if (!mapping)
      fail(node, "lines of the form 'key: value' are expected here");
    std::set<std::string> seen;
    for (yaml::KeyValueNode &entry : *mapping) {
      std::string key = scalar(entry.getKey());
      if (!seen.insert(key).second)
        fail(entry.getKey(), "'" + key + "' is given twice");
      if (llvm::isa_and_present<yaml::NullNode>(entry.getValue()) && key != "winners")
        fail(entry.getKey(), "'" + key + "' has no value");
      visit(key, entry);
    }
  }

  void readSection(yaml::Node *section, std::vector<StoredOption> &settings, bool isTop) {
    forEachEntry(section, [&](const std::string &key, yaml::KeyValueNode &entry) {
      if (isTop)
        found.keyLines.push_back(diagnose(*entry.getKey(), "").line);
      if (key == "winners" || key == "kernel-shapes")
        needVersion2(*entry.getKey(), "'" + key + "'");
      if (!isTop && (key == "version" || key == "files" || key == "winners"))
        fail(entry.getKey(), "'" + key + "' belongs at the top level");
      if (key == "version")
        readVersion(entry.getValue());
      else if (key == "files")
        readExceptions(entry.getValue());
      else if (key == "winners")
        readWinners(entry.getValue());
      else
        for (Words &words : optionsFor(key, entry))
          settings.push_back({std::move(words), diagnose(*entry.getKey(), "")});
    });
  }

  void readVersion(yaml::Node *value) {
    std::string version = scalar(value);
    if (version != "1" && version != "2")
      fail(value, "this clfold reads versions 1 and 2 of the format, not '" + version +
                      "'; a later format needs a later clfold");
    found.version = version == "1" ? 1 : 2;
    found.versionLine = diagnose(*value, "").line;
  }

  void needVersion2(const yaml::Node &node, const std::string &what) {
    if (!newerKey)
      newerKey = diagnose(node, what + " needs the line 'version: 2'");
  }

  /// Null unless the key is a choice of shape, which each kernel may make for itself.
  const Option *findShapeKey(const std::string &key) const {
    const Option *option = findOption(keyed, "--" + key);
    return option && option->mayNameKernel() && key != "local-size" ? option : nullptr;
  }

  void readWinners(yaml::Node *entries) {
    found.winnersLine = found.keyLines.back();
    if (llvm::isa_and_present<yaml::NullNode>(entries))
      return;
    auto *sequence = llvm::dyn_cast_if_present<yaml::SequenceNode>(entries);
    if (!sequence)
      fail(entries, "a list of winners is expected here");
    for (yaml::Node &entry : *sequence)
      found.winners.push_back(readWinner(entry));
  }

  SavedWinner readWinner(yaml::Node &node) {
    SavedWinner winner;
    const std::map<StringRef, std::string *> texts{{"file", &winner.file},
                                                   {"kernel", &winner.kernel},
                                                   {"device", &winner.device.name},
                                                   {"platform", &winner.device.platform},
                                                   {"profile", &winner.device.profile}};
    std::vector<Words> macros;
    forEachEntry(&node, [&](const std::string &key, yaml::KeyValueNode &entry) {
      yaml::Node *value = entry.getValue();
      if (!winner.place.line)
        winner.place = diagnose(*entry.getKey(), "");
      if (texts.contains(key))
        *texts.at(key) = scalar(value);
      else if (key == "build-options")
        macros = buildOptions(value);
      else if (!findShapeKey(key) && !llvm::is_contained(winnerKeys, key))
        fail(entry.getKey(), "'" + key + "' is no key of a winner");
      else if (const Option *option = findOption(keyed, "--" + key))
        winner.options.push_back(wordsFor(*option, key, value));
      else
        winner.options.push_back({"--" + key, joined(value)});
    });
    if (winner.file.empty() || winner.kernel.empty() ||
        winner.device.name.empty() == winner.device.profile.empty())
      fail(&node, "a winner needs 'file', 'kernel', and either 'device' or 'profile'");
    if (!llvm::all_of(macros, [](const Words &words) { return words[0].starts_with("-D"); }))
      fail(&node, "a winner's 'build-options' are -D options");
    winner.file = fs::path(winner.file).lexically_normal();
    llvm::append_range(winner.options, macros);
    return winner;
  }

  std::vector<Words> kernelShapes(yaml::Node *kernels) {
    std::vector<Words> options;
    forEachEntry(kernels, [&](const std::string &name, yaml::KeyValueNode &shape) {
      forEachEntry(shape.getValue(), [&](const std::string &key, yaml::KeyValueNode &choice) {
        const Option *option = findShapeKey(key);
        if (!option)
          fail(choice.getKey(),
               "'" + key + "' is no choice of shape, as 'physical-size' and 'jam' are");
        Words words = wordsFor(*option, key, choice.getValue());
        words.back() = words.size() > 1 ? llvm::join_items("=", name, words[1])
                                        : llvm::join_items("=", words[0], name);
        options.push_back(std::move(words));
      });
    });
    // A form must not turn counts back on.
    std::ranges::partition(options, [](const Words &words) { return words.size() > 1; });
    return options;
  }

  void readExceptions(yaml::Node *patterns) {
    forEachEntry(patterns, [&](const std::string &pattern, yaml::KeyValueNode &entry) {
      std::vector<StoredOption> settings;
      readSection(entry.getValue(), settings, false);
      fs::path name = pattern.find('/') == std::string::npos ? source.filename() : source;
      if (fnmatch(fs::path(pattern).lexically_normal().c_str(), name.c_str(), 0) == 0)
        exceptions.push_back(std::move(settings));
    });
  }

  /// Any other name is that of a built-in profile, or of a header in the -I folders.
  std::string besideIfThere(const std::string &name) const {
    std::error_code ignored;
    return fs::exists(folder / name, ignored) || StringRef(name).starts_with('.')
               ? (folder / name).string()
               : name;
  }

  Words wordsFor(const Option &option, const std::string &key, yaml::Node *value) const {
    if (option.takesValue())
      return {"--" + key,
              option.key == Option::Key::Path ? besideIfThere(scalar(value)) : joined(value)};
    std::optional<bool> isOn = yaml::parseBool(scalar(value));
    if (!isOn)
      fail(value, "'" + key + "' is true or false");
    return {(*isOn ? "--" : "--no-") + key};
  }

  std::vector<Words> bareSizes(yaml::Node *value) const {
    Words all = sizes(value);
    if (llvm::count_if(all, [](const std::string &size) { return parseSize(size).has_value(); }) >
        1)
      fail(value, "only a named kernel has several sizes; use 'kernel-sizes'");
    std::vector<Words> options;
    for (const std::string &size : all)
      options.push_back({"--local-size", size});
    return options;
  }

  std::vector<Words> optionsFor(const std::string &key, yaml::KeyValueNode &entry) {
    yaml::Node *value = entry.getValue();
    if (key == "local-size")
      return bareSizes(value);
    if (const Option *option = findOption(keyed, "--" + key)) {
      Words words = wordsFor(*option, key, value);
      if (!scopeOf(words).second.empty())
        fail(value, "the choices for one kernel stand under 'kernel-shapes'");
      return {words};
    }
    if (key == "kernel-shapes")
      return kernelShapes(value);
    if (key == "build-options")
      return buildOptions(value);
    std::vector<Words> options;
    if (key == "kernels")
      for (const std::string &name : list(value))
        options.push_back({"--kernel", name});
    else if (key == "kernel-sizes")
      forEachEntry(value, [&](const std::string &name, yaml::KeyValueNode &size) {
        for (const std::string &written : sizes(size.getValue()))
          options.push_back({"--local-size", llvm::join_items("=", name, written)});
      });
    else if (key == "local-arguments")
      forEachEntry(value, [&](const std::string &name, yaml::KeyValueNode &count) {
        options.push_back({"--arg", name + "=local:" + scalar(count.getValue())});
      });
    else
      rejectKey(key, entry.getKey());
    return options;
  }

  [[noreturn]] void rejectKey(const std::string &key, const yaml::Node *place) const {
    std::set<StringRef> known(std::begin(ownKeys), std::end(ownKeys));
    for (const Option *option : keyed)
      known.insert(option->name().substr(2));
    fail(place, "unknown key '" + key + "'; the keys are " + llvm::join(known, ", "));
  }

  std::vector<Words> buildOptions(yaml::Node *value) const {
    Words words = list(value);
    try {
      if (!llvm::isa<yaml::SequenceNode>(value))
        words = StringRef(words.front()).trim().empty() ? Words() : splitCommand(words.front());
    } catch (const LaunchError &) {
      fail(value, "a quote is left open");
    }
    std::vector<Words> options;
    for (std::span<const std::string> rest = words; !rest.empty();) {
      BuildOptions one;
      size_t count = 0;
      try {
        count = one.take(rest);
      } catch (const std::invalid_argument &mistake) {
        fail(value, mistake.what());
      }
      if (!count)
        fail(value, "'" + rest.front() + "' is no build option");
      if (!one.includeFolders.empty())
        options.push_back({"-I", (folder / one.includeFolders.front()).string()});
      else if (!one.forcedIncludes.empty())
        options.push_back({"-include", besideIfThere(one.forcedIncludes.front())});
      else
        options.emplace_back(rest.begin(), rest.begin() + count);
      rest = rest.subspan(count);
    }
    return options;
  }

  std::string path;
  fs::path folder;
  fs::path source; ///< Relative to `folder`.
  std::vector<const Option *> keyed;
  llvm::SourceMgr sources;
  std::optional<Diagnostic> syntaxError;
  StoredSettings found;
  std::optional<Diagnostic> newerKey;                ///< The first that version 1 lacks.
  std::vector<std::vector<StoredOption>> exceptions; ///< From the entries of `files` that match.
};

} // namespace

bool replacesOption(std::span<const std::string> later, std::span<const std::string> earlier) {
  auto [name, kernel] = scopeOf(later);
  auto [earlierName, earlierKernel] = scopeOf(earlier);
  if (name == "local-size")
    return name == earlierName && (kernel.empty() || kernel == earlierKernel);
  bool isSameChoice =
      name == earlierName || (later[0] == "--no-popcount" && earlierName == "popcount-form");
  return isSameChoice && kernel.empty() && !earlierKernel.empty();
}

std::string nameInSettings(const std::string &path, const std::string &source) {
  return absolutePath(source).lexically_relative(absolutePath(path).parent_path());
}

std::string findSettingsFile(const std::string &source) {
  return findSettingsAbove(absolutePath(source));
}

StoredSettings parseSettings(std::string_view bytes, const std::string &path,
                             const std::string &source, const OptionTable &table) {
  return SettingsReader(path, source, table).read(bytes);
}

} // namespace clfold
