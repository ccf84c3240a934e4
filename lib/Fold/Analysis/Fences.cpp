#include "Analysis/Fences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace clfold {

FenceReach reachOf(const Stmt &barrier) {
  FenceReach reach = FenceReach::Local;
  for (const Piece &piece : barrier.code.pieces) {
    if (piece.variable || piece.kind == Piece::Kind::Inactive)
      return FenceReach::Beyond;
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(piece.text, words, " (),|");
    for (llvm::StringRef word : words)
      reach = std::max(reach, llvm::StringSwitch<FenceReach>(word)
                                  .Case("barrier", FenceReach::Local)
                                  .Case("work_group_barrier", FenceReach::Local)
                                  .Case("memory_scope_work_group", FenceReach::Local)
                                  .Case("0", FenceReach::Local)
                                  .Case("CLK_LOCAL_MEM_FENCE", FenceReach::Local)
                                  .Case("CLK_GLOBAL_MEM_FENCE", FenceReach::Global)
                                  .Case("CLK_IMAGE_MEM_FENCE", FenceReach::Images)
                                  .Default(FenceReach::Beyond));
  }
  return reach;
}

} // namespace clfold
