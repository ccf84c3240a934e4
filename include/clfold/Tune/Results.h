// The outcome of tuning, for people and for other tuners.
#pragma once

#include "clfold/Tune/Tuner.h"

namespace clfold {

/// As in "1.25 ms".
std::string formatSeconds(double seconds);

/// The time of a valid trial, or else its fate and the first line of the reason.
std::string describeOutcome(const Trial &trial);

/// A line that counts the candidates, and says what ended the search.
std::string summarise(const Tuning &tuning);

/// The ranked trials, with up to `mostValid` valid ones and as many failures, and what ended the
/// search.
std::string formatTable(const Tuning &tuning, size_t mostValid = 20);

/// Every trial in version 1.0.0 of the T4 results format. The winner comes first.
std::string formatT4(const Tuning &tuning);

} // namespace clfold
