// Writes JSON; JsonValue.h reads it. The library's header is slow to compile, so only source files
// include this one.
#pragma once

#include <nlohmann/json.hpp>

namespace clfold {

/// Its keys come out sorted.
using Json = nlohmann::json;
/// Its keys come out in the order in which they were added.
using OrderedJson = nlohmann::ordered_json;

/// A whole file, indented. Names and messages come in any encoding and JSON takes only one, so
/// bytes that are not UTF-8 become U+FFFD.
template <class AnyJson> std::string formatJson(const AnyJson &document) {
  return document.dump(2, ' ', false, AnyJson::error_handler_t::replace) + "\n";
}

} // namespace clfold
