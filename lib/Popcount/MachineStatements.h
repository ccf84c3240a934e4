// Statements, variables and memory in the machine.
#pragma once

#include "Machine.h"

namespace clfold {

template <class Bit> void Machine<Bit>::execute(const clang::Stmt *statement) {
  using namespace clang;
  if (!statement || gaveUp || active.isFalse() || isa<NullStmt>(statement))
    return;
  if (const auto *expression = dyn_cast<Expr>(statement)) {
    evaluate(expression);
  } else if (isa<CompoundStmt, AttributedStmt>(statement)) {
    for (const Stmt *child : statement->children())
      execute(child);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : declarations->decls()) {
      require(isa<VarDecl>(declaration));
      declare(*cast<VarDecl>(declaration));
    }
  } else if (const auto *choice = dyn_cast<IfStmt>(statement)) {
    Bit condition = truth(choice->getCond());
    Bit other = active & ~condition;
    active = active & condition;
    execute(choice->getThen());
    std::swap(active, other);
    execute(choice->getElse());
    active = active | other;
  } else if (const auto *counted = dyn_cast<ForStmt>(statement)) {
    execute(counted->getInit());
    executeLoop(counted->getCond(), counted->getBody(), counted->getInc(), true);
  } else if (const auto *loop = dyn_cast<WhileStmt>(statement)) {
    executeLoop(loop->getCond(), loop->getBody(), nullptr, true);
  } else if (const auto *repeat = dyn_cast<DoStmt>(statement)) {
    executeLoop(repeat->getCond(), repeat->getBody(), nullptr, false);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    require(exit->getRetValue());
    Value value = plain(exit->getRetValue());
    result = result.lanes.empty() ? value : merge(active, value, result);
    active = Bit::constant(false);
  } else {
    require(exits && isa<BreakStmt, ContinueStmt>(statement));
    Bit &taken = isa<BreakStmt>(statement) ? exits->broke : exits->continued;
    taken = taken | std::exchange(active, Bit::constant(false));
  }
}

template <class Bit>
void Machine<Bit>::executeLoop(const clang::Expr *condition, const clang::Stmt *body,
                               const clang::Expr *step, bool testsFirst) {
  Exits own;
  llvm::SaveAndRestore innermost(exits, &own);
  const clang::Expr *drained = variableDrainedBy(condition, body);
  Bit entered = active;
  Value before;
  if (auto known = drained ? written.find(variableAt(drained)) : written.end();
      drained &&
      (known == written.end() ? !callDepth && setting.isPlain(*variableAt(drained)) && testsFirst
                              : !known->second.lanes.empty())) {
    own.drained = variableAt(drained);
    before = read(drained, false);
  }
  for (size_t trip = 0; !active.isFalse() && !gaveUp; ++trip) {
    if (trip > maxTrips) {
      overran = overran | active;
      require(!overran.isTrue());
      break;
    }
    own.running = active;
    if (condition && (trip || testsFirst)) {
      Bit goesOn = truth(condition);
      own.broke = own.broke | (active & ~goesOn);
      own.running = active = active & goesOn;
    }
    execute(body);
    active = active | std::exchange(own.continued, Bit::constant(false));
    execute(step);
  }
  active = active | own.broke;
  if (own.drained && written.count(own.drained))
    written[own.drained] =
        merge(entered, convert(number(0, drained->getType()), drained->getType()), before);
}

template <class Bit> void Machine<Bit>::declare(const clang::VarDecl &variable) {
  declaredHere.insert(&variable);
  if (setting.isView(variable))
    return;
  if (variable.getType()->isArrayType() || !variable.hasLocalStorage()) {
    require(setting.isFixed(variable));
    return;
  }
  typeOf(variable.getType());
  require(callDepth || setting.isPlain(variable));
  written.insert_or_assign(&variable, Value{});
  if (variable.hasInit()) {
    Value value = convert(evaluate(variable.getInit()), variable.getType());
    written.insert_or_assign(&variable, std::move(value));
  }
}

template <class Bit> auto Machine<Bit>::read(const clang::Expr *place, bool isTotal) -> Value {
  const clang::VarDecl *variable = variableAt(place);
  require(variable);
  if (auto known = written.find(variable); known != written.end()) {
    require(!known->second.lanes.empty());
    return known->second;
  }
  if (setting.isFixed(*variable)) {
    llvm::SaveAndRestore noInputs(callDepth, callDepth + 1);
    require(callDepth <= maxCallDepth);
    return convert(plain(variable->getInit()), variable->getType());
  }
  bool isCounted = llvm::any_of(
      inputs, [&](const Input &known) { return variableAt(known.source) == variable; });
  if (!isTotal || isCounted)
    return input(place->IgnoreParens());
  require(!callDepth && setting.isPlain(*variable));
  Value total = convert(number(0, variable->getType()), variable->getType());
  total.base = variable;
  total.exactBits = total.lanes[0].size();
  return written.insert_or_assign(variable, std::move(total)).first->second;
}

