#include "clfold/Settings/SavedWinner.h"

#include "PastedText.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Settings/SettingsFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/YAMLParser.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clfold {
namespace {

using llvm::StringRef;
using Lines = std::vector<std::string>;

/// Why a file must stay as it is.
struct UnsafeEdit : std::runtime_error {
  using runtime_error::runtime_error;
};

[[noreturn]] void rejectStyle() {
  throw UnsafeEdit("it is in a style that clfold cannot edit safely");
}

std::string quoted(StringRef text) { return '"' + llvm::yaml::escape(text) + '"'; }

Lines linesOf(const SavedWinner &winner, const std::string &indent) {
  Lines lines{indent + "- file: " + quoted(winner.file)};
  auto add = [&](StringRef key, const std::string &value) {
    lines.push_back(llvm::join_items("", indent, "  ", key, ": ", value));
  };
  add("kernel", quoted(winner.kernel));
  for (const auto &[key, value] : {std::pair("profile", winner.device.profile),
                                   {"device", winner.device.name},
                                   {"platform", winner.device.platform}})
    if (!value.empty())
      add(key, quoted(value));
  Lines macros;
  for (const std::vector<std::string> &words : winner.options)
    if (StringRef name = words.front(); name.consume_front("--no-"))
      add(name, "false");
    else if (name.consume_front("--"))
      add(name, words.size() > 1 ? words[1] : "true");
    else
      macros.push_back(quoted(name));
  if (!macros.empty())
    add("build-options", "[" + llvm::join(macros, ", ") + "]");
  return lines;
}

bool takesPlaceOf(const SavedWinner &one, const SavedWinner &other) {
  return one.file == other.file && one.kernel == other.kernel && one.device == other.device;
}

/// Empty if the line has none.
StringRef commentIn(StringRef line) {
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    char before = at ? line[at - 1] : ' ';
    if (quote == '"' && line[at] == '\\')
      ++at;
    else if (quote)
      quote = line[at] == quote ? '\0' : quote;
    else if (line[at] == '#' && llvm::isSpace(before))
      return line.substr(at).rtrim("\r\n");
    else if (StringRef("\"'").contains(line[at]) && StringRef(" \t[{,:'").contains(before))
      quote = line[at];
  }
  return "";
}

/// The text of a file, as lines with their own ends. Numbers of lines start at 1.
class SettingsEditor {
public:
  SettingsEditor(StringRef text, const StoredSettings &read)
      : read(read), ending(lineEndingOf(text)) {
    if (text.count('\r') != text.count("\r\n"))
      rejectStyle();
    while (!text.empty()) {
      size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
      lines.push_back(text.take_front(length).str());
      text = text.drop_front(length);
    }
    if (lines.empty() || !lines.back().ends_with('\n'))
      (lines.empty() ? lines.emplace_back("# Options for clfold.") : lines.back()) += ending;
  }

  std::string with(const SavedWinner &winner) && {
    if (read.version == 1)
      raiseVersion();
    Lines added;
    std::string top = read.keyLines.empty() ? "" : indentOf(read.keyLines.front());
    if (!read.version)
      added.push_back(top + "version: 2");
    if (!read.winnersLine)
      added.push_back(top + "winners:");
    std::string indent = read.winners.empty() ? top + "  " : indentOf(startOf(0));

    size_t after = read.winnersLine ? lastBefore(endOfWinners()) : endOfDocument() - 1;
    Lines edited = lines;
    for (auto [index, old] : llvm::enumerate(read.winners))
      if (takesPlaceOf(winner, old))
        after = removeEntry(index, edited);
    llvm::append_range(added, linesOf(winner, indent));
    edited[after - 1] += llvm::join(added, ending) + ending;
    return llvm::join(edited, "");
  }

private:
  std::string plain(size_t line) const { return withPlainSpaces(lines[line - 1]); }

  std::string indentOf(size_t line) const {
    std::string text = plain(line);
    return text.substr(0, text.find_first_not_of(' '));
  }

  void raiseVersion() {
    std::string &line = lines[read.versionLine - 1];
    size_t key = line.find("version");
    size_t digit = line.find('1', key == std::string::npos ? 0 : key);
    if (digit == std::string::npos)
      rejectStyle();
    line[digit] = '2';
  }

  size_t endOfDocument() const {
    size_t line = read.keyLines.empty() ? 1 : read.keyLines.back();
    while (line <= lines.size() && !lines[line - 1].starts_with("..."))
      ++line;
    if (line == 1)
      rejectStyle();
    return line;
  }

  size_t endOfWinners() const {
    auto next = std::ranges::upper_bound(read.keyLines, read.winnersLine);
    return next == read.keyLines.end() ? endOfDocument() : *next;
  }

  /// Comments in front of a line belong to that line.
  size_t lastBefore(size_t line) const {
    for (--line; line > read.winnersLine; --line)
      if (std::string text = plain(line);
          !StringRef(text).trim().empty() && !StringRef(text).trim().starts_with('#'))
        break;
    return line;
  }

