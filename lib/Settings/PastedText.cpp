#include "PastedText.h"

#include "clfold/Support/UsageError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

namespace clfold {
namespace {

using llvm::StringRef;

constexpr StringRef otherSpaces[] = {"\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003",
                                     "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
                                     "\u200A", "\u202F", "\u205F", "\u3000"};
constexpr StringRef spacesWithoutWidth[] = {"\u200B", "\u2060", "\uFEFF"};

bool consumeAny(StringRef &text, llvm::ArrayRef<StringRef> choices) {
  return llvm::any_of(choices, [&](StringRef choice) { return text.consume_front(choice); });
}

/// The quoted text at the front, if it ends on its line, or else one byte.
StringRef frontOf(StringRef text) {
  if (text[0] != '"' && text[0] != '\'')
    return text.take_front();
  size_t end = text.find_first_of(std::string{text[0], '\n'}, 1);
  return text.take_front(end != StringRef::npos && text[end] != '\n' ? end + 1 : 1);
}

} // namespace

std::string withPlainSpaces(std::string_view text) {
  std::string plain;
  for (StringRef rest = text; !rest.empty();)
    if (consumeAny(rest, otherSpaces)) {
      plain += ' ';
    } else if (!consumeAny(rest, spacesWithoutWidth)) {
      StringRef kept = frontOf(rest);
      plain += kept;
      rest = rest.drop_front(kept.size());
    }
  return plain;
}

void checkIsOneOption(std::span<const std::string> words) {
  static const llvm::Regex anyOption("[[:space:]](-([DUI]|include|cl-|-[a-z]).*)");
  // A macro's value may well be `N -D`, or hold anything in a string.
  static const llvm::Regex optionInValue(
      "^[^\"']*[[:space:]](-(D ?[[:alnum:]_]+=[^=]|D[[:upper:]_][[:alnum:]_]+$|cl-).*)");
  StringRef option = words.front();
  std::string last = withPlainSpaces(words.back());
  bool isValue = option.starts_with("-D") && last == words.back();
  llvm::SmallVector<StringRef> parts;
  if (!(isValue ? optionInValue : anyOption).match(last, &parts))
    return;
  StringRef path = words.back();
  if (words.size() == 1 && !path.consume_front("-I"))
    path.consume_front("-include");
  if (std::error_code ignored; std::filesystem::exists(path.str(), ignored))
    return;
  throw UsageError("'" + words.back() + "' is one word, so '" + parts[1].str() +
                   "' in it would have no effect; " +
                   (last == words.back() ? "give each option as a word of its own"
                                         : "replace the no-break or other special space in it"));
}

} // namespace clfold
