#include "Analysis/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

constexpr Effects onMemory = Effect::ReadsMemory | Effect::WritesMemory;

bool isPartOfPlace(const Expr &node) {
  return llvm::is_contained(
      {Op::Brackets, Op::Element, Op::Member, Op::Dereference, Op::Variable, Op::Name}, node->op);
}

/// Whether the source reaches the place through a pointer, or names a variable that is not private.
bool isInMemory(const Expr &place) {
  auto hasEffect = [](const Expr &node) { return node->ownEffects.has(onMemory); };
  if (hasEffect(place) || llvm::any_of(place->parts, hasEffect))
    return true;
  llvm::SmallVector<Expr, 3> operands = place.operands();
  return !operands.empty() && isPartOfPlace(operands[0]) && isInMemory(operands[0]);
}

/// The source's effects stand on the tokens of the place that has them. `isExplained` says that
/// those of this node's own tokens belong to an access that is listed.
void collect(const Expr &node, bool isExplained, std::vector<MemoryAccess> &found) {
  if (!node.effects().has(onMemory))
    return;
  std::optional<MemoryAccess> access = accessOf(node);
  if (access)
    found.push_back(*access);
  else if (node->ownEffects.has(onMemory) && (!isExplained || node->isUncertain))
    found.push_back({{},
                     node->ownEffects.has(Effect::ReadsMemory),
                     node->ownEffects.has(Effect::WritesMemory)});
  bool isFirst = true;
  for (const Expr &part : node->parts) {
    bool leadsToPlace = !isText(part->op) && std::exchange(isFirst, false) && isPartOfPlace(part);
    collect(part, isText(part->op) ? isExplained : leadsToPlace && (access || isExplained), found);
  }
}

} // namespace

Expr rootOf(const Expr &place) {
  Expr inner = place.bare();
  if (inner.is(Op::Element) || inner.is(Op::Member) || inner.is(Op::Cast) || inner.is(Op::Load) ||
      inner.is(Op::Dereference) || (isInfix(inner->op) && inner.operand(0)->type.levels))
    return rootOf(inner.operand(0));
  return inner.is(Op::Variable) || inner.is(Op::Name) ? inner : Expr();
}

std::optional<MemoryAccess> accessOf(const Expr &node) {
  if (!node.is(Op::Load) && !node.is(Op::Assign) && !node.is(Op::Update))
    return std::nullopt;
  Expr place = node.operand(0).bare();
  if (!isPartOfPlace(place) || (place->space == AddressSpace::Private && !isInMemory(place)))
    return std::nullopt;
  return MemoryAccess{place, !node.is(Op::Assign), !node.is(Op::Load)};
}

std::vector<MemoryAccess> accessesOf(const Stmt &statement) {
  std::vector<MemoryAccess> found;
  if (!statement.code.empty())
    collect(statement.code, false, found);
  return found;
}

void Touched::add(const Stmt &root) {
  forEachStmt(root, [&](const Stmt &statement) {
    for (const MemoryAccess &access : accessesOf(statement)) {
      readsMemory |= access.reads;
      writesMemory |= access.writes;
    }
    forEachUse(statement, [&](const Variable &variable, Access access) {
      used.insert(&variable);
      if (access == Access::Declare || (mayWrite(access) && !variable.isParameter))
        written.insert(&variable);
    });
  });
}

bool Touched::conflictsWith(const Touched &large) const {
  return llvm::any_of(used, [&](auto *variable) { return large.written.contains(variable); }) ||
         llvm::any_of(written, [&](auto *variable) { return large.used.contains(variable); }) ||
         (readsMemory && large.writesMemory) || (writesMemory && large.readsMemory);
}

} // namespace clfold
