// Named byte strings: what the layer and clfold say to each other, and what the cache holds.
// Sources are in any encoding, so this is not JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

class Record {
public:
  /// A name may occur many times.
  Record &add(std::string name, std::string value);

  /// The first value of that name, or an empty string.
  std::string text(std::string_view name) const;
  uint64_t number(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;

  using Fields = std::vector<std::pair<std::string, std::string>>;
  const Fields &fields() const { return named; }
  Record only(std::string_view name) const;
  Record without(std::string_view name) const;
  Record &append(const Record &other);

  std::string encode() const;
  /// Nothing if the bytes are cut short, damaged or of another version.
  static std::optional<Record> decode(std::string_view bytes);

private:
  Fields named;
};

} // namespace clfold
