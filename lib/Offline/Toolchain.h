// Runs Clang and ptxas in other processes: a back end that gives up ends its process.
#pragma once

#include "clfold/Offline/Offline.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {

struct ToolOutput {
  bool succeeded = false;
  std::string product;  ///< The file that it wrote.
  std::string messages; ///< Its standard output and standard error.
};

/// Appends `-o OUTPUT INPUT` to the arguments, where INPUT holds `text`.
ToolOutput runTool(const std::string &program, std::vector<std::string> arguments,
                   llvm::StringRef suffix, llvm::StringRef text);

/// Empty if it is not installed.
std::string findPtxas();

/// Compiles to assembly, with the first of `libraries` that libclc has. Throws OfflineError.
ToolOutput runClang(const SourceInput &source, const BuildOptions &options,
                    std::vector<std::string> arguments,
                    const std::vector<std::pair<std::string, std::string>> &librariesAndTriples);

std::string clangName();

/// What follows the first `start`, up to `end` or the end of the text.
llvm::StringRef textBetween(llvm::StringRef text, llvm::StringRef start, llvm::StringRef end);

/// The number that follows `label`, or zero.
uint64_t numberAfter(llvm::StringRef text, llvm::StringRef label);

/// Whether `instruction` occurs in a kernel's `body` or, if that makes a `call`, anywhere.
bool usesInstruction(llvm::StringRef body, llvm::StringRef all, llvm::StringRef call,
                     llvm::StringRef instruction);

inline uint64_t divideUp(uint64_t count, uint64_t by) { return (count + by - 1) / by; }

std::vector<GpuResources> compileForAmd(const SourceInput &source, const BuildOptions &options,
                                        const std::string &processor,
                                        const std::vector<OfflineKernel> &kernels);
std::vector<GpuResources> compileForNvidia(const SourceInput &source, const BuildOptions &options,
                                           const std::string &processor,
                                           const std::vector<OfflineKernel> &kernels);

} // namespace clfold
