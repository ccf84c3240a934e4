#include "Trace.h"

#include "Analysis/Memory.h"
#include "Analysis/Values.h"
#include "IR/Printer.h"
#include "clfold/Rewrite/PrintedCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;
using Notes = std::vector<std::string>;

std::string section(const Function &function, const std::string &title,
                    std::function<Notes(const Stmt &)> notes) {
  PrintOptions options{[](std::string_view) { return false; }, std::move(notes)};
  return "// " + title + "\n" + plainText(print(function, options)) + "\n";
}

const char *nameOf(Storage storage) {
  switch (storage) {
  case Storage::Lane: return "one for each lane";
  case Storage::Loop: return "lives in this loop";
  case Storage::Recomputed: return "recomputed";
  case Storage::Array: return "one for each item";
  default: return nullptr;
  }
}

Notes decisionsOn(const Stmt &statement, Stage stage) {
  Notes notes;
  if (statement.isBounded && stage < Stage::Split)
    notes.emplace_back("ends soon");
  if (statement.isSealed && stage < Stage::Shaped)
    notes.emplace_back("sealed");
  if (stage == Stage::Classified && (statement.isPerItem || statement.isDivergent))
    notes.emplace_back(statement.isPerItem ? "per item" : "divergent");
  if (stage == Stage::Placed && statement.kind == Kind::Declare)
    if (const char *storage = nameOf(statement.variable->storage))
      notes.emplace_back(storage);
  return notes;
}

/// Such as `(+:int l (convert:int c))`.
std::string structureOf(const Expr &node) {
  if (node.operands().empty() || node.is(Op::Integer) || node.is(Op::Query))
    return node.size() > 8 ? "..." : tokenText(print(node));
  std::string text = "(" + std::string(node.is(Op::Update) ? nameOf(node->combination) : "") +
                     std::string(node.is(Op::Update) ? "=" : nameOf(node->op)) + ":" +
                     node->type.name();
  for (const Expr &operand : node.operands())
    text += " " + structureOf(operand);
  return text + ")";
}

std::string describe(const Value &value) {
  Notes parts;
  if (value.form) {
    Notes terms;
    for (const auto &[symbol, factor] : value.form->terms)
      terms.push_back((factor == 1 ? "" : std::to_string(factor) + " * ") +
                      (symbol.variable
                           ? symbol.variable->name
                           : llvm::formatv("{0}({1})", nameOf(symbol.query), symbol.dimension)));
    if (value.form->constant || terms.empty())
      terms.push_back(std::to_string(value.form->constant));
    parts.push_back("is " + llvm::join(terms, " + "));
    if (value.wrapsAt)
      parts.push_back("in its lowest " + std::to_string(value.wrapsAt) + " bits");
  }
  if (value.range)
    parts.push_back(llvm::formatv("within {0}..{1}", value.range->lowest, value.range->highest));
  return llvm::join(parts, ", ");
}

std::string describe(const MemoryAccess &access) {
  std::string verb = !access.writes ? "reads " : access.reads ? "changes " : "writes ";
  if (access.place.empty())
    return verb + "any memory";
  Expr root = rootOf(access.place);
  return verb + keywordOf(access.place->space) + " memory" +
         (root.empty() ? "" : " through " + tokenText(print(root)));
}

} // namespace

std::string traceOf(const Function &function, std::string_view name, std::string_view pass,
                    Stage stage) {
  return section(function, llvm::formatv("{0} after {1}", name, pass),
                 [&](const Stmt &statement) { return decisionsOn(statement, stage); });
}

std::string traceOfFacts(Program &program, const Function &function, std::string_view name) {
  Values values(program, function, Reliance::Estimate);
  return section(function, llvm::formatv("{0} with its facts", name), [&](const Stmt &statement) {
    Notes notes;
    if (!statement.code.empty() && statement.kind != Kind::Barrier)
      notes.push_back(structureOf(statement.code));
    const Stmt &declaration = statement.init.empty() ? statement : statement.init.front();
    if (declaration.kind == Kind::Declare)
      if (std::string value = describe(values.of(*declaration.variable)); !value.empty())
        notes.push_back(declaration.variable->name + " " + value);
    for (const MemoryAccess &access : accessesOf(statement))
      notes.push_back(describe(access));
    return notes;
  });
}

} // namespace clfold
