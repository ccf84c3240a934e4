#include "PageFile.h"

#include "clfold/Frontend/Files.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;

std::string placed(const Diagnostic &diagnostic) {
  if (diagnostic.file.empty() || !diagnostic.line)
    return diagnostic.message;
  return diagnostic.file + ":" + std::to_string(diagnostic.line) + ": " + diagnostic.message;
}

/// The messages of that severity, each with the notes that follow it.
std::vector<std::string> messagesOf(const Diagnostics &diagnostics, Severity severity) {
  std::vector<std::string> messages;
  bool isWanted = false;
  for (const Diagnostic &diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::Note)
      isWanted = diagnostic.severity == severity;
    if (diagnostic.severity == severity)
      messages.push_back(placed(diagnostic));
    else if (isWanted)
      messages.back() += "\n" + placed(diagnostic);
  }
  return messages;
}

} // namespace

PageFile::PageFile(std::string path, const std::string &input)
    : path(std::move(path)), page{input == "-" ? "standard input" : input} {}

void PageFile::add(const TunedKernel &kernel, const std::string &setback) {
  page.kernels.push_back({.name = kernel.name(),
                          .device = describe(kernel.subject.device.info),
                          .tuning = kernel.tuning,
                          .original = kernel.subject.source.text,
                          .setback = setback,
                          .advice = setback.empty() ? kernel.advice : "",
                          .warnings = kernel.warnings});
}

void PageFile::addUnlaunched(const std::string &name, const SourceInput &source,
                             const std::string &setback) {
  page.kernels.push_back({.name = name, .original = source.text, .setback = setback});
}

void PageFile::write(const FoldResult &result, const std::string &command) {
  if (path.empty())
    return;
  page.warnings = messagesOf(result.diagnostics, Severity::Warning);
  for (PageKernel &kernel : page.kernels)
    if (kernel.setback.empty()) {
      kernel.winner = *result.output;
      kernel.command = command;
    }
  replaceOutput(path, formatPage(page));
}

void PageFile::write(Refusal &refusal) {
  if (path.empty())
    return;
  for (PageKernel &kernel : page.kernels)
    if (kernel.setback.empty()) {
      kernel.advice.clear();
      for (const std::string &error : messagesOf(refusal.reasons, Severity::Error))
        kernel.setback += error + "\n";
    }
  try {
    replaceOutput(path, formatPage(page));
  } catch (const Refusal &failure) {
    llvm::append_range(refusal.reasons, failure.reasons);
  }
}

} // namespace clfold
