// Who enters the final and who wins. Trials are named by their index.
#pragma once

#include "clfold/Tune/Trial.h"

namespace clfold {

/// The valid trials that noise may have kept from first place, the fastest first. The baseline is
/// among them if it is valid, so that every result can be compared with it.
std::vector<size_t> chooseFinalists(const std::vector<Trial> &trials, const Variant &baseline);

/// Every trial: the winner, the other finalists, the other valid ones, and the failures. A tie goes
/// to the baseline, and otherwise to the earlier trial.
std::vector<size_t> rank(const std::vector<Trial> &trials, const Variant &baseline);

} // namespace clfold
