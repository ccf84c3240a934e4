#include "clfold/LayerService/Trimming.h"

#include "clfold/Analysis/Kernels.h"
#include "clfold/Frontend/ParsedUnit.h"
#include "clfold/Rewrite/Output.h"
#include "clfold/Verify/Subject.h"

namespace clfold {

std::string withoutOtherKernels(const SourceInput &source, const FoldOptions &options,
                                const std::string &kept) try {
  std::unique_ptr<ParsedUnit> unit = parseAsFolded(source, options);
  Program program(*unit);
  Draft draft;
  for (const Kernel &kernel : findKernels(*unit))
    if (kernel.name != kept && !isCalled(kernel)) {
      draft.edits.push_back({kernel.tokens, {}});
      draft.unwanted.push_back(kernel.definition);
    }
  if (draft.edits.empty())
    return source.text;
  draft.preamble = [](const Pins &) { return std::string(); };
  draft.check = [&](const std::string &text) {
    unit->parseReplacement(text, nullptr);
    return Diagnostics();
  };
  return writeChecked(program, std::move(draft), nullptr);
} catch (const Refusal &) {
  return source.text;
}

} // namespace clfold
