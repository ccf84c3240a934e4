#include "Inspect.h"

#include "Hollow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clfold {

using llvm::StringRef;

std::string oneLine(const Diagnostic &diagnostic) {
  return (diagnostic.line ? diagnostic.file + ":" + std::to_string(diagnostic.line) + ": " : "") +
         diagnostic.message;
}

std::string firstError(const Diagnostics &diagnostics) {
  return oneLine(
      *std::ranges::find(diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity));
}

char letterFor(const Parameter &parameter) {
  switch (parameter.kind) {
  case Parameter::Kind::Value: return 'v';
  case Parameter::Kind::Pointer: return parameter.space == Parameter::Space::Local ? 'l' : 'p';
  case Parameter::Kind::Image: return 'i';
  case Parameter::Kind::Sampler: return 's';
  default: return '?';
  }
}

std::string lettersFor(const Signature &signature) {
  std::string letters;
  for (const Parameter &parameter : signature.parameters)
    letters += letterFor(parameter);
  return letters;
}

std::string stateOf(ProgramFacts &facts, const Kernel &kernel) {
  std::string variable = findProgramState(facts.reachableFrom(*kernel.definition));
  return variable.empty() ? ""
                          : "it uses the program-scope variable '" + variable +
                                "', which a folded copy would not share with the other kernels";
}

uint64_t declaredLocalBytes(const ParsedUnit &unit, ProgramFacts &facts, const Kernel &kernel) {
  return localBytesOf(unit, facts.reachableFrom(*kernel.definition));
}

bool concernsSubGroups(const ParsedUnit &unit, ProgramFacts &facts) {
  auto mentions = [](StringRef text) {
    return text.contains("sub_group") || text.contains("subgroup");
  };
  return llvm::any_of(unit.tokens().source.files,
                      [&](const SourceFile &file) {
                        return file.role != SourceFile::Role::System && mentions(file.text);
                      }) ||
         llvm::any_of(findDefinitions(unit), [&](const clang::FunctionDecl *function) {
           return callsSubGroups(facts, *function);
         });
}

void forgetEarlierFolds(std::string &text) {
  for (size_t at = 0; (at = text.find("// Folded by clfold", at)) != std::string::npos; ++at)
    text.replace(at, 9, "// Edited");
}

} // namespace clfold
