#include "clfold/Support/Checksum.h"

#include <array>
#include <cinttypes>
#include <cstdio>

// Compiled in, so that the layer brings no further library into other people's programs.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clfold {

std::string checksumOf(std::string_view bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  std::array<char, checksumDigits + 1> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return digits.data();
}

} // namespace clfold
