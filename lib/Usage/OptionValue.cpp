#include "clfold/Usage/OptionValue.h"

#include "Text.h"
#include "clfold/Geometry/SubGroups.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace clfold {
namespace {

/// NaN if the text is no finite number.
double parseReal(const std::string &text) {
  char *end = nullptr;
  double number = std::strtod(text.c_str(), &end);
  return text.empty() || *end || !std::isfinite(number) ? NAN : number;
}

} // namespace

void OptionValue::reject(const std::string &expected) const {
  throw UsageError(name + " '" + text + "' is not " + expected);
}

const std::string &OptionValue::nonEmpty() const {
  if (text.empty())
    throw UsageError(name + " needs a value");
  return text;
}

const std::string &OptionValue::fileName() const {
  if (text.empty())
    throw UsageError(name + " needs a file name");
  return text;
}

const std::string &OptionValue::partOfName() const {
  if (!std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) || c == '_'; }))
    reject("made of letters, digits and underscores");
  return text;
}

uint64_t OptionValue::count() const {
  if (std::optional<uint64_t> number = parseCount(text, INT64_MAX))
    return *number;
  reject("a positive whole number");
}

uint64_t OptionValue::countOrZero() const { return text == "0" ? 0 : count(); }

double OptionValue::amount() const {
  if (double number = parseReal(text); number >= 0)
    return number;
  reject("a number of at least 0");
}

double OptionValue::seconds(uint64_t most) const {
  if (double number = parseReal(text); number > 0 && number <= static_cast<double>(most))
    return number;
  reject("a number of seconds, above 0 and up to " + std::to_string(most));
}

std::vector<OptionValue> OptionValue::list() const {
  std::vector<OptionValue> parts;
  for (std::string &part : splitAt(text, ","))
    parts.push_back({name, std::move(part)});
  return parts;
}

std::pair<std::string, std::string> OptionValue::assignment() const {
  size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    reject("NAME=VALUE");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Size OptionValue::groupSize(std::string_view part) const {
  std::optional<Size> size = parseSize(part);
  if (!size || !isReasonable(*size))
    reject("X[,Y[,Z]]: up to three positive numbers whose product is at most " +
           std::to_string(maxGroupItems));
  return *size;
}

Size OptionValue::extents() const {
  std::optional<Size> size = parseSize(text);
  if (!size || list().size() != dimensionCount)
    reject("X,Y,Z: three positive numbers");
  return *size;
}

uint64_t OptionValue::subGroupWidth() const {
  std::optional<uint64_t> width = parseCount(text, maxSubGroupWidth);
  if (!width || !isSubGroupWidth(*width))
    reject("a power of two from 1 to " + std::to_string(maxSubGroupWidth));
  return *width;
}

std::vector<uint64_t> OptionValue::globalSize() const {
  std::vector<uint64_t> extents;
  for (const std::string &part : splitAt(text, ","))
    if (!extents.emplace_back(parseCount(part, INT64_MAX).value_or(0)) ||
        extents.size() > dimensionCount)
      reject("X[,Y[,Z]]: up to three positive numbers");
  return extents;
}

std::vector<uint64_t> OptionValue::globalOffset() const {
  std::vector<uint64_t> offsets;
  for (const std::string &part : splitAt(text, ",")) {
    const char *end = part.data() + part.size();
    auto [stop, error] = std::from_chars(part.data(), end, offsets.emplace_back());
    if (error != std::errc() || stop != end || offsets.size() > dimensionCount)
      reject("X[,Y[,Z]]: up to three whole numbers");
  }
  return offsets;
}

} // namespace clfold
