// What plain `clfold` makes of a fold: the kernel, files for a host and a build, or a comparison.
#pragma once

#include "clfold/Host/Host.h"

namespace clfold {

/// The program, folded with one set of options for each limit.
struct LimitFolds {
  std::vector<FoldResult> results; ///< One for each of `Products::limits`, or a single one.
  FoldOptions options;
  std::vector<std::string> buildWords;
  std::vector<MacroOption> tunedMacros; ///< They are among the options too.
  std::optional<HostDevice> device;     ///< The only one that a header gives them to.
};

struct Products {
  std::string output;
  std::string header;
  std::string symbol;
  std::string manifest;
  std::vector<uint64_t> limits; ///< The largest first.
  std::string depfile;
  std::vector<std::string> targets;
  bool writesDepfile = false;
  bool addsEmptyRules = false;
  bool listsAbsolutePaths = false;
  bool isInPlace = false;
  bool showsDiff = false;
  bool checks = false;

  /// Throws a UsageError if the options contradict each other.
  void check(const std::string &input) const;

  /// Whether the output travels without the user's headers.
  bool needsHeadersPasted() const { return !header.empty() || !manifest.empty(); }

  /// Whether every launch goes through the generated header.
  bool isHeaderAlone() const { return !header.empty() && output.empty() && manifest.empty(); }

  /// A header holds `forHeader` in place of `folds`, if there are any; the first is for all
  /// devices. `inputs` are the files read. Returns false if it `checks` and finds a change.
  bool write(const SourceInput &source, const LimitFolds &folds,
             std::span<const LimitFolds> forHeader, const std::vector<std::string> &inputs) const;

private:
  HostVariant variantOf(const FoldResult &fold, FoldOptions options, size_t index) const;
  std::string headerFor(std::span<const LimitFolds> programs) const;
  std::string pathFor(size_t variant) const;
  std::string dependenciesOf(std::vector<std::string> inputs) const;
  bool compare(const SourceInput &source, const std::string &folded) const;
};

} // namespace clfold
