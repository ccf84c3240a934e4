// The last word on a site's winner. A fold computes what a race-free original does on any launch,
// so this looks for what the search could not see on its one: other data, other sizes, and races.
#pragma once

#include "Standing.h"
#include "clfold/Verify/Validator.h"

namespace clfold {

struct Confirmation {
  enum class Result { Confirmed, NotFaster, Wrong, Unfinished };

  Result result = Result::Unfinished;
  std::string remark; ///< Why not, or what limits the confirmation.
  double gain = 1;
};

struct Confirmer {
  using Clock = std::chrono::steady_clock;

  const TimedSite &site;
  Subject &subject; ///< Has the launch of `searched`.
  Validator &validator;
  const CapturedLaunch &searched;
  std::string baseline; ///< The text of what the winner would replace.

  /// The winner must give the same bits on every capture, and clearly save time on all together.
  /// Only the look for races is cut short to end by `deadline`; the rest gets a little longer.
  Confirmation confirm(const ProgramWinner &winner, Clock::time_point deadline,
                       bool looksForRaces) const;
};

} // namespace clfold
