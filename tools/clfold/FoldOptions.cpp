#include "FoldOptions.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {
namespace {

void addLimits(Options &options, Limits &limits) {
  options.addValue("--max-work-group-size",
                   [&](const OptionValue &value) { limits.groupItems = value.count(); });
  options.addValue("--max-work-item-sizes", [&](const OptionValue &value) {
    limits.extents = parseSize(value.text);
    if (!limits.extents || llvm::StringRef(value.text).count(',') != dimensionCount - 1)
      value.reject("X,Y,Z: three positive numbers");
  });
  options.addValue("--max-local-memory", [&](const OptionValue &value) {
    limits.localBytes = value.text == "0" ? 0 : value.count();
  });
}

void addShape(Options &options, FoldOptions &fold) {
  options.addValue("--physical-size", [&](const OptionValue &value) {
    fold.physicalSize = value.groupSize(value.text);
  });
  options.addChoice("--layout", {"strided", "blocked"}, [&](const std::string &name) {
    fold.layout = name == "strided" ? Layout::Strided : Layout::Blocked;
  });
  options.addValue("--unroll", [&](const OptionValue &value) {
    fold.unroll = value.text == "0" ? 1 : value.count();
  });
  options.addFlag("--jam", [&] { fold.jam = true; });
  options.addFlag("--no-jam", [&] { fold.jam = false; });
}

} // namespace

void addFoldOptions(Options &options, FoldOptions &fold) {
  options.addValue("--kernel",
                   [&](const OptionValue &value) { fold.kernels.push_back(value.text); });
  options.addValue("--local-size", [&](const OptionValue &value) {
    auto [kernel, size] = llvm::StringRef(value.text).split('=');
    if (kernel == value.text)
      fold.localSize = value.groupSize(value.text);
    else
      fold.kernelSizes[kernel.str()] = value.groupSize(size);
  });
  addLimits(options, fold.limits);
  addShape(options, fold);
  options.addFlag("--no-popcount", [&] { fold.popcount = PopcountForm::AsWritten; });
  options.addFlag("--popcount", [&] {
    if (fold.popcount == PopcountForm::AsWritten)
      fold.popcount = PopcountForm::Builtin;
  });
  options.addChoice("--popcount-form", {"builtin", "masks"}, [&](const std::string &name) {
    fold.popcount = name == "builtin" ? PopcountForm::Builtin : PopcountForm::Masks;
  });
  options.addFlag("--no-line-directives", [&] { fold.addsLineDirectives = false; });
  options.addFlag("--line-directives", [&] { fold.addsLineDirectives = true; });
  options.addFlag("--remarks", [&] { fold.remarks = true; });
  options.addFlag("--trace-passes", [&] { fold.tracesPasses = true; });
}

} // namespace clfold
