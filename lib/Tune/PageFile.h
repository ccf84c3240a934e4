// The file of `tune --report`.
#pragma once

#include "TunedKernel.h"
#include "clfold/Tune/Page.h"

namespace clfold {

class PageFile {
public:
  /// Without a path, it writes nothing.
  PageFile(std::string path, const std::string &input);

  /// `setback` is empty if it has a winner.
  void add(const TunedKernel &kernel, const std::string &setback = "");
  void addUnlaunched(const std::string &name, const SourceInput &source,
                     const std::string &setback);

  /// `result` holds the winners, and `command` rebuilds it.
  void write(const FoldResult &result, const std::string &command);
  /// No kernel was written. If the page cannot be either, that is added to `refusal`.
  void write(Refusal &refusal);

private:
  std::string path;
  TuningPage page;
};

} // namespace clfold
