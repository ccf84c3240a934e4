#include "clfold/LayerService/LayerService.h"

#include "clfold/Scratch/ScratchFolder.h"

#include "Probe.h"
#include "Units.h"
#include "clfold/Analysis/Kernels.h"
#include "clfold/Analysis/Signature.h"
#include "clfold/Device/WorkerCommand.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::StringRef;

std::string oneLine(const Diagnostic &diagnostic) {
  return (diagnostic.line ? diagnostic.file + ":" + std::to_string(diagnostic.line) + ": " : "") +
         diagnostic.message;
}

std::string firstError(const Diagnostics &diagnostics) {
  return oneLine(
      *std::ranges::find(diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity));
}

/// The options as the host wrote them, since drivers differ in how they read quotes. The output
/// has its -include files pasted, and may earn warnings that the original did not.
std::string optionsForDriver(const Record &request) {
  std::string given = Record::decode(request.text("unit")).value_or(Record()).text("options");
  std::string linked = request.text("link options");
  std::string options;
  bool skipsValue = false;
  for (StringRef word : llvm::split(given, ' '))
    if (!word.empty() && std::exchange(skipsValue, word == "-include"))
      continue;
    else if (word != "-Werror" && !word.starts_with("-include"))
      options += word.str() + " ";
  for (StringRef word : llvm::split(linked, ' '))
    if (word.starts_with("-cl-"))
      options += (word == "-cl-no-signed-zeroes" ? "-cl-no-signed-zeros" : word.str()) + " ";
  return StringRef(options).trim().str();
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

/// The folded kernel lives in a program of its own, which has its own copy of such variables.
std::string stateOf(ProgramFacts &facts, const Kernel &kernel) {
  std::string variable = findProgramState(facts.reachableFrom(*kernel.definition));
  return variable.empty() ? ""
                          : "it uses the program-scope variable '" + variable +
                                "', which a folded copy would not share with the other kernels";
}

void survey(const WholeProgram &program, Record &answer) {
  std::unique_ptr<ParsedUnit> unit = parseUnit(program);
  ProgramFacts facts(*unit);
  std::vector<Kernel> kernels = findKernels(*unit);
  std::vector<Signature> signatures = findSignatures(*unit);
  for (auto [kernel, signature] : llvm::zip(kernels, signatures)) {
    Record record;
    record.add("name", kernel.name)
        .add("parameters", llvm::join(llvm::map_range(signature.parameters,
                                                      [](const Parameter &p) {
                                                        return std::string(1, letterFor(p));
                                                      }),
                                      ""));
    if (std::string state = stateOf(facts, kernel); !state.empty())
      record.add("refusal", state).add("has state", "yes");
    for (const clang::FunctionDecl *function : facts.reachableFrom(*kernel.definition))
      if (!facts.of(*function).obstacles.empty())
        record.add("refusal", firstError(facts.of(*function).obstacles));
    answer.add("kernel", record.encode());
  }
  answer.add("text", withHeaders(program));
}

void foldKernel(WholeProgram program, const Record &request, Record &answer) {
  std::string name = request.text("kernel");
  program.options.kernels = {name};
  program.options.kernelSizes = {{name, parseSize(request.text("logical")).value_or(Size())}};
  program.options.limits = {std::max<uint64_t>(request.number("group items"), 1),
                            parseSize(request.text("extents"))};
  std::unique_ptr<ParsedUnit> unit = parseUnit(program);
  ProgramFacts facts(*unit);
  for (const Kernel &kernel : findKernels(*unit))
    if (std::string state = kernel.name == name ? stateOf(facts, kernel) : ""; !state.empty())
      throw Refusal(Diagnostic{Diagnostic::Severity::Error, state});
  // A kernel that clfold folded before is launched at its physical size, which is now the logical
  // one.
  for (size_t at = 0;
       (at = program.source.text.find("// Folded by clfold", at)) != std::string::npos; ++at)
    program.source.text.replace(at, 9, "// Edited");

  FoldResult result = fold(program.source, program.options);
  if (!result.output)
    throw Refusal(result.diagnostics);
  checkInvariant(result.kernels.size() == 1, "the kernel was not folded");
  answer.add("text", *result.output)
      .add("physical", result.kernels.front().mapping.physical.str(","));
  for (const Diagnostic &warning : result.diagnostics)
    answer.add("warning", oneLine(warning));
}

} // namespace

Record answerLayer(const Record &request) {
  namespace fs = std::filesystem;
  Record answer;
  std::set<std::string> filesLookedFor;
  std::optional<ScratchFolder> scratch;
  try {
    if (!request.text("probe").empty())
      return answer.add("text", runProbe(request));
    scratch.emplace();
    std::error_code ignored;
    // If that folder is gone, so are its headers, and those of ours must not stand in.
    fs::current_path(scratch->path());
    fs::current_path(request.text("folder"), ignored);
    runOnLargeStack([&] {
      WholeProgram program = linkUnits(readUnits(request, scratch->path(), filesLookedFor));
      if (request.text("kernel").empty())
        survey(program, answer);
      else
        foldKernel(std::move(program), request, answer);
    });
    answer.add("options", optionsForDriver(request));
  } catch (const Refusal &refusal) {
    answer = Record().add("refusal", firstError(refusal.reasons));
  } catch (const std::exception &error) {
    answer = Record().add("refusal", error.what()).add("is transient", "yes");
  }
  for (const std::string &file : filesLookedFor)
    if (std::string path = (fs::path(request.text("folder")) / file).string();
        path.starts_with('/') && !path.starts_with(scratch->path().native()))
      answer.add("dependency", path);
  return answer;
}

} // namespace clfold
