#include "Lift/GroupOperations.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {

namespace {

Stmt localBarrier() { return makeBarrier("CLK_LOCAL_MEM_FENCE"); }

/// Limits are written out, since a program may define INT_MAX and INFINITY as it likes.
std::string extremeOf(const ScalarType &type, bool isHighest) {
  std::string sign = isHighest ? "" : "-";
  if (type.name == "half" || type.name == "float" || type.name == "double")
    return !type.isFinite    ? "(" + sign + "1.0f / 0.0f)"
           : type.bytes == 2 ? sign + "65504.0f"
           : type.bytes == 4 ? sign + "0x1.fffffep127f"
                             : sign + "0x1.fffffffffffffp1023";
  if (type.name.starts_with('u') || type.name == "size_t")
    return isHighest ? "(" + type.name + ")-1" : "0";
  std::string highest = "0x7" + std::string(2 * type.bytes - 1, 'f');
  return isHighest ? highest : "-" + highest + " - 1";
}

} // namespace

struct GroupOperations::Operation {
  std::function<Code(const Code &, const Code &)> combine;
  std::string identity;

  static std::optional<Operation> find(llvm::StringRef name, const ScalarType &type) {
    auto infix = [](const char *pattern) {
      return [pattern](const Code &left, const Code &right) {
        return compose(pattern, {left, right});
      };
    };
    if (name == "add")
      return Operation{infix("$ + $"), "0"};
    if (name == "min")
      return Operation{lesserOf, extremeOf(type, true)};
    if (name == "max")
      return Operation{greaterOf, extremeOf(type, false)};
    if (name == "any")
      return Operation{infix("$ || $"), "0"};
    if (name == "all")
      return Operation{infix("$ && $"), "1"};
    return std::nullopt;
  }
};

Code GroupOperations::slot(const ScalarType &type, uint64_t count, Code index, Effect access) {
  Scratch &array = scratch[type.name];
  if (!array.variable) {
    array.variable = function.makeVariable("group_" + type.name + "s", "__local " + type.name);
    array.variable->storage = Storage::Shared;
    array.elementBytes = type.bytes;
  }
  array.count = std::max(array.count, count);
  return withEffects(compose("$[$]", {{array.variable, Access::Mention}, std::move(index)}),
                     access);
}

Stmt GroupOperations::storeSlot(const ScalarType &type, uint64_t count, Code index, Code value) {
  return makeSimple(slot(type, count, std::move(index), Effect::WritesMemory) + " = " +
                    std::move(value));
}

Stmt GroupOperations::byFirstItem(Stmts work) {
  return makeIf(ids.answer(Builtin::LocalLinearId) + " == 0", std::move(work));
}

/// Each lane combines its own items in one slot, and then the first item combines the slots.
Code GroupOperations::reduce(const ScalarType &type, const Operation &operation, const Code &value,
                             Stmts &out) {
  uint64_t lanes = function.mapping.physical.items();
  auto load = [&](Code index) { return slot(type, lanes, std::move(index), Effect::ReadsMemory); };
  Code own = laneId(function.mapping);
  Code id = ids.answer(Builtin::LocalLinearId);
  out.push_back(makeIf(id + " < " + lanes, listOf(storeSlot(type, lanes, id, operation.identity))));
  out.push_back(localBarrier());
  out.push_back(storeSlot(type, lanes, own, operation.combine(load(own), value)));
  out.push_back(localBarrier());
  if (lanes > 1) {
    Variable *lane = function.makeVariable("lane", "int");
    Variable *total = function.makeVariable("running", type.name);
    Stmt term = makeAssign(total, operation.combine(total, load(lane)));
    out.push_back(
        byFirstItem(listOf(makeDeclare(total, operation.identity),
                           makeCountedLoop(function, lane, "0", lanes, 1, listOf(std::move(term))),
                           storeSlot(type, lanes + 1, lanes, total))));
    out.push_back(localBarrier());
  }
  // The total has a slot of its own, since a compiler may load the others ahead of the test.
  return load(lanes > 1 ? lanes : 0);
}

