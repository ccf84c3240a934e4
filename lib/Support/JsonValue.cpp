#include "clfold/Support/JsonValue.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clfold {
namespace {

std::string listWords(std::span<const std::string_view> words) {
  std::string text;
  for (std::string_view word : words)
    text.append(text.empty() ? "\"" : ", \"").append(word).append("\"");
  return text;
}

} // namespace

struct JsonValue::Document {
  nlohmann::json root;
  std::string origin;
};

JsonValue::JsonValue(std::shared_ptr<const Document> document, const nlohmann::json &node,
                     std::string path)
    : document(std::move(document)), node(&node), path(std::move(path)) {}

JsonValue JsonValue::parse(std::string_view text, const std::string &origin) {
  try {
    auto document = std::make_shared<const Document>(Document{nlohmann::json::parse(text), origin});
    return {document, document->root, ""};
  } catch (const nlohmann::json::exception &error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(' ') + 1); // The library's own "[json.exception...]" tag.
    throw LaunchError(origin + ": not valid JSON: " + std::string(reason));
  }
}

void JsonValue::allowKeys(std::span<const std::string_view> keys) const {
  if (!node->is_object())
    failExpecting("an object");
  for (const auto &member : node->items())
    if (std::ranges::find(keys, member.key()) == keys.end())
      fail("unknown key \"" + member.key() + "\"; the keys here are " + listWords(keys));
}

uint64_t JsonValue::requireVersion(uint64_t newest) const {
  uint64_t version = at("version").unsignedInteger();
  if (version < 1 || version > newest)
    fail("unknown version " + std::to_string(version) + "; this program reads version" +
         (newest == 1 ? " " : "s 1 to ") + std::to_string(newest));
  return version;
}

std::optional<JsonValue> JsonValue::find(const std::string &key) const {
  if (!node->is_object())
    failExpecting("an object");
  auto member = node->find(key);
  if (member == node->end())
    return std::nullopt;
  return JsonValue(document, *member, path.empty() ? key : path + "." + key);
}

JsonValue JsonValue::at(const std::string &key) const {
  if (std::optional<JsonValue> member = find(key))
    return *member;
  fail("the key \"" + key + "\" is missing");
}

bool JsonValue::isArray() const { return node->is_array(); }

bool JsonValue::isObject() const { return node->is_object(); }

bool JsonValue::isString() const { return node->is_string(); }

std::vector<JsonValue> JsonValue::elements() const {
  if (!isArray())
    failExpecting("an array");
  std::vector<JsonValue> result;
  for (const nlohmann::json &element : *node)
    result.push_back({document, element, path + "[" + std::to_string(result.size()) + "]"});
  return result;
}

std::string JsonValue::string() const {
  if (!node->is_string())
    failExpecting("a string");
  return node->get<std::string>();
}

std::string JsonValue::oneOf(std::initializer_list<std::string_view> choices) const {
  return std::string(choices.begin()[indexIn(choices)]);
}

size_t JsonValue::indexIn(std::span<const std::string_view> choices) const {
  auto choice = isString() ? std::ranges::find(choices, string()) : choices.end();
  if (choice == choices.end())
    failExpecting("one of " + listWords(choices));
  return choice - choices.begin();
}

bool JsonValue::boolean() const {
  if (!node->is_boolean())
    failExpecting("true or false");
  return node->get<bool>();
}

uint64_t JsonValue::unsignedInteger(uint64_t least, uint64_t most) const {
  if (!node->is_number_unsigned() || node->get<uint64_t>() < least || node->get<uint64_t>() > most)
    failExpecting("an integer from " + std::to_string(least) + " to " + std::to_string(most));
  return node->get<uint64_t>();
}

int64_t JsonValue::signedInteger(int64_t least, int64_t most) const {
  bool isSigned = node->is_number_unsigned() ? std::in_range<int64_t>(node->get<uint64_t>())
                                             : node->is_number_integer();
  if (!isSigned || node->get<int64_t>() < least || node->get<int64_t>() > most)
    failExpecting("an integer from " + std::to_string(least) + " to " + std::to_string(most));
  return node->get<int64_t>();
}

double JsonValue::number() const {
  if (!node->is_number())
    failExpecting("a number");
  return node->get<double>();
}

std::string JsonValue::place() const {
  return document->origin + (path.empty() ? "" : ": " + path);
}

void JsonValue::fail(const std::string &message) const {
  throw LaunchError(place() + ": " + message);
}

void JsonValue::failExpecting(const std::string &expected) const {
  std::string found = node->is_structured() ? std::string("an ") + node->type_name() : node->dump();
  fail("expected " + expected + ", but found " + found);
}

} // namespace clfold
