// Source files as editors save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clfold {

/// Drops a byte order mark and turns UTF-16 into UTF-8. Encodings that extend ASCII stay as they
/// are. Returns nothing if the bytes are not text.
std::optional<std::string> decodeSource(std::string_view bytes);

/// "\r\n" if the first line ends so, else "\n".
std::string_view lineEndingOf(std::string_view text);

/// Writes `ending` for each bare "\n".
std::string withLineEnding(std::string_view text, std::string_view ending);

/// A literal of C in which the bytes stay bytes: no trigraph, line splice or longer escape forms.
std::string stringLiteral(std::string_view text);

} // namespace clfold
