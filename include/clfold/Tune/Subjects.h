// The subject for each choice of macros, kept without a copy of the buffers for each.
#pragma once

#include "clfold/Tune/Problem.h"

#include <mutex>

namespace clfold {

/// Threads may share one. Both calls throw as `Problem::subjectFor` does.
class Subjects {
public:
  /// `first` has the first values. Without a `problem` there are no others. Both must outlive this.
  Subjects(const Subject &first, const Problem *problem) : first(first), problem(problem) {}

  /// Enough to fold, but its buffers may be empty.
  const Subject &outline(const MacroChoice &macros);

  Subject whole(const MacroChoice &macros);

private:
  struct Entry {
    Subject outline;
    bool hasFirstData = false; ///< Its buffers hold the same as the first subject's.
  };

  bool isFirst(const MacroChoice &macros) const;
  const Entry &entryFor(const MacroChoice &macros);

  const Subject &first;
  const Problem *problem;
  std::mutex mutex;
  std::map<MacroChoice, Entry> entries;
};

} // namespace clfold
