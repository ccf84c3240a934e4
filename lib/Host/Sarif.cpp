#include "JsonText.h"
#include "clfold/Host/Host.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clfold {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string uriOf(const std::string &path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

Object locationOf(const Diagnostic &diagnostic) {
  Object place{{"artifactLocation", Object{{"uri", uriOf(diagnostic.file)}}}};
  // Clang counts bytes, and SARIF characters.
  int64_t extraBytes =
      llvm::count_if(llvm::StringRef(diagnostic.sourceLine).take_front(diagnostic.column - 1),
                     [](char c) { return (c & 0xC0) == 0x80; });
  if (diagnostic.line)
    place["region"] =
        Object{{"startLine", diagnostic.line}, {"startColumn", diagnostic.column - extraBytes}};
  return Object{{"physicalLocation", std::move(place)}};
}

} // namespace

std::string writeSarif(const Diagnostics &diagnostics) {
  using Severity = Diagnostic::Severity;
  Array results;
  for (const Diagnostic &diagnostic : diagnostics) {
    const char *level = diagnostic.severity == Severity::Error     ? "error"
                        : diagnostic.severity == Severity::Warning ? "warning"
                                                                   : "note";
    Object result{{"level", level}, {"message", Object{{"text", asUtf8(diagnostic.message)}}}};
    if (!diagnostic.file.empty())
      result["locations"] = Array{locationOf(diagnostic)};
    results.push_back(std::move(result));
  }
  Object run{{"tool", Object{{"driver", Object{{"name", "clfold"}, {"version", CLFOLD_VERSION}}}}},
             {"columnKind", "unicodeCodePoints"},
             {"results", std::move(results)}};
  return llvm::formatv(
      "{0:2}\n", llvm::json::Value(Object{{"version", "2.1.0"}, {"runs", Array{std::move(run)}}}));
}

} // namespace clfold
