#include "clfold/Usage/Help.h"

#include "Text.h"

#include <algorithm>
#include <utility>

namespace clfold {
namespace {

constexpr size_t pageWidth = 100;
constexpr size_t helpColumn = 35;

struct Entry {
  std::string usage;
  std::string help;
  std::string table; ///< Lines that keep their layout.
};

std::vector<Entry> entriesOf(const OptionGroup &group, const Command &command) {
  std::vector<Entry> entries;
  for (const Option &option : group.options) {
    if (!(option.commands & command.id))
      continue;
    std::string help(option.help);
    size_t end = std::min(help.find('\n'), help.size());
    if (help.empty() && !entries.empty())
      entries.back().usage.append(", ").append(option.usage);
    else
      entries.push_back({std::string(option.usage), help.substr(0, end),
                         help.substr(std::min(end + 1, help.size()))});
  }
  return entries;
}

/// Empty if the command reads no such file.
std::string describeKeys(const Command &command, const OptionTable &table) {
  std::string keys;
  for (const Option *option : optionsOf(table, command.id))
    if (option->key != Option::Key::None)
      keys.append(keys.empty() ? "" : ", ").append(option->name().substr(2));
  return keys.empty() ? "" : "Options that are also keys of a .clfold file: " + keys + ".";
}

/// `label`, then `text` in lines that start at `column`.
std::string wrap(std::string label, std::string_view text, size_t column) {
  std::string lines;
  std::string line = std::move(label);
  for (const std::string &word : splitAt(text, " ")) {
    if (line.size() + 1 + word.size() > pageWidth)
      lines += std::exchange(line, "") + "\n";
    line.resize(line.empty() ? column : std::max(column, line.size() + 1), ' ');
    line += word;
  }
  return lines + line + "\n";
}

std::string indent(std::string_view text, std::string first, size_t column) {
  std::string lines;
  first.resize(column, ' ');
  for (const std::string &line : splitAt(text, "\n"))
    lines += std::exchange(first, std::string(column, ' ')) + line + "\n";
  return lines;
}

/// Lines of text, of which none can be taken for a request to the formatter.
std::string roff(std::string_view text) {
  std::string lines;
  for (const std::string &line : splitAt(text, "\n")) {
    lines += line.starts_with('.') || line.starts_with('\'') ? "\\&" : "";
    for (char c : line)
      lines += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
    lines += '\n';
  }
  return lines;
}

std::string roffAsLaidOut(std::string_view text) { return ".nf\n" + roff(text) + ".fi\n"; }

std::string pageName(std::string_view command) {
  std::string name(command);
  std::ranges::replace(name, ' ', '-');
  return name;
}

} // namespace

std::string helpText(const Command &command, const OptionTable &table) {
  std::string text =
      std::string(command.description) + "\n\n" + indent(command.synopsis, "Usage:", 7);
  if (!command.details.empty())
    text.append("\n").append(command.details).append("\n");
  for (const OptionGroup &group : table) {
    std::vector<Entry> entries = entriesOf(group, command);
    if (!entries.empty())
      text.append("\n").append(group.title).append(":\n");
    for (const Entry &entry : entries) {
      std::string label = "  " + entry.usage;
      if (label.size() + 2 > helpColumn)
        text += std::exchange(label, "") + "\n";
      text += wrap(label, entry.help, helpColumn);
      text += entry.table.empty() ? "" : indent(entry.table, "", 6);
    }
  }
  if (std::string keys = describeKeys(command, table); !keys.empty())
    text += "\n" + wrap("", keys, 0);
  return text + "\n" + wrap("Exit status:", command.exitStatus, 13);
}

std::string manualPage(const Command &command, const OptionTable &table,
                       std::span<const std::string_view> related) {
  std::string title = pageName(command.name);
  std::ranges::transform(title, title.begin(), [](unsigned char c) { return std::toupper(c); });
  std::string page = ".TH " + title + " 1 \"\" \"clfold " CLFOLD_VERSION "\" \"User Commands\"\n";
  page +=
      ".ad l\n.nh\n.SH NAME\n" + roff(pageName(command.name).append(" - ").append(command.summary));
  page += ".SH SYNOPSIS\n" + roffAsLaidOut(command.synopsis);
  page += ".SH DESCRIPTION\n" + roff(command.description);
  for (const std::string &paragraph : splitAt(command.details, "\n\n"))
    if (!paragraph.empty())
      page += ".PP\n" + (paragraph.starts_with(' ') ? roffAsLaidOut(paragraph) : roff(paragraph));
  page += ".SH OPTIONS\n";
  for (const OptionGroup &group : table) {
    std::vector<Entry> entries = entriesOf(group, command);
    page += entries.empty() ? "" : ".SS " + roff(group.title);
    for (const Entry &entry : entries) {
      page += ".TP\n.B " + roff(entry.usage) + roff(entry.help);
      page += entry.table.empty() ? "" : roffAsLaidOut(entry.table);
    }
  }
  if (std::string keys = describeKeys(command, table); !keys.empty())
    page += ".PP\n" + roff(keys);
  page += ".SH EXIT STATUS\n" + roff(command.exitStatus) + ".SH SEE ALSO\n";
  for (std::string_view other : related)
    if (other != command.name)
      page += ".BR " + roff(pageName(other) + " (1),");
  return page + "and the manual in share/doc/clfold.\n";
}

} // namespace clfold
