// What a kernel keeps in memory, and where it synchronises, as its source says.
#pragma once

#include "clfold/Analysis/Kernels.h"

namespace clfold {

struct SourceLine {
  std::string file;
  unsigned number = 0;
  std::string text; ///< Without its indentation.

  std::string str() const { return file + ":" + std::to_string(number); }
};

struct SizedVariable {
  std::string name;
  std::string type;
  uint64_t bytes = 0;
  SourceLine declaration;
};

/// The largest first, and equal ones in the order of their declarations.
void sortBySize(std::vector<SizedVariable> &variables);

/// The point at which one work-item has the most private data that it will read again. A compiler
/// adds temporaries and removes copies, so this estimates the registers and does not count them.
struct PrivatePeak {
  uint64_t bytes = 0;
  SourceLine line;
  std::vector<SourceLine> calls;        ///< That lead there, from the kernel inward.
  std::vector<SizedVariable> variables; ///< The largest first.
};

/// The code up to a barrier, in the order of the source.
struct Region {
  SourceLine start;
  SourceLine end;
  std::string endsWith; ///< The built-in that synchronises; empty for the kernel's end.
  bool repeats = false; ///< That built-in stands in a loop.
};

struct Footprint {
  std::vector<Region> regions;
  uint64_t localBytes = 0; ///< Without __local arguments.
  std::vector<SizedVariable> localVariables;
  std::vector<SizedVariable> constantVariables; ///< Tables that it names.
  PrivatePeak peak;
};

Footprint footprintOf(const ParsedUnit &unit, ProgramFacts &facts, const Kernel &kernel);

SourceLine lineOf(const Diagnostic &at);

} // namespace clfold
