// The data of launches, and the error that everything about launches throws.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace clfold {

/// A launch that cannot be read or run. The message is for the user, and names the cause.
class LaunchError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Binary data as the device sees it. Numbers are little-endian.
using Bytes = std::string;

/// The most bytes in one argument: above any real one, and far from overflowing.
inline constexpr uint64_t maxArgumentBytes = uint64_t{1} << 36;

} // namespace clfold
