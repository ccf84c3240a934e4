#include "Lift/WorkItems.h"

#include "clfold/Frontend/Diagnostic.h"

namespace clfold {

namespace {

using PerDimension = std::function<Code(unsigned)>;

Code linearId(unsigned dimensions, const PerDimension &id, const PerDimension &size) {
  Code sum = id(dimensions - 1);
  for (unsigned d = dimensions - 1; d-- > 0;)
    sum = compose("($ * $ + $)", {sum, size(d), id(d)});
  return sum;
}

Code linearId(const Size &size, const PerDimension &id) {
  return linearId(size.dimensions(), id, [&](unsigned d) { return size[d]; });
}

} // namespace

Code laneId(const Mapping &mapping) {
  auto id = [](unsigned d) { return compose("get_local_id($)", {d}); };
  return withEffects(linearId(mapping.physical, id), Effect::Varies);
}

std::string WorkItems::nameFor(std::string_view stem, std::string_view inOneDimension,
                               const Mapping &mapping, unsigned dimension) {
  if (mapping.logical.dimensions() == 1)
    return std::string(inOneDimension);
  return std::string(stem) + "_" + "xyz"[dimension];
}

WorkItems::WorkItems(Function &function, bool isClone)
    : function(function), mapping(function.mapping), isClone(isClone) {
  for (unsigned d = 0; d < dimensionCount; ++d) {
    if (!mapping.folds(d))
      continue;
    Variable *id = function.makeVariable(nameFor("local", "local_id", mapping, d), "const size_t");
    id->storage = Storage::LocalId;
    id->isUniform = false;
    id->localIdDimension = d;
    function.localIds[d] = id;
  }
}

bool WorkItems::changes(uint64_t dimension) const {
  return dimension < dimensionCount && mapping.folds(dimension);
}

Code WorkItems::globalId(unsigned dimension) const {
  // OpenCL 1.0 has no offsets.
  Code offset = function.version > 100 ? compose("get_global_offset($) + ", {dimension}) : Code();
  return compose("$get_group_id($) * $ + $",
                 {offset, dimension, mapping.logical[dimension], function.localIds[dimension]});
}

Code WorkItems::answer(Builtin query, unsigned dimension) {
  bool folded = mapping.folds(dimension);
  switch (query) {
  case Builtin::LocalId:
    return folded ? Code(function.localIds[dimension])
                  : withEffects(compose("get_local_id($)", {dimension}), Effect::Varies);
  case Builtin::GlobalId:
    if (!folded)
      return withEffects(compose("get_global_id($)", {dimension}), Effect::Varies);
    if (isClone)
      return bracketed(globalId(dimension));
    if (!globalIds[dimension])
      globalIds[dimension] =
          function.makeVariable(nameFor("global", "global_id", mapping, dimension), "const size_t");
    return globalIds[dimension];
  case Builtin::LocalSize: return compose("(size_t)$", {mapping.logical[dimension]});
  case Builtin::GlobalSize:
    return compose("(get_num_groups($) * $)", {dimension, mapping.logical[dimension]});
  default: throw InternalError("a work-item function takes no dimension");
  }
}

Code WorkItems::answer(Builtin query) {
  const Size &size = mapping.logical;
  switch (query) {
  case Builtin::LocalLinearId:
    return linearId(size, [&](unsigned d) { return answer(Builtin::LocalId, d); });
  case Builtin::GlobalLinearId:
    return linearId(
        dimensionCount,
        [&](unsigned d) {
          return compose("(get_group_id($) * $ + $)", {d, size[d], answer(Builtin::LocalId, d)});
        },
        [&](unsigned d) { return answer(Builtin::GlobalSize, d); });
  // Each trip of the item loops runs the device's sub-groups once more.
  case Builtin::SubGroupId:
    return withEffects(compose("((uint)($ / $) * get_num_sub_groups() + get_sub_group_id())",
                               {answer(Builtin::LocalLinearId), mapping.physical.items()}),
                       Effect::Varies | Effect::SubGroup);
  case Builtin::SubGroupCount:
    return compose("(get_num_sub_groups() * $)", {mapping.trips().items()});
  case Builtin::MaxSubGroupSize:
    return bracketed(
        lesserOf("get_max_sub_group_size()", compose("$u", {mapping.physical.items()})));
  default: throw InternalError("a work-item function needs a dimension");
  }
}

Code WorkItems::withoutConstant(Builtin query, unsigned dimension, const Code &answer) const {
  if (query == Builtin::LocalSize) {
    Code size = compose("get_local_size($)", {dimension});
    uint64_t added = mapping.logical[dimension] - mapping.physical[dimension];
    return added ? compose("($ + $)", {size, added}) : size;
  }
  bool isLoopCounter = query == Builtin::LocalId
                           ? mapping.folds(dimension) && mapping.physical[dimension] == 1
                           : query == Builtin::LocalLinearId && mapping.physical.items() == 1;
  return isLoopCounter ? compose("(get_local_id($) + $)", {dimension, answer}) : answer;
}

Stmts WorkItems::declarations() const {
  Stmts list;
  for (unsigned d = 0; d < dimensionCount; ++d)
    if (globalIds[d])
      list.push_back(makeDeclare(globalIds[d], globalId(d)));
  return list;
}

} // namespace clfold
