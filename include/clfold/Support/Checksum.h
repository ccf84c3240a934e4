// The project's one hash.
#pragma once

#include <string>
#include <string_view>

namespace clfold {

inline constexpr size_t checksumDigits = 32;

/// XXH3's 128 bits, in hexadecimal. They find accidents, and are no defence against design.
std::string checksumOf(std::string_view bytes);

} // namespace clfold
