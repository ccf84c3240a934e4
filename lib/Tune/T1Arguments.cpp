#include "T1Arguments.h"

#include "clfold/Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace clfold {
namespace {

using llvm::StringRef;

std::string textAt(const JsonValue &entry, const std::string &key, const char *otherwise) {
  std::optional<JsonValue> value = findT1Key(entry, key);
  return value ? value->string() : otherwise;
}

DataType readType(const JsonValue &entry) {
  JsonValue type = entry.at("Type");
  std::string name = StringRef(type.string()).lower();
  if (name == "custom")
    return {name, entry.at("TypeSize").unsignedInteger(1, 1 << 20)};
  // T1 counts the bits of an integer, where OpenCL counts the components.
  std::optional<ElementType> element = parseElementType(llvm::StringSwitch<StringRef>(name)
                                                            .Case("int8", "char")
                                                            .Case("uint8", "uchar")
                                                            .Case("bool", "uchar")
                                                            .Case("int16", "short")
                                                            .Case("uint16", "ushort")
                                                            .Case("int32", "int")
                                                            .Case("uint32", "uint")
                                                            .Case("int64", "long")
                                                            .Case("uint64", "ulong")
                                                            .Default(name));
  if (!element)
    type.fail("'" + type.string() + "' is no type of the T1 format");
  return plainType(*element);
}

/// Makes one argument, or what it should hold in the end.
class T1Filler {
public:
  T1Filler(const T1File &file, const JsonValue &entry, DataType type, const ExpressionNames &names,
           const MacroChoice &choice, ArgumentSetting setting)
      : file(file), entry(entry), type(std::move(type)), names(names), choice(choice),
        setting(setting) {
    if (std::optional<JsonValue> seed = findT1Key(entry, "RandomSeed"))
      this->setting.seed = seed->signedInteger(INT64_MIN, INT64_MAX);
  }

  /// Zero if there is none. A fraction is dropped, as in Kernel Tuner.
  uint64_t size() const {
    std::optional<JsonValue> size = findT1Key(entry, "Size");
    if (!size)
      return 0;
    Expression length = t1Formula(*size).parse(names);
    double count = length.evaluate(choice).number().value_or(0);
    uint64_t most = std::min(setting.maxBytes, maxArgumentBytes) / type.bytes;
    if (count < 1 || count > static_cast<double>(most))
      length.fail("it is " + length.evaluate(choice).str() + ", but this device takes from 1 to " +
                  std::to_string(most) + " elements");
    return static_cast<uint64_t>(count);
  }

  /// A `count` of zero takes all of a file.
  Bytes fill(uint64_t count) const {
    std::string how = textAt(entry, "FillType", "Constant");
    if (how == "BinaryRaw")
      return readData(count);
    if (how != "Constant" && how != "Random" && how != "Generator")
      entry.at("FillType")
          .fail("clfold runs no script and reads no HDF, so it fills with "
                "Constant, Random, Generator or BinaryRaw, and not " +
                how);
    if (count == 0)
      entry.fail("it needs a Size");
    if (how == "Constant" && !value().isTrue())
      return Bytes(count * type.bytes, '\0');
    if (!type.element())
      entry.fail("a custom type takes BinaryRaw, or the Constant 0");
    if (how == "Generator")
      return generate(count);
    std::string length = std::to_string(count);
    if (how == "Constant")
      return parse("fill:" + length + ":" + spell(value()));
    return parse("random:" + length + (value().number() > 0 ? ":0.." + spell(value()) : ""));
  }

private:
  bool isFloat() const { return type.element()->kind == ElementType::Kind::Float; }

  Term value() const {
    std::optional<JsonValue> given = findT1Key(entry, "FillValue");
    return given ? t1Formula(*given).parse(names).evaluate(choice) : Term();
  }

  static std::string spell(const Term &number) {
    return number.whole() ? std::to_string(*number.whole()) : number.str();
  }

  Bytes parse(const std::string &text) const {
    Signature one{
        .parameters = {
            {.kind = Parameter::Kind::Pointer, .space = Parameter::Space::Global, .type = type}}};
    return entry.locating([&] { return parseArgument(one, 0, text, setting).data; });
  }

  Bytes generate(uint64_t count) const {
    Formula source = t1Formula(entry.at("DataSource"));
    Expression generator(source.text, source.origin, names, "i");
    ElementType element = *type.element();
    Bytes data;
    for (uint64_t index = 0; index < count * element.storedWidth(); ++index) {
      Term term = generator.evaluate(choice, static_cast<int64_t>(index));
      if (isFloat() ? !term.number() : !term.whole())
        generator.fail("it gives " + term.str() + ", which is no " + type.name);
      appendScalar(data, isFloat() ? floatBits(*term.number(), element.scalarBytes) : *term.whole(),
                   element.scalarBytes);
    }
    return data;
  }

