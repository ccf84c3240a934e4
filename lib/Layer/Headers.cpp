#include "Headers.h"

#include "Cache.h"

#include <filesystem>
#include <iomanip>
#include <set>
#include <sstream>

#include <sys/stat.h>

namespace clfold::layer {
namespace {

/// The file's number and its path. A folder that is renamed into place changes no file's times.
std::string identify(const std::string &path) {
  struct stat status{};
  return (stat(path.c_str(), &status) == 0 ? std::to_string(status.st_ino) : "none") + " " + path;
}

} // namespace

std::map<std::string, std::string> readHeaders(const std::string &text, const std::string &options,
                                               const std::string &folder) {
  using Path = std::filesystem::path;
  std::vector<Path> folders;
  std::vector<std::pair<std::string, Path>> pending{{text, ""}};
  std::istringstream words(options);
  for (std::string word; words >> word;)
    if (word == "-include" && words >> std::quoted(word))
      pending.emplace_back("include \"" + word + "\"", "");
    else if (word == "-I" ? static_cast<bool>(words >> std::quoted(word))
                          : word.starts_with("-I") && !word.erase(0, 2).empty())
      folders.emplace_back(word);

  std::map<std::string, std::string> headers;
  std::set<Path> followed;
  while (!pending.empty()) {
    auto [source, home] = std::move(pending.back());
    pending.pop_back();
    folders.push_back(home);
    for (size_t at = 0; (at = source.find("include", at)) != std::string::npos;) {
      at = source.find_first_not_of(" \t", at + std::string_view("include").size());
      if (at == std::string::npos || (source[at] != '"' && source[at] != '<'))
        continue;
      std::string name = source.substr(at + 1, source.find_first_of("\">\n", at + 1) - at - 1);
      for (const Path &base : folders) {
        Path named = base / name;
        std::error_code missing;
        Path path = std::filesystem::canonical(folder / named, missing);
        std::optional<std::string> header =
            missing || headers.contains(named) ? std::nullopt : readFile(path);
        if (header && followed.insert(path).second)
          pending.emplace_back(*header, named.parent_path());
        if (header)
          headers[named] = std::move(*header);
      }
    }
    folders.pop_back();
  }
  return headers;
}

std::vector<std::string> findHeaders(const std::string &text, const std::string &options,
                                     const std::string &folder) {
  std::set<std::string> headers;
  std::error_code ignored;
  for (const auto &[named, header] : readHeaders(text, options, folder))
    headers.insert(identify(canonical(std::filesystem::path(folder) / named, ignored)));
  return {headers.begin(), headers.end()};
}

std::string pathOfHeader(const std::string &header) { return header.substr(header.find(' ') + 1); }

std::string readHeader(const std::string &header) {
  return readFile(pathOfHeader(header)).value_or("");
}

std::string findReplacedHeader(const std::vector<std::string> &headers) {
  for (const std::string &header : headers)
    if (std::string path = pathOfHeader(header); identify(path) != header)
      return path;
  return "";
}

} // namespace clfold::layer
