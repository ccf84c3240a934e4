// Finds bit counts, however they are spelled, by proving that they are bit counts.
#pragma once

#include "clfold/Analysis/Facts.h"
#include "clfold/Popcount/PopcountForm.h"

#include <set>
#include <variant>

namespace clfold {

/// Code that another device may see: an inactive branch, or a macro with other definitions.
struct HiddenCode {
  TokenRange inPlaceOf;
  /// Every name that it could use. `&name` means that it may take the address.
  std::set<std::string, std::less<>> words;
  bool mayOpenLoop = false; ///< Around the code that follows.
};

struct CountSearch {
  std::vector<const clang::FunctionDecl *> roots; ///< What they call is searched too.
  PopcountForm form = PopcountForm::Builtin;
  std::function<std::vector<HiddenCode>(const clang::FunctionDecl &)> hiddenCodeIn;
  /// More roots, which get masks wherever `roots` do not reach.
  std::vector<const clang::FunctionDecl *> rootsWithMasks;
};

struct CountRewrite {
  /// New text, or tokens of the source that stay.
  using Part = std::variant<std::string, TokenRange>;

  TokenRange tokens;
  std::vector<Part> parts;   ///< A "\n" starts the next statement.
  bool replacesLoop = false; ///< The hints in front of `tokens` lose their loop.
  bool isOneStatement = false;

  const clang::FunctionDecl *function = nullptr; ///< That holds it; null if it needed no proof.
  std::vector<TokenRange> premises; ///< Code and types outside `tokens` that the proof read.
  std::vector<const clang::FunctionDecl *> callees; ///< That the proof ran.
};

struct BitCounts {
  std::vector<CountRewrite> rewrites; ///< They do not overlap.
  std::string helpers;     ///< The functions that the rewrites call, for the top of the file.
  Diagnostics diagnostics; ///< Warnings of near misses, and a remark for each rewrite.
  /// A function of the user's named popcount, which would capture the helpers' calls.
  const clang::FunctionDecl *ownPopcount = nullptr;
};

/// Other compilers' spellings are mapped in the whole program, whatever the roots.
BitCounts findBitCounts(const ParsedUnit &unit, ProgramFacts &facts, const CountSearch &search);

/// Whether the function is one of `BitCounts::helpers`, from this run or an earlier one.
bool isCountHelper(const clang::FunctionDecl &function);

} // namespace clfold
