#include "clfold/Tune/Problem.h"

namespace clfold {

bool Problem::allows(const MacroChoice &choice) const { return choice.size() == tuned.size(); }

Subject Problem::subjectFor(const MacroChoice &choice) const {
  checkInvariant(choice.size() == tuned.size(), "a choice has an index for each parameter");
  return *first;
}

} // namespace clfold
