// The limits that one version of a kernel would break.
#pragma once

#include "clfold/Report/Report.h"

namespace clfold {

/// `constants` has the bytes of those __constant parameters whose sizes are known.
std::vector<Breach> findBreaches(const KernelVersion &version, const std::optional<Size> &logical,
                                 const ReportRequest &request,
                                 std::vector<std::pair<std::string, uint64_t>> constants);

/// The most work-items that the driver, or the registers, allow this version.
std::optional<uint64_t> ownLimitOf(const KernelVersion &version);

} // namespace clfold
