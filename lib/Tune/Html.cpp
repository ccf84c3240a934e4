#include "Html.h"

#include "clfold/Frontend/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

namespace clfold {
namespace {

bool hidesOrReorders(llvm::UTF32 code) {
  auto isIn = [&](llvm::UTF32 first, llvm::UTF32 last) { return code >= first && code <= last; };
  return (code < ' ' && code != '\t' && code != '\n') || isIn(0x7F, 0x9F) || code == 0x61C ||
         code == 0x200B || isIn(0x200E, 0x200F) || isIn(0x2028, 0x202E) || isIn(0x2060, 0x2069) ||
         code == 0xFEFF || isIn(0xFFFE, 0xFFFF);
}

} // namespace

std::string makeVisible(std::string_view text) {
  std::string visible;
  while (!text.empty()) {
    if (text.starts_with("\r\n"))
      text.remove_prefix(1);
    const auto *start = reinterpret_cast<const llvm::UTF8 *>(text.data());
    const llvm::UTF8 *next = start;
    llvm::UTF32 code = 0;
    bool isLegal = llvm::convertUTF8Sequence(&next, start + text.size(), &code,
                                             llvm::strictConversion) == llvm::conversionOK;
    size_t length = isLegal ? next - start : 1;
    if (isLegal && !hidesOrReorders(code))
      visible += text.substr(0, length);
    else if (length == 1)
      visible += "\\x" + llvm::utohexstr(*start, false, 2);
    else
      visible += "\\u" + llvm::utohexstr(code, false, 4);
    text.remove_prefix(length);
  }
  return visible;
}

Html typesetFlags(std::string_view flags) {
  Html words;
  for (llvm::StringRef word : llvm::split(flags, ' '))
    words.add("{}<span>{}</span>", words.empty() ? "" : " ", word);
  return Html("<code class='flags'>{}</code>", words);
}

void Html::fill(std::string_view pattern, std::initializer_list<std::string> values) {
  for (const std::string &value : values) {
    size_t hole = pattern.find("{}");
    checkInvariant(hole != std::string_view::npos, "a pattern has a place for each value");
    markup.append(pattern.substr(0, hole)).append(value);
    pattern.remove_prefix(hole + 2);
  }
  markup += pattern;
}

std::string Html::encode(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(makeVisible(text), stream);
  return escaped;
}

std::string Html::encode(double number) { return llvm::formatv("{0:f2}", number); }

} // namespace clfold
