#include "clfold/Support/Record.h"

#include "clfold/Support/Checksum.h"

#include <charconv>

namespace clfold {
namespace {

constexpr std::string_view title = "clfold record 2\n";

/// Takes "SIZE:BYTES" from the front.
std::optional<std::string> takeString(std::string_view &bytes) {
  size_t size = 0;
  auto [end, error] = std::from_chars(bytes.data(), bytes.data() + bytes.size(), size);
  bytes.remove_prefix(end - bytes.data());
  if (error != std::errc() || !bytes.starts_with(':') || size >= bytes.size())
    return std::nullopt;
  std::string text(bytes.substr(1, size));
  bytes.remove_prefix(size + 1);
  return text;
}

} // namespace

Record &Record::add(std::string name, std::string value) {
  named.emplace_back(std::move(name), std::move(value));
  return *this;
}

std::string Record::text(std::string_view name) const {
  for (const auto &[key, value] : named)
    if (key == name)
      return value;
  return "";
}

uint64_t Record::number(std::string_view name) const {
  std::string digits = text(name);
  uint64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

std::vector<std::string> Record::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto &[key, value] : named)
    if (key == name)
      values.push_back(value);
  return values;
}

Record Record::only(std::string_view name) const {
  Record kept = *this;
  std::erase_if(kept.named, [&](const auto &field) { return field.first != name; });
  return kept;
}

Record Record::without(std::string_view name) const {
  Record kept = *this;
  std::erase_if(kept.named, [&](const auto &field) { return field.first == name; });
  return kept;
}

Record &Record::append(const Record &other) {
  named.insert(named.end(), other.named.begin(), other.named.end());
  return *this;
}

std::string Record::encode() const {
  std::string bytes(title);
  for (const auto &[name, value] : named)
    for (const std::string *part : {&name, &value})
      bytes.append(std::to_string(part->size())).append(":").append(*part);
  return bytes + checksumOf(bytes);
}

std::optional<Record> Record::decode(std::string_view bytes) {
  if (!bytes.starts_with(title) || bytes.size() < title.size() + checksumDigits ||
      !bytes.ends_with(checksumOf(bytes.substr(0, bytes.size() - checksumDigits))))
    return std::nullopt;
  bytes = bytes.substr(title.size(), bytes.size() - title.size() - checksumDigits);
  Record record;
  while (!bytes.empty()) {
    std::optional<std::string> name = takeString(bytes);
    std::optional<std::string> value = takeString(bytes);
    if (!name || !value)
      return std::nullopt;
    record.add(std::move(*name), std::move(*value));
  }
  return record;
}

} // namespace clfold