  /// The line of the entry's dash.
  size_t startOf(size_t index) const {
    size_t earlier = index ? read.winners[index - 1].place.line : read.winnersLine;
    for (size_t line = read.winners[index].place.line; line > earlier; --line)
      if (StringRef(plain(line)).ltrim().starts_with('-'))
        return line;
    rejectStyle();
  }

  /// Only its comments stay. Returns its last line.
  size_t removeEntry(size_t index, Lines &edited) const {
    size_t first = startOf(index);
    size_t last = lastBefore(index + 1 < read.winners.size() ? startOf(index + 1) : endOfWinners());
    std::string indent = indentOf(first);
    for (size_t line = first; line <= last; ++line)
      edited[line - 1] = commentIn(lines[line - 1]).empty()
                             ? ""
                             : llvm::join_items("", indent, commentIn(lines[line - 1]), ending);
    return last;
  }

  const StoredSettings &read;
  std::string ending;
  Lines lines;
};

/// `text` in the encoding of `bytes`, with its byte order mark.
std::string encodedLike(StringRef bytes, const std::string &text) {
  if (bytes.starts_with("\xEF\xBB\xBF"))
    return "\xEF\xBB\xBF" + text;
  bool isLittle = bytes.starts_with("\xFF\xFE");
  if (!isLittle && !bytes.starts_with("\xFE\xFF"))
    return text;
  llvm::SmallVector<llvm::UTF16> units;
  if (!llvm::convertUTF8ToUTF16String(text, units))
    rejectStyle();
  std::string encoded = bytes.take_front(2).str();
  for (llvm::UTF16 unit : units) {
    encoded += static_cast<char>(isLittle ? unit : unit >> 8);
    encoded += static_cast<char>(isLittle ? unit >> 8 : unit);
  }
  return encoded;
}

/// Whether `after` says what `before` did, but for this winner.
bool differsOnlyBy(const SavedWinner &winner, StoredSettings before, StoredSettings after) {
  auto isSame = [](const SavedWinner &one, const SavedWinner &other) {
    return takesPlaceOf(one, other) && one.options == other.options;
  };
  std::erase_if(before.winners, std::bind_front(takesPlaceOf, winner));
  return std::erase_if(after.winners, std::bind_front(isSame, winner)) == 1 &&
         std::ranges::equal(before.winners, after.winners, isSame) &&
         std::ranges::equal(before.options, after.options, {}, &StoredOption::words,
                            &StoredOption::words);
}

/// Holds the file against other writers, and makes it if there is none.
class SettingsLock {
public:
  explicit SettingsLock(const std::string &path) {
    for (struct stat held{}, named{};; close(descriptor)) {
      descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
      if (descriptor < 0)
        throw UnsafeEdit(std::strerror(errno));
      if (TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) != 0 || fstat(descriptor, &held) != 0 ||
          stat(path.c_str(), &named) != 0 || !S_ISREG(held.st_mode)) {
        close(descriptor);
        throw UnsafeEdit("it is no regular file that can be locked");
      }
      // Else the writer that we waited for has replaced it.
      if (held.st_ino == named.st_ino)
        return;
    }
  }
  SettingsLock(const SettingsLock &) = delete;
  SettingsLock &operator=(const SettingsLock &) = delete;
  ~SettingsLock() { close(descriptor); }

private:
  int descriptor = -1;
};

void editFile(const std::string &path, const std::string &source,
              const std::vector<SavedWinner> &winners, const OptionTable &table) {
  SettingsLock lock(path);
  const std::string old = readInput(path);
  std::string bytes = old;
  for (const SavedWinner &winner : winners) {
    StoredSettings before = parseSettings(bytes, path, source, table);
    bytes = encodedLike(bytes, SettingsEditor(*decodeSource(bytes), before).with(winner));
    try {
      if (!differsOnlyBy(winner, before, parseSettings(bytes, path, source, table)))
        rejectStyle();
    } catch (const LocatedUsageError &) {
      rejectStyle();
    }
  }
  // A build folds again when the file's time changes.
  if (bytes != old)
    replaceOutput(path, bytes);
}

} // namespace

void saveWinners(const std::string &path, const std::string &source,
                 std::vector<SavedWinner> winners, const OptionTable &table) {
  std::string paste = "winners:";
  for (SavedWinner &winner : winners) {
    winner.file = nameInSettings(path, source);
    paste += "\n" + llvm::join(linesOf(winner, "  "), "\n");
  }
  try {
    editFile(path, source, winners, table);
  } catch (const std::exception &obstacle) {
    throw UnsavedWinners(llvm::join_items("", "'", path, "' is left as it is: ", obstacle.what(),
                                          "\nGive it 'version: 2', and these lines:\n\n", paste));
  }
}

} // namespace clfold
