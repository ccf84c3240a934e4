#include "IR/Type.h"

#include <tuple>

namespace clfold {

Type Type::pointerInto(AddressSpace target) const {
  return {kind, bits, components, isPointerSized, static_cast<uint8_t>(levels + 1), target};
}

Type Type::pointee() const {
  if (levels <= 1)
    return levels ? Type{kind, bits, components, isPointerSized} : Type();
  return {kind, bits, components, isPointerSized, static_cast<uint8_t>(levels - 1), space};
}

std::string Type::name() const {
  if (levels)
    return std::string(leadsToVolatile ? "volatile " : "") + keywordOf(space) +
           (leadsToConst ? " const " : " ") + pointee().name() + " *";
  std::string count = components > 1 ? std::to_string(components) : "";
  const char *integer = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  switch (kind) {
  case Kind::Void: return "void";
  case Kind::Bool: return "bool";
  case Kind::Signed: return isPointerSized ? "ptrdiff_t" : integer + count;
  case Kind::Unsigned: return isPointerSized ? "size_t" : "u" + (integer + count);
  case Kind::Float: return (bits == 16 ? "half" : bits == 32 ? "float" : "double") + count;
  case Kind::Other: break;
  }
  return "?";
}

Type commonType(Type left, Type right) {
  if (left.levels || right.levels)
    return left.levels ? left : right;
  if (left.isUnknown() || right.isUnknown())
    return {};
  auto rank = [](Type type) {
    return std::tuple(type.components, type.kind == Type::Kind::Float, type.bits, type.kind,
                      !type.isPointerSized);
  };
  Type wider = rank(left) < rank(right) ? right : left;
  return rank(wider) < rank(intType) ? intType : wider;
}

const char *keywordOf(AddressSpace space) {
  switch (space) {
  case AddressSpace::Global: return "__global";
  case AddressSpace::Local: return "__local";
  case AddressSpace::Constant: return "__constant";
  case AddressSpace::Generic: return "__generic";
  case AddressSpace::Private: break;
  }
  return "__private";
}

} // namespace clfold
