#include "RecordJson.h"

#include <algorithm>

namespace clfold {
namespace {

constexpr const char *latin1Key = "latin1";
/// Its text is JSON already.
constexpr std::string_view planName = "plan";

std::string replacing(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

bool isUtf8(const std::string &bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; }))
    return true;
  Json text = bytes;
  return text.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
         text.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string fromLatin1(const std::string &bytes) {
  std::string text;
  for (unsigned char byte : bytes)
    if (byte < 0x80)
      text += static_cast<char>(byte);
    else
      text += {static_cast<char>(0xc0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3f))};
  return text;
}

std::string toLatin1(const std::string &text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    bytes += static_cast<char>(byte < 0x80 ? byte : byte << 6 | (text[++at] & 0x3f));
  }
  return bytes;
}

Json jsonOfField(const std::string &name, const std::string &value) {
  if (name == planName)
    return Json::parse(value);
  if (std::optional<Record> inner = Record::decode(value); inner && name != "text")
    return jsonOf(*inner);
  return isUtf8(value) ? Json(value) : Json{{latin1Key, fromLatin1(value)}};
}

bool isEmptyText(const Json &value) {
  return value.is_string() && value.get_ref<const std::string &>().empty();
}

std::string fieldOf(const std::string &name, const JsonValue &value) {
  if (name == planName)
    return formatJson(value.json());
  if (!value.isObject())
    return value.string();
  std::optional<JsonValue> latin1 = value.find(latin1Key);
  return latin1 ? toLatin1(latin1->string()) : recordOf(value).encode();
}

} // namespace

Json jsonOf(const Record &record) {
  std::map<std::string, Json> byName;
  for (const auto &[name, value] : record.fields())
    byName[name].push_back(jsonOfField(name, value));
  Json object = Json::object();
  for (auto &[name, values] : byName)
    if (values.size() > 1 || !isEmptyText(values.front()))
      object[replacing(name, ' ', '_')] = std::move(values.size() > 1 ? values : values.front());
  return object;
}

Record recordOf(const JsonValue &object) {
  if (!object.isObject())
    object.fail("expected an object");
  Record record;
  for (const auto &member : object.json().items()) {
    std::string name = replacing(member.key(), '_', ' ');
    JsonValue value = object.at(member.key());
    for (const JsonValue &each : value.isArray() ? value.elements() : std::vector{value})
      record.add(name, fieldOf(name, each));
  }
  return record;
}

} // namespace clfold
