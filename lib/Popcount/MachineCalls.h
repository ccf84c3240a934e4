// Calls of the user's functions, and of built-ins, in the machine.
#pragma once

#include "Machine.h"

#include "llvm/ADT/StringSwitch.h"

namespace clfold {

template <class Bit>
auto Machine<Bit>::reinterpret(const Value &value, IntegerType type) const -> Value {
  require(!value.isAddressSized && !type.isAddressSized &&
          type.width * type.lanes == value.lanes[0].size() * value.lanes.size());
  if (type.lanes == value.lanes.size())
    return {value.lanes, type.isSigned};
  require(!hasVectorInput() && type.lanes != 3 && value.lanes.size() != 3);
  Word all;
  for (const Word &lane : setting.isBigEndian
                              ? std::vector<Word>(value.lanes.rbegin(), value.lanes.rend())
                              : value.lanes)
    llvm::append_range(all, lane);
  Value view{{}, type.isSigned};
  for (auto lane = all.begin(); lane != all.end(); lane += type.width)
    view.lanes.emplace(setting.isBigEndian ? view.lanes.begin() : view.lanes.end(), lane,
                       lane + type.width);
  setting.dependsOnByteOrder = true;
  return view;
}

template <class Bit> auto Machine<Bit>::evaluateCall(const clang::CallExpr &call) -> Value {
  const clang::FunctionDecl *callee = definitionOfCallee(call);
  if (!callee)
    return evaluateBuiltin(builtinNameOf(call), call);
  require(callDepth < maxCallDepth && call.getNumArgs() == callee->getNumParams() &&
          !setting.settled.contains(callee));
  llvm::MapVector<const clang::VarDecl *, Value> frame;
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    frame.insert({callee->getParamDecl(i),
                  convert(plain(call.getArg(i)), callee->getParamDecl(i)->getType())});
    declaredHere.insert(callee->getParamDecl(i));
  }
  if (!llvm::is_contained(callees, callee))
    callees.push_back(callee);
  std::swap(written, frame);
  llvm::SaveAndRestore deeper(callDepth, callDepth + 1);
  llvm::SaveAndRestore outerActive(active);
  llvm::SaveAndRestore outerResult(result, Value());
  llvm::SaveAndRestore<Exits *> outerExits(exits, nullptr);
  execute(callee->getBody());
  if (gaveUp)
    result = number(0, call.getType());
  require(gaveUp || (active.isFalse() && !result.lanes.empty()));
  std::swap(written, frame);
  active = outerActive.get();
  return convert(result, callee->getReturnType());
}

template <class Bit>
auto Machine<Bit>::evaluateBuiltin(llvm::StringRef name, const clang::CallExpr &call) -> Value {
  if (name.starts_with("convert_") && !name.contains("_sat") && call.getNumArgs() == 1)
    return convert(plain(call.getArg(0)), call.getType());
  unsigned arity = llvm::StringSwitch<unsigned>(name)
                       .Case("clz", 1)
                       .Case("ctz", 1)
                       .Case("min", 2)
                       .Case("max", 2)
                       .Case("rotate", 2)
                       .Case("select", 3)
                       .Case("bitselect", 3)
                       .Default(0);
  require(arity && call.getNumArgs() == arity);
  IntegerType type = typeOf(call.getType());
  std::vector<Value> operands;
  for (const clang::Expr *argument : call.arguments()) {
    operands.push_back(plain(argument));
    require(!operands.back().isAddressSized && operands.back().lanes.size() == type.lanes);
  }
  Value value{{}, type.isSigned};
  for (size_t lane = 0; lane < type.lanes; ++lane) {
    auto operand = [&](size_t index) -> const Word & { return operands[index].lanes[lane]; };
    Word word = operand(0);
    if (arity == 1) {
      word = bits::countZeros(std::move(word), /*leading=*/name == "clz");
    } else if (name == "rotate") {
      word = bits::rotate(std::move(word), operand(1));
    } else if (arity == 2) {
      Bit isLess = bits::less(word, operand(1), type.isSigned);
      word = bits::choose(name == "min" ? isLess : ~isLess, std::move(word), operand(1));
    } else if (name == "select") {
      word = bits::choose(type.lanes > 1 ? operand(2).back() : bits::any(operand(2)), operand(1),
                          word);
    } else {
      for (size_t i = 0; i < word.size(); ++i)
        word[i] = operand(2)[i].choose(operand(1)[i], word[i]);
    }
    value.lanes.push_back(std::move(word));
  }
  return value;
}

} // namespace clfold
