#include "clfold/Host/Host.h"

#include "clfold/Support/Json.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

std::string uriOf(const std::string &path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

/// Single braces mark a placeholder.
Json messageOf(const std::string &text) {
  std::string escaped;
  for (char c : text)
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  return Json{{"text", std::move(escaped)}};
}

/// Names such as <stdin> and <command line> stand for no file, and so have no URI. A location
/// refers to them by their place among the run's artifacts.
class Artifacts {
public:
  Json locationOf(const std::string &name) {
    if (!name.starts_with('<') || !name.ends_with('>'))
      return Json{{"uri", uriOf(name)}};
    auto [known, isNew] = indices.try_emplace(name, listed.size());
    Json location{{"index", known->second}, {"description", messageOf(name)}};
    if (isNew)
      listed.push_back(
          Json{{"location", location},
               {"roles", name == "<stdin>" ? Json::array({"standardStream"}) : Json::array()}});
    return location;
  }

  Json listed = Json::array();

private:
  std::map<std::string, int64_t> indices;
};

Json locationOf(const Diagnostic &diagnostic, Artifacts &artifacts) {
  Json place{{"artifactLocation", artifacts.locationOf(diagnostic.file)}};
  // Clang counts bytes, and SARIF characters.
  int64_t extraBytes =
      llvm::count_if(llvm::StringRef(diagnostic.sourceLine).take_front(diagnostic.column - 1),
                     [](char c) { return (c & 0xC0) == 0x80; });
  if (diagnostic.line)
    place["region"] =
        Json{{"startLine", diagnostic.line}, {"startColumn", diagnostic.column - extraBytes}};
  return Json{{"physicalLocation", std::move(place)}};
}

} // namespace

std::string writeSarif(const Diagnostics &diagnostics) {
  using Severity = Diagnostic::Severity;
  Json results = Json::array();
  Artifacts artifacts;
  for (const Diagnostic &diagnostic : diagnostics) {
    const char *level = diagnostic.severity == Severity::Error     ? "error"
                        : diagnostic.severity == Severity::Warning ? "warning"
                                                                   : "note";
    Json result{{"level", level}, {"message", messageOf(diagnostic.message)}};
    if (!diagnostic.file.empty())
      result["locations"] = Json::array({locationOf(diagnostic, artifacts)});
    results.push_back(std::move(result));
  }
  Json run{{"tool", Json{{"driver", Json{{"name", "clfold"}, {"version", CLFOLD_VERSION}}}}},
           {"columnKind", "unicodeCodePoints"},
           {"results", std::move(results)}};
  if (!artifacts.listed.empty())
    run["artifacts"] = std::move(artifacts.listed);
  return formatJson(Json{{"version", "2.1.0"}, {"runs", Json::array({std::move(run)})}});
}

} // namespace clfold