  Bytes readData(uint64_t count) const {
    JsonValue source = entry.at("DataSource");
    std::filesystem::path path = std::filesystem::path(file.path).parent_path() / source.string();
    Bytes data = source.locating([&] { return readBytes(path); });
    if (data.size() < std::max<uint64_t>(count, 1) * type.bytes)
      source.fail(path.string() + " holds " + std::to_string(data.size() / type.bytes) +
                  " elements of " + type.name + ", and not " +
                  std::to_string(std::max<uint64_t>(count, 1)));
    data.resize((count ? count : data.size() / type.bytes) * type.bytes);
    return data;
  }

  const T1File &file;
  const JsonValue &entry;
  DataType type;
  const ExpressionNames &names;
  const MacroChoice &choice;
  ArgumentSetting setting;
};

Formulas formulasOf(const JsonValue &entry) {
  Formulas formulas;
  for (const char *key : {"Size", "FillValue"})
    if (std::optional<JsonValue> value = findT1Key(entry, key))
      formulas.push_back(t1Formula(*value));
  if (textAt(entry, "FillType", "") == "Generator")
    formulas.push_back(t1Formula(entry.at("DataSource")));
  return formulas;
}

Tolerance readTolerance(const JsonValue &reference) {
  std::optional<JsonValue> threshold = findT1Key(reference, "ValidationThreshold");
  if (!threshold)
    return {};
  if (threshold->number() < 0)
    threshold->fail("expected a number of at least 0");
  std::optional<JsonValue> method = findT1Key(reference, "ValidationMethod");
  if (method && method->oneOf({"AbsoluteDifference", "SideBySideComparison",
                               "SideBySideRelativeComparison"}) == "SideBySideRelativeComparison")
    return {threshold->number(), std::nullopt};
  return {0, threshold->number()};
}

} // namespace

std::vector<Argument> readT1Arguments(const T1File &file, const ExpressionNames &names,
                                      const MacroChoice &choice, const ArgumentSetting &setting,
                                      const std::vector<Argument> &first) {
  std::vector<Argument> arguments;
  for (const JsonValue &entry : t1Elements(file.kernel, "Arguments")) {
    size_t index = arguments.size();
    if (index < first.size() &&
        llvm::all_of(
            formulasOf(entry),
            [&](const Formula &formula) {
              return Expression(formula.text, formula.origin, names, "i").parameters().empty();
            })) {
      arguments.push_back(first[index]);
      continue;
    }
    if (std::optional<JsonValue> order = findT1Key(entry, "Order");
        order && order->unsignedInteger() != index)
      order->fail("list the arguments in the kernel's order");
    DataType type = readType(entry);
    T1Filler filler(file, entry, type, names, choice, {setting.seed + index, setting.maxBytes});
    Argument &argument = arguments.emplace_back();
    argument.type = type.element();
    JsonValue memory = entry.at("MemoryType");
    if (memory.oneOf({"Scalar", "Vector", "Local", "Symbol"}) == "Symbol")
      memory.fail("a Symbol has a meaning only for CUDA");
    if (memory.string() == "Scalar") {
      if (textAt(entry, "FillType", "Constant") == "Constant" && !findT1Key(entry, "FillValue"))
        entry.fail("it needs a FillValue");
      argument.data = filler.fill(1);
    } else if (memory.string() == "Vector") {
      argument.kind = Argument::Kind::Buffer;
      argument.data = filler.fill(filler.size());
    } else {
      argument.kind = Argument::Kind::Local;
      argument.localBytes = filler.size() * type.bytes;
      if (argument.localBytes == 0)
        entry.fail("it needs a Size");
    }
  }
  return arguments;
}

void readT1References(const T1File &file, const ExpressionNames &names, Subject &subject) {
  std::vector<JsonValue> entries = t1Elements(file.kernel, "Arguments");
  MacroChoice first(names.parameters.size());
  Tolerance given = subject.tolerance;
  bool isGiven = given.relative || given.absolute;
  auto known = std::make_shared<std::vector<KnownResult>>();
  for (const JsonValue &reference : t1Elements(file.kernel, "ReferenceArguments")) {
    JsonValue name = reference.at("TargetName");
    auto target = llvm::find_if(entries, [&](const JsonValue &entry) {
      return textAt(entry, "Name", "") == name.string();
    });
    size_t index = target - entries.begin();
    if (target == entries.end() || subject.launch.arguments[index].kind != Argument::Kind::Buffer)
      name.fail("no Vector among the Arguments is named '" + name.string() + "'");
    DataType type = readType(*target);
    T1Filler filler(file, reference, type, names, first, {});
    known->push_back({index, filler.fill(subject.launch.arguments[index].data.size() / type.bytes),
                      isGiven ? given : readTolerance(reference)});
    if (known->size() == 1)
      subject.tolerance = known->front().tolerance;
  }
  subject.knownResults = std::move(known);
}

std::string t1ArgumentFormulas(const T1File &file) {
  std::string text;
  for (const JsonValue &entry : t1Elements(file.kernel, "Arguments"))
    for (const Formula &formula : formulasOf(entry))
      text += formula.text + "\n";
  return text;
}

} // namespace clfold
