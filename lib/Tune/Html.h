// Markup in which text stays text.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace clfold {

/// Only a literal pattern can add markup. Each "{}" in it takes the next value: other markup, a
/// number, or text in any encoding, which is safe in an element and in a quoted attribute.
class Html {
public:
  Html() = default;

  template <size_t Length, class... Values>
  explicit Html(const char (&pattern)[Length], const Values &...values) {
    add(pattern, values...);
  }

  template <size_t Length, class... Values>
  Html &add(const char (&pattern)[Length], const Values &...values) {
    fill(pattern, {encode(values)...});
    return *this;
  }

  Html &operator+=(const Html &more) {
    markup += more.markup;
    return *this;
  }

  bool empty() const { return markup.empty(); }
  const std::string &str() const { return markup; }

private:
  void fill(std::string_view pattern, std::initializer_list<std::string> values);

  static std::string encode(const Html &value) { return value.markup; }
  static std::string encode(std::string_view text);
  static std::string encode(double number);
  static std::string encode(std::integral auto number) { return std::to_string(number); }

  std::string markup;
};

/// As code in which lines break between words, and not after the dash of a flag.
Html typesetFlags(std::string_view flags);

/// UTF-8 that shows all of `text`. Other bytes, and characters that hide or reorder text, become
/// escapes such as \xE9 and \u202E.
std::string makeVisible(std::string_view text);

} // namespace clfold
