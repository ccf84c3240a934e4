#include "clfold/Device/WorkerCommand.h"

#include "clfold/Support/Error.h"

#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include <unistd.h>

namespace clfold {
namespace {

bool isExecutable(const std::filesystem::path &path) {
  std::error_code error;
  return is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

} // namespace

std::string findOnPath(const std::string &name) {
  const char *path = std::getenv("PATH");
  std::istringstream folders(path ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (auto file = std::filesystem::path(folder.empty() ? "." : folder) / name; isExecutable(file))
      return file.string();
  return "";
}

std::string findWorker() {
  std::string name = "clfold-device";
  std::error_code error;
  auto folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  // clfold's own commands stand in lib.
  for (const auto &file : {folder / name, folder.parent_path() / "bin" / name})
    if (!error && isExecutable(file))
      return file.string();
  std::string found = findOnPath(name);
  return found.empty() ? name : found;
}

std::vector<std::string> splitCommand(std::string_view text) {
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      isInWord = false;
      continue;
    }
    if (!isInWord)
      words.emplace_back();
    isInWord = true;
    bool isEscape =
        c == '\\' && quote != '\'' && at + 1 < text.size() &&
        (!quote || std::string_view("\"\\$`").find(text[at + 1]) != std::string_view::npos);
    if (isEscape)
      words.back() += text[++at];
    else if (quote ? c == quote : c == '\'' || c == '"')
      quote = quote ? '\0' : c;
    else
      words.back() += c;
  }
  if (quote)
    throw LaunchError("the worker's command has no closing " + std::string(1, quote) + ": " +
                      std::string(text));
  if (words.empty())
    throw LaunchError("the worker's command is empty");
  return words;
}

WorkerCommand workerCommand(std::string_view text, std::string device) {
  WorkerCommand command;
  command.words = text.empty() ? std::vector{findWorker()} : splitCommand(text);
  command.device = std::move(device);
  command.needsTerminal = !text.empty();
  return command;
}

std::string shellLine(std::span<const std::string> words) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
  std::string line;
  for (const std::string &word : words) {
    line += line.empty() ? "" : " ";
    if (!word.empty() && word[0] != '=' && word.find_first_not_of(plain) == std::string::npos) {
      line += word;
      continue;
    }
    line += '\'';
    for (char letter : word)
      line += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

} // namespace clfold
