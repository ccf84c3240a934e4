#include "LaunchFormulas.h"

#include "clfold/Support/UsageError.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

using llvm::StringRef;

/// A mistake in such a text is the plain option's to report.
bool hasOnlyNumbers(StringRef text) {
  text.consume_front("-");
  return text.find_first_not_of("0123456789,.x") == StringRef::npos && !text.starts_with("x");
}

bool isPlainScalar(const std::string &text) {
  char *end = nullptr;
  std::strtod(text.c_str(), &end);
  return *end == '\0' || (end != text.c_str() && StringRef(end).equals_insensitive("f")) ||
         StringRef(text).starts_with("file:") || StringRef(text).starts_with("bytes:") ||
         text.starts_with('{') || splitOutsideBrackets(text, ',').size() > 1;
}

} // namespace

std::string takeKernelName(std::string &size) {
  StringRef text = size;
  std::string name = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).str();
  if (!text.consume_front(name + "=") || text.starts_with("="))
    return "";
  size = text.str();
  return name;
}

bool isSizeExpression(std::string_view text) {
  std::string size(text);
  takeKernelName(size);
  return !hasOnlyNumbers(size) && StringRef(size).split(':').first != "any";
}

Formulas extentFormulas(std::string_view text, const std::string &option) {
  Formulas extents;
  if (!text.empty())
    for (std::string &extent : splitOutsideBrackets(text, ','))
      extents.push_back({std::move(extent), option});
  if (extents.size() > dimensionCount)
    throw UsageError(option + " '" + std::string(text) + "' has more than three dimensions");
  return extents;
}

Extents evaluateExtents(const Formulas &extents, const ExpressionNames &names,
                        const MacroChoice &choice, int64_t least) {
  Extents values;
  for (const Formula &extent : extents)
    values.push_back(extent.parse(names).count(choice, least));
  return values;
}

std::string evaluateArgument(const Parameter &parameter, const std::string &value,
                             const ExpressionNames &names, const MacroChoice &choice) {
  std::string origin = "--arg " + parameter.name;
  if (std::optional<ElementType> element = parameter.type.element();
      parameter.kind == Parameter::Kind::Value && element && !isPlainScalar(value)) {
    Expression scalar(value, origin, names);
    if (element->kind == ElementType::Kind::Float)
      return scalar.evaluate(choice).str();
    return std::to_string(static_cast<int64_t>(scalar.count(choice, INT64_MIN)));
  }
  std::vector<std::string> parts = splitOutsideBrackets(value, ':');
  if (parameter.kind != Parameter::Kind::Pointer || parts.size() < 2 || hasOnlyNumbers(parts[1]) ||
      !llvm::is_contained({"random", "zeros", "iota", "fill", "local"}, StringRef(parts[0])))
    return value;
  parts[1] = std::to_string(Expression(parts[1], origin, names).count(choice));
  return llvm::join(parts, ":");
}

} // namespace clfold
