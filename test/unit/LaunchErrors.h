// Checks on the messages of launch errors.
#pragma once

#include "clfold/Launch/KernelLaunch.h"

#include <gtest/gtest.h>

#include <functional>

namespace clfold {

inline testing::AssertionResult holds(const std::string &message, const std::string &part) {
  if (message.find(part) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the message is: " << message;
}

/// Whether `action` throws a LaunchError whose message holds `part`.
inline testing::AssertionResult failsWith(const std::function<void()> &action,
                                          const std::string &part) {
  try {
    action();
  } catch (const LaunchError &error) {
    return holds(error.what(), part);
  }
  return testing::AssertionFailure() << "nothing failed with: " << part;
}

} // namespace clfold