Code GroupOperations::scan(const ScalarType &type, const Operation &operation, bool inclusive,
                           const Code &value, Stmts &out) {
  uint64_t items = function.mapping.logical.items();
  Code id = ids.answer(Builtin::LocalLinearId);
  out.push_back(storeSlot(type, items, id, value));
  out.push_back(localBarrier());

  Variable *total = function.makeVariable("running", type.name);
  Variable *position = function.makeVariable("position", "int");
  Variable *term = function.makeVariable("term", type.name);
  Stmts trip = listOf(makeDeclare(term, slot(type, items, position, Effect::ReadsMemory)),
                      makeAssign(total, operation.combine(total, term)));
  trip.insert(trip.begin() + (inclusive ? 2 : 1), storeSlot(type, items, position, total));
  out.push_back(
      byFirstItem(listOf(makeDeclare(total, operation.identity),
                         makeCountedLoop(function, position, "0", items, 1, std::move(trip)))));
  out.push_back(localBarrier());
  return slot(type, items, id, Effect::ReadsMemory);
}

Code GroupOperations::broadcast(const ScalarType &type, const std::vector<Code> &arguments,
                                Stmts &out) {
  // With fewer ids than dimensions, the last one counts on through those that remain.
  Code wanted = arguments.back();
  for (size_t at = arguments.size() - 1; at-- > 1;)
    wanted = compose("($ * $ + $)", {wanted, function.mapping.logical[at - 1], arguments[at]});
  out.push_back(makeIf(ids.answer(Builtin::LocalLinearId) + " == " + wanted,
                       listOf(storeSlot(type, 1, "0", arguments.front()))));
  out.push_back(localBarrier());
  return slot(type, 1, "0", Effect::ReadsMemory);
}

Variable *GroupOperations::collective(std::string_view name, const ScalarType &type,
                                      const std::vector<Code> &arguments, Stmts &out) {
  llvm::StringRef kind = name;
  kind.consume_front("work_group_");
  std::optional<Operation> operation = Operation::find(kind.substr(kind.rfind('_') + 1), type);
  if (!operation && kind != "broadcast")
    return nullptr;
  size_t first = out.size();
  Code value;
  if (!operation)
    value = broadcast(type, arguments, out);
  else if (kind.starts_with("scan_"))
    value = scan(type, *operation, kind.starts_with("scan_inclusive"), arguments.front(), out);
  else
    value = reduce(type, *operation, arguments.front(), out);
  out[first].leading.push_back({"// " + std::string(name)});
  Variable *result = function.makeVariable(kind.str() + "_result", type.name);
  out.push_back(makeDeclare(result, std::move(value)));
  // This frees the slots. Kernels also lean on the barrier that drivers put in a collective.
  out.push_back(makeBarrier("CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"));
  return result;
}

void GroupOperations::copy(const Code &to, const Code &toStride, const Code &from,
                           const Code &fromStride, const Code &count, Stmts &out) {
  Variable *element = function.makeVariable("element", "size_t");
  auto at = [&](const Code &pointer, const Code &stride) {
    return compose("$[$$]", {pointer, element, stride.empty() ? Code() : " * " + stride});
  };
  Stmt move = makeSimple(withEffects(at(to, toStride) + " = " + at(from, fromStride),
                                     Effect::ReadsMemory | Effect::WritesMemory));
  out.push_back(makeCountedLoop(function, element, ids.answer(Builtin::LocalLinearId), count,
                                function.mapping.logical.items(), listOf(std::move(move))));
}

Stmts GroupOperations::declarations() {
  Stmts list;
  for (auto &[type, array] : scratch) {
    array.variable->written.suffix = compose("[$]", {array.count});
    function.addedLocalBytes += array.count * array.elementBytes;
    list.push_back(makeDeclare(array.variable));
  }
  return list;
}

} // namespace clfold
