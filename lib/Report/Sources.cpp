#include "Sources.h"

namespace clfold {

std::string standaloneOriginal(const SourceInput &input, const FoldOptions &options) {
  FoldOptions plain{options.build, options.deviceMacros};
  plain.popcount = PopcountForm::AsWritten;
  plain.pastesHeaders = true;
  FoldResult result = fold(input, plain);
  if (!result.output)
    throw Refusal(result.diagnostics);
  return *result.output;
}

BuildOptions optionsForOutput(const FoldOptions &options, const FoldResult &result) {
  BuildOptions build;
  for (const std::string &flag : result.deviceOptions)
    build.take({&flag, 1});
  std::vector<MacroOption> macros = std::move(build.macros);
  build = options.build;
  build.macros.insert(build.macros.begin(), macros.begin(), macros.end());
  build.forcedIncludes.clear();
  return build;
}

} // namespace clfold
