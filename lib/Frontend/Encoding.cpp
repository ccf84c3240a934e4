#include "clfold/Frontend/Encoding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace clfold {

std::optional<std::string> decodeSource(std::string_view bytes) {
  std::string text;
  llvm::ArrayRef<char> units(bytes.data(), bytes.size());
  if (!llvm::hasUTF16ByteOrderMark(units))
    text = bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  else if (!llvm::convertUTF16ToUTF8String(units, text))
    return std::nullopt;
  // Host programs often keep the terminator of the string that held the source.
  text.erase(text.find_last_not_of('\0') + 1);
  if (text.find('\0') != std::string::npos)
    return std::nullopt;
  return text;
}

std::string_view lineEndingOf(std::string_view text) {
  size_t end = text.find('\n');
  return end != std::string_view::npos && end > 0 && text[end - 1] == '\r' ? "\r\n" : "\n";
}

std::string withLineEnding(std::string_view text, std::string_view ending) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' && (at == 0 || text[at - 1] != '\r'))
      result += ending;
    else
      result += text[at];
  }
  return result;
}

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (unsigned char c : text) {
    if (c == '\n')
      literal += "\\n";
    else if (c == '"' || c == '\\' || c == '?')
      literal.append({'\\', static_cast<char>(c)});
    else if (llvm::isPrint(c))
      literal += static_cast<char>(c);
    else
      literal.append(
          {'\\', llvm::hexdigit(c >> 6), llvm::hexdigit(c >> 3 & 7), llvm::hexdigit(c & 7)});
  }
  return literal + "\"";
}

} // namespace clfold
