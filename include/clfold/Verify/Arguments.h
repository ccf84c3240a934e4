// Kernel arguments from the values of `--arg NAME=VALUE`. docs/verify.md lists their forms.
#pragma once

#include "clfold/Analysis/Signature.h"
#include "clfold/Launch/KernelLaunch.h"

namespace clfold {

struct ArgumentSetting {
  uint64_t seed = 0;                    ///< Each argument adds its index.
  uint64_t maxBytes = maxArgumentBytes; ///< Of one buffer.
};

DataType plainType(ElementType element);

/// Reads the value of parameter `index`. Throws a LaunchError that says what was expected.
Argument parseArgument(const Signature &signature, size_t index, std::string_view value,
                       const ArgumentSetting &setting);

/// Throws a LaunchError if an argument from a launch file does not suit the parameter.
void checkArgument(const Parameter &parameter, const Argument &argument);

} // namespace clfold
