// Collectives and async copies, written as barriers and code for single items.
#pragma once

#include "Lift/WorkItems.h"

#include <map>

namespace clfold {

struct ScalarType {
  std::string name; ///< As OpenCL C spells it: uint, float.
  uint64_t bytes = 0;
  bool isFinite = false; ///< A float of which the compiler may assume that it is never infinite.
};

class GroupOperations {
public:
  GroupOperations(Function &function, WorkItems &ids) : function(function), ids(ids) {}

  /// Appends the work_group_ function `name` to `out`, and returns the variable that holds its
  /// result. The arguments are variables. Returns null if the operation is unknown.
  Variable *collective(std::string_view name, const ScalarType &type,
                       const std::vector<Code> &arguments, Stmts &out);

  /// The items copy `count` elements between them. A stride is empty if it is one.
  void copy(const Code &to, const Code &toStride, const Code &from, const Code &fromStride,
            const Code &count, Stmts &out);

  /// The local memory that the collectives use, to stand at the top of the kernel.
  Stmts declarations();

private:
  struct Operation;

  Code slot(const ScalarType &type, uint64_t count, Code index, Effect access);
  Stmt storeSlot(const ScalarType &type, uint64_t count, Code index, Code value);
  Stmt byFirstItem(Stmts work);
  Code reduce(const ScalarType &type, const Operation &operation, const Code &value, Stmts &out);
  Code scan(const ScalarType &type, const Operation &operation, bool inclusive, const Code &value,
            Stmts &out);
  Code broadcast(const ScalarType &type, const std::vector<Code> &arguments, Stmts &out);

  struct Scratch {
    Variable *variable = nullptr;
    uint64_t count = 0;
    uint64_t elementBytes = 0;
  };

  Function &function;
  WorkItems &ids;
  std::map<std::string, Scratch> scratch;
};

} // namespace clfold