template <class Bit> void Machine<Bit>::write(const clang::Expr *place, Value value) {
  const clang::VarDecl *variable = variableAt(place);
  require(variable && (callDepth ? declaredHere.contains(variable) : setting.isPlain(*variable)));
  value = convert(std::move(value), variable->getType());
  auto known = written.find(variable);
  // Where a variable had no value, it may have any.
  bool isDrained = exits && exits->drained == variable && (active ^ exits->running).isFalse();
  if (!active.isTrue() && !isDrained && (known == written.end() || !known->second.lanes.empty())) {
    Value before = read(place, value.base == variable);
    value = merge(active, std::move(value), before);
  }
  written.insert_or_assign(variable, std::move(value));
}

template <class Bit> auto Machine<Bit>::input(const clang::Expr *source) -> Value {
  IntegerType type = typeOf(source->getType());
  auto giveUp = [&] {
    require(std::is_same_v<Bit, bits::Tests>);
    gaveUp = true;
    return number(0, source->getType());
  };
  auto isOwn = [&](const clang::VarDecl &variable) {
    return written.count(&variable) || declaredHere.contains(&variable);
  };
  if (gaveUp || callDepth || source->getType().isVolatileQualified() ||
      (!variableAt(source) && (mentions(source, isOwn) || source->HasSideEffects(ast))))
    return giveUp();
  for (const Input &known : inputs)
    if (isSameExpression(ast, *known.source, *source))
      return known.value;
  // The rewrite loads it in any case, so the original must too.
  if (inputs.size() == 2 || !(active.isTrue() || variableAt(source)))
    return giveUp();
  require(type.width >= 8 &&
          ast.getTypeSize(source->getType()) <= 64 * (type.lanes + (type.lanes == 3)) &&
          !mayBeAddressSized(ast, *source));
  inputs.push_back({source, splat(makeInput(inputs.size(), type.width), type)});
  return inputs.back().value;
}

template <class Bit> auto Machine<Bit>::load(const clang::Expr *place) -> Value {
  using namespace clang;
  place = place->IgnoreParens();
  if (const VarDecl *variable = variableAt(place))
    return read(place, variable == assigning);
  if (isa<CompoundLiteralExpr>(place))
    return evaluate(place);
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(place);
  if (subscript) {
    if (const std::vector<uint64_t> *table = setting.tableAt(*subscript->getBase()))
      return loadEntry(*table, *subscript);
    const VarDecl *pointer = variableAt(subscript->getBase()->IgnoreParenImpCasts());
    // A pointer from further out might name a variable that is hidden here.
    bool isView = pointer && declaredHere.contains(pointer) && setting.isView(*pointer);
    if (const Expr *whole = Setting::viewedBy(isView ? pointer->getInit() : subscript->getBase()))
      return loadPart(whole, *subscript);
  }
  const auto *component = dyn_cast<ExtVectorElementExpr>(place);
  const VarDecl *vector = component ? variableAt(component->getBase()) : nullptr;
  bool isComputed =
      component && (vector ? written.count(vector) : !component->getBase()->isLValue());
  return isComputed ? evaluate(place) : input(place);
}

template <class Bit>
auto Machine<Bit>::loadEntry(const std::vector<uint64_t> &table,
                             const clang::ArraySubscriptExpr &place) -> Value {
  Value index = plain(place.getIdx());
  size_t width = std::max<size_t>(64, index.lanes[0].size());
  Word position = bits::resize(index.lanes[0], width, index.isSigned);
  require(
      (active & ~bits::less(position, bits::constant<Bit>(table.size(), width), false)).isFalse());
  position.resize(std::max(1, llvm::bit_width(table.size() - 1)));
  IntegerType type = typeOf(place.getType());
  Word entry;
  if (bits::isConstant(position)) {
    entry = bits::lookUp<Bit>(table, position, position.size(), type.width);
  } else if (holdsCounts(table)) {
    // This spares a table of 65,536 entries as many operations.
    entry = bits::countOnes(position, type.width);
  } else {
    constexpr size_t countBits = 7;
    constexpr size_t maxEntries = 4096;
    require(table.size() <= maxEntries &&
            llvm::all_of(table, [](uint64_t value) { return value >> countBits == 0; }));
    entry = bits::resize(bits::lookUp<Bit>(table, position, position.size(), countBits), type.width,
                         false);
  }
  return convert(splat(entry, type), place.getType());
}

/// A byte of a variable, read through a pointer to it.
template <class Bit>
auto Machine<Bit>::loadPart(const clang::Expr *whole, const clang::ArraySubscriptExpr &place)
    -> Value {
  Value value = read(whole, false);
  Value index = plain(place.getIdx());
  IntegerType part = typeOf(place.getType());
  require(!value.base && !value.isAddressSized && value.lanes.size() == 1 && part.width == 8 &&
          part.lanes == 1 && value.lanes[0].size() > 8 && bits::isConstant(index.lanes[0]) &&
          !place.getType().isVolatileQualified());
  part.lanes = value.lanes[0].size() / part.width;
  uint64_t at = bits::valueAt(index.lanes[0], Bit::constant(true));
  require(at < part.lanes);
  return {{reinterpret(value, part).lanes[at]}, part.isSigned};
}

} // namespace clfold
