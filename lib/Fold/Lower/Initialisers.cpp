// C can assign neither arrays, nor lists in braces, nor structs with const members. Such a value
// initialises a temporary of the written type, which is then copied.
#include "Lower/Passes.h"

namespace clfold {
namespace {

Stmt copyElements(Function &function, const Code &to, const Code &from, unsigned rank) {
  if (rank == 0)
    return makeSimple(to + " = " + from);
  Variable *index = function.makeVariable("element", "size_t");
  Code subscript = compose("[$]", {index});
  return makeCountedLoop(
      function, index, "0", compose("sizeof $ / sizeof $[0]", {from, from}), 1,
      listOf(copyElements(function, to + subscript, from + subscript, rank - 1)));
}

Stmt copyBytes(Function &function, const Code &to, const Code &from) {
  Variable *index = function.makeVariable("byte", "size_t");
  Code copy = compose("((__private uchar *)&$)[$] = ((__private const uchar *)&$)[$]",
                      {to, index, from, index});
  return makeCountedLoop(function, index, "0", "sizeof " + from, 1,
                         listOf(makeSimple(std::move(copy))));
}

Stmt lower(Function &function, Stmt statement) {
  Variable &variable = *statement.variable;
  Code to(&variable, Access::Write);
  if (!statement.isBraced && !variable.rank && !variable.hasConstMember)
    return makeSimple(to + " = " + std::move(statement.code));
  Variable *initial = function.makeVariable("initial_" + variable.name, {});
  initial->written = variable.written;
  // A list may read its own earlier elements, which are in the temporary until it is copied.
  for (Piece &piece : statement.code.pieces)
    if (piece.variable == &variable && piece.access == Access::Read)
      piece.variable = initial;
  Stmt copy = variable.hasConstMember ? copyBytes(function, to, initial)
                                      : copyElements(function, to, initial, variable.rank);
  return makeBlock(listOf(makeDeclare(initial, std::move(statement.code)), std::move(copy)));
}

} // namespace

void lowerInitialisers(Function &function) {
  forEachStmt(function.body, [&](Stmt &statement) {
    if (statement.kind != Stmt::Kind::Initialise)
      return;
    std::vector<Trivia> leading = std::move(statement.leading);
    std::string trailing = std::move(statement.trailing);
    statement = lower(function, std::move(statement));
    statement.leading = std::move(leading);
    statement.trailing = std::move(trailing);
  });
}

} // namespace clfold
