// Strict reading of JSON, with errors that say where in the document they are.
#pragma once

#include "clfold/Support/Error.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// A value in a document. An accessor that meets anything unexpected throws a LaunchError such as
/// "launch.json: arguments[1].count: expected an integer from 1 to 9, but found -3".
class JsonValue {
public:
  /// `origin` names the document in messages.
  static JsonValue parse(std::string_view text, const std::string &origin);

  /// Refuses every other key, so that a misspelt one is not ignored.
  void allowKeys(std::initializer_list<std::string_view> keys) const { allowKeys(std::span(keys)); }
  void allowKeys(std::span<const std::string_view> keys) const;
  /// Returns the document's "version", and refuses one outside 1 to `newest`.
  uint64_t requireVersion(uint64_t newest) const;

  std::optional<JsonValue> find(const std::string &key) const;
  JsonValue at(const std::string &key) const;

  bool isArray() const;
  bool isObject() const;
  bool isString() const;
  std::vector<JsonValue> elements() const;

  std::string string() const;
  /// A string that is one of `choices`.
  std::string oneOf(std::initializer_list<std::string_view> choices) const;
  size_t indexIn(std::span<const std::string_view> choices) const;
  bool boolean() const;
  uint64_t unsignedInteger(uint64_t least = 0,
                           uint64_t most = std::numeric_limits<uint64_t>::max()) const;
  int64_t signedInteger(int64_t least, int64_t most) const;
  double number() const;
  const nlohmann::json &json() const { return *node; }

  /// As in "launch.json: arguments[1].count".
  std::string place() const;
  [[noreturn]] void fail(const std::string &message) const;

  /// Runs `action`, and adds this value's place to the message of any LaunchError.
  template <typename Action> auto locating(Action action) const {
    try {
      return action();
    } catch (const LaunchError &error) {
      fail(error.what());
    }
  }

private:
  struct Document;

  JsonValue(std::shared_ptr<const Document> document, const nlohmann::json &node, std::string path);
  [[noreturn]] void failExpecting(const std::string &expected) const;

  std::shared_ptr<const Document> document;
  const nlohmann::json *node;
  std::string path;
};

} // namespace clfold
