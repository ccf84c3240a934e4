// Joins the flags and the launch file to a kernel's parameters.
#pragma once

#include "clfold/Verify/LaunchOptions.h"

namespace clfold {

/// Fills `subject.launch`, for the kernel of `subject.signature`. It prints every mistake, and a
/// corrected `typed` that mends them all, before it throws a UsageError. Without `typed`, it throws
/// the first as a LaunchError.
void bindLaunch(const LaunchOptions &options, Subject &subject, KernelLaunch stored,
                const TypedCommand *typed);

} // namespace clfold
