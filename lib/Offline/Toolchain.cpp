#include "Toolchain.h"

#include "clfold/Scratch/ScratchFolder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <fstream>

namespace clfold {
namespace {

namespace fs = llvm::sys::fs;

constexpr unsigned secondsToWait = 300;

std::string contentsOf(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// An empty variable means that the program is to be done without.
std::string findProgram(const char *variable, std::vector<std::string> names) {
  if (const char *chosen = std::getenv(variable))
    names = *chosen ? std::vector<std::string>{chosen} : std::vector<std::string>();
  for (const std::string &name : names)
    if (auto path = llvm::sys::findProgramByName(name); path && fs::can_execute(*path))
      return *path;
  return "";
}

std::string firstErrorIn(llvm::StringRef messages) {
  for (llvm::StringRef line : llvm::split(messages, '\n'))
    if (size_t at = line.find("error: "); at != llvm::StringRef::npos)
      return line.substr(at).split(' ').second.str();
  return messages.trim().split('\n').first.str();
}

} // namespace

ToolOutput runTool(const std::string &program, std::vector<std::string> arguments,
                   llvm::StringRef suffix, llvm::StringRef text) {
  std::optional<ScratchFolder> folder;
  try {
    folder.emplace();
  } catch (const std::system_error &error) {
    throw OfflineError(error.what());
  }
  std::string input = folder->path() / ("input" + suffix.str());
  std::string output = folder->path() / "output";
  std::string log = folder->path() / "log";
  if (!(std::ofstream(input, std::ios::binary) << std::string_view(text) << std::flush))
    throw OfflineError("cannot write '" + input + "'");

  arguments.insert(arguments.begin(), program);
  arguments.insert(arguments.end(), {"-o", output, input});
  std::string failure;
  int status = llvm::sys::ExecuteAndWait(
      program, std::vector<llvm::StringRef>(arguments.begin(), arguments.end()), std::nullopt,
      {llvm::StringRef(), llvm::StringRef(log), llvm::StringRef(log)}, secondsToWait, 0, &failure);
  return {status == 0, contentsOf(output), contentsOf(log) + failure};
}

std::string findPtxas() {
  return findProgram("CLFOLD_PTXAS", {"ptxas", "/usr/local/cuda/bin/ptxas"});
}

std::string clangName() { return "LLVM " CLFOLD_LLVM_VERSION; }

ToolOutput runClang(const SourceInput &source, const BuildOptions &options,
                    std::vector<std::string> arguments,
                    const std::vector<std::pair<std::string, std::string>> &librariesAndTriples) {
  std::string clang =
      findProgram("CLFOLD_CLANG", {CLFOLD_LLVM_BINDIR "/clang", "clang-" CLFOLD_LLVM_VERSION});
  if (clang.empty())
    throw OfflineError("Clang was not found; install clang-" CLFOLD_LLVM_VERSION
                       ", or set CLFOLD_CLANG");
  const char *chosen = std::getenv("CLFOLD_LIBCLC");
  std::string folder = std::string(chosen ? chosen : "/usr/lib/clc") + "/";
  auto library = llvm::find_if(librariesAndTriples,
                               [&](const auto &entry) { return fs::exists(folder + entry.first); });
  if (library == librariesAndTriples.end())
    throw OfflineError("'" + folder + librariesAndTriples.back().first +
                       "' was not found; install libclc-" CLFOLD_LLVM_VERSION
                       ", or set CLFOLD_LIBCLC to its folder");

  arguments.insert(arguments.end(),
                   {"-x", "cl", "-O3", "-S", "-w", "-nogpulib", "-fno-caret-diagnostics",
                    "-fno-crash-diagnostics", "-Xclang", "-fgnu-keywords",
                    "-Wno-error=int-conversion", "-Wno-error=implicit-int", "-target",
                    library->second, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                    folder + library->first,
                    "-iquote" + (llvm::sys::path::has_parent_path(source.name)
                                     ? llvm::sys::path::parent_path(source.name).str()
                                     : ".")});
  llvm::append_range(arguments, argumentsForVersion(options.version));
  llvm::append_range(arguments, options.languageFlags);
  for (const MacroOption &macro : options.macros)
    arguments.push_back((macro.defines ? "-D" : "-U") + macro.argument);
  for (const std::string &include : options.includeFolders)
    arguments.push_back("-I" + (include.empty() ? "." : include));
  ToolOutput output = runTool(clang, std::move(arguments), ".cl", source.text);
  if (!output.succeeded)
    throw OfflineError(clangName() +
                       " cannot compile it for this GPU: " + firstErrorIn(output.messages));
  return output;
}

llvm::StringRef textBetween(llvm::StringRef text, llvm::StringRef start, llvm::StringRef end) {
  return text.split(start).second.split(end).first;
}

uint64_t numberAfter(llvm::StringRef text, llvm::StringRef label) {
  uint64_t number = 0;
  return text.split(label).second.ltrim().consumeInteger(10, number) ? 0 : number;
}

bool usesInstruction(llvm::StringRef body, llvm::StringRef all, llvm::StringRef call,
                     llvm::StringRef instruction) {
  return (body.contains(call) ? all : body).contains(instruction);
}

} // namespace clfold
