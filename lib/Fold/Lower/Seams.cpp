// PoCL 3.1 cuts a kernel into regions after LLVM has optimised it, and goes wrong where a lane's
// own branch is not well apart from the group's. The statements added here run on PoCL alone.
//
// - It copies the code after a join once for each edge from a branch that holds a barrier. If lanes
//   take different edges, they end up in different copies. LLVM makes such edges when it sinks the
//   last barriers of two branches into the join, or threads a branch through the join.
// - For each barrier that the group may skip, it walks back to a block that holds only a barrier
//   and a branch, and puts another barrier behind that. If a lane's branch has a block to itself,
//   the second such walk puts a barrier into one of its arms.
// - It aborts if a loop forks straight after a barrier, and both ways meet before the next one.
// - For a group of two, it crashes if a loop with a barrier begins with a loop without one.
//
// A second barrier costs PoCL nothing, but LLVM merges those of two branches. A volatile store is
// never merged.
#include "Lower/Isolate.h"
#include "Lower/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

constexpr const char *poclMacro = "POCL_DEVICE_ADDRESS_BITS";

bool holdsGroupJump(const Stmt &root) {
  return root.kind == Kind::Jump ||
         (steersGroup(root) && llvm::any_of(root.lists(), [](const Stmts *list) {
            return llvm::any_of(*list, holdsGroupJump);
          }));
}

bool isBoundary(const Stmt &statement) {
  return statement.kind == Kind::Barrier || steersGroup(statement);
}

bool shortCircuits(const Code &code) {
  return llvm::any_of(code.pieces, [](const Piece &piece) {
    return piece.text == "?" || piece.text == "&&" || piece.text == "||";
  });
}

/// Whether `*choice` holds a jump, and the group passes more than one test before the next barrier.
bool forksTwice(Stmts::const_iterator choice, Stmts::const_iterator end) {
  if (choice->kind != Kind::If || !holdsGroupJump(*choice))
    return false;
  auto next = std::find_if(choice + 1, end, isBoundary);
  auto isBranch = [](const Stmt &s) { return s.isCompound() && steersGroup(s); };
  return shortCircuits(choice->code) || llvm::any_of(choice->body, isBranch) ||
         llvm::any_of(choice->otherwise, isBranch) || (next != end && next->kind != Kind::Barrier);
}

Code inactive(std::string text) {
  return Code::of({.kind = Piece::Kind::Inactive, .text = std::move(text)});
}

class Seamer {
public:
  explicit Seamer(Function &function) : function(function) {}

  void run(bool isPocl) {
    visit(function.body.body, Start::Safe);
    if (!onPocl)
      return;
    Stmts list = declarations(isPocl);
    append(list, std::move(function.body.body));
    function.body.body = std::move(list);
  }

private:
  /// What the code at hand comes straight after.
  enum class Start : uint8_t { Safe, Barrier, Join, Branch };

  Code ifOnPocl() {
    if (!onPocl)
      onPocl = function.makeVariable("on_pocl", "const bool");
    return compose("if ($) ", {onPocl});
  }

  Stmt spareBarrier() { return {Kind::Barrier, ifOnPocl() + "barrier(CLK_LOCAL_MEM_FENCE)"}; }

  Code uniqueStore() {
    if (!seamNumber)
      seamNumber = function.makeVariable("seam", "volatile int");
    return compose("$ = $", {Code(seamNumber, Access::Write), ++seams});
  }

  /// The barrier keeps the store out of the next region, which could not be vectorised with it.
  Stmt openingSeam() {
    return {.kind = Kind::Barrier,
            .code = ifOnPocl() + "{ " + uniqueStore() + "; barrier(CLK_LOCAL_MEM_FENCE); }",
            .isExpression = false};
  }

  Stmt closingSeam() {
    ++closingSeams;
    return makeSimple(ifOnPocl() + uniqueStore());
  }

  /// The branch that this parse takes comes first, so that it declares the name.
  Stmts declarations(bool isPocl) const {
    Code name = onPocl;
    name.pieces[0].isInactive = true;
    auto value = [](bool truth) { return std::string(truth ? "true" : "false"); };
    Stmts list =
        listOf(Stmt{.code = inactive((isPocl ? "#ifdef " : "#ifndef ") + std::string(poclMacro)),
                    .isExpression = false},
               makeDeclare(onPocl, value(isPocl)),
               Stmt{.code = inactive("#else") + Code::of({.kind = Piece::Kind::Line, .index = 1}) +
                            Code::of({.kind = Piece::Kind::Comment, .text = "const bool "}) + name +
                            inactive(" = " + value(!isPocl) + ";\n#endif"),
                    .isExpression = false});
    list[0].leading.push_back({"// PoCL needs help to tell the group's branches from a lane's."});
    if (seamNumber)
      append(list, listOf(makeDeclare(seamNumber), makeSimple(compose("(void)&$", {seamNumber}))));
    return list;
  }

  bool letsLanesBranch(const Stmt &root) const {
    bool isRagged = false;
    for (unsigned d = 0; d < dimensionCount; ++d)
      isRagged |= function.mapping.isRagged(d);
    bool branches = false;
    forEachStmt(root, [&](const Stmt &loop) {
      if (loop.kind == Kind::ItemLoop)
        forEachStmt(loop, [&](const Stmt &statement) {
          branches |= isRagged || statement.kind == Kind::If || statement.kind == Kind::Loop ||
                      statement.kind == Kind::Switch || shortCircuits(statement.code);
        });
    });
    return branches;
  }

  void separateFrom(Start start, Stmts &out) {
    if (start == Start::Branch)
      return out.push_back(openingSeam());
    if (start == Start::Join)
      out.push_back(spareBarrier());
    if (start != Start::Safe && mayBeSkipped)
      out.push_back(spareBarrier());
  }

  /// Returns what the code after the list comes after.
  Start visit(Stmts &list, Start start) {
    Stmts out;
    bool followsBarrier = false;
    bool followsStore = false;
    for (auto at = list.begin(); at != list.end();) {
      auto end = std::find_if(at, list.end(), isBoundary);
      if (std::any_of(at, end, [&](const Stmt &s) { return letsLanesBranch(s); }))
        separateFrom(std::exchange(start, Start::Safe), out);
      else if (followsStore && std::any_of(at, end, holdsItemLoop))
        out.push_back(spareBarrier());
      std::move(at, end, std::back_inserter(out));
      if (end == list.end())
        break;
      if (end->kind == Kind::Jump && followsBarrier)
        out.push_back(closingSeam());
      // The top of a loop that LLVM cannot rotate is a join, of its entry and its end.
      if (followsBarrier && end->kind == Kind::Loop &&
          (end->code.empty() || startOfBody(*end) == Start::Branch))
        out.push_back(closingSeam());
      uint64_t before = closingSeams;
      if (isInLoop && followsBarrier && forksTwice(end, list.end()))
        out.push_back(closingSeam());
      followsBarrier = end->holdsBarrier();
      start = visitBoundary(*end, start);
      followsStore = closingSeams != before;
      out.push_back(std::move(*end));
      at = end + 1;
    }
    list = std::move(out);
    return start;
  }

  /// LLVM moves a loop's test to its end if that is one short block. The body then begins with the
  /// values that pass from trip to trip, and these keep a lane's branch company.
  Start startOfBody(const Stmt &statement) const {
    constexpr size_t maxPiecesInShortTest = 24;
    const Code &test = statement.code;
    if (statement.kind != Kind::Loop || shortCircuits(test) ||
        test.effects.has(Effect::ReadsMemory) || test.pieces.size() > maxPiecesInShortTest)
      return Start::Branch;
    return function.mapping.physical.items() == 2 ? Start::Barrier : Start::Safe;
  }

  Start visitBoundary(Stmt &statement, Start start) {
    // What two branches begin with may be moved in front of them, barriers too.
    if (statement.kind == Kind::Barrier)
      return start == Start::Branch ? start : Start::Barrier;
    if (statement.kind == Kind::Block)
      return visit(statement.body, start);
    bool jumps = holdsGroupJump(statement);
    bool runsAlways = statement.isBounded && !jumps && !statement.code.empty();
    {
      llvm::SaveAndRestore inside(mayBeSkipped, mayBeSkipped || !runsAlways);
      llvm::SaveAndRestore looping(isInLoop, isInLoop || statement.kind == Kind::Loop);
      visit(statement.body, startOfBody(statement));
      visit(statement.otherwise, Start::Branch);
    }
    if (statement.kind == Kind::Loop && function.mapping.physical.items() == 2)
      statement.body.insert(statement.body.begin(), spareBarrier());
    if (!statement.otherwise.empty() && !statement.body.empty() &&
        statement.body.back().kind != Kind::Jump)
      statement.body.push_back(closingSeam());
    if (statement.kind == Kind::Loop && !jumpsTo(statement, function.body.target))
      return runsAlways ? Start::Barrier : Start::Join;
    mayBeSkipped |= jumps;
    return jumps ? Start::Branch : Start::Join;
  }

  Function &function;
  bool mayBeSkipped = false;
  bool isInLoop = false;
  Variable *onPocl = nullptr;
  Variable *seamNumber = nullptr;
  uint64_t seams = 0;
  uint64_t closingSeams = 0;
};

} // namespace

void addSeams(Function &function, const std::function<bool(std::string_view)> &isMacro) {
  summarise(function.body);
  if (function.body.holdsBarrier() && function.mapping.physical.items() > 1)
    Seamer(function).run(isMacro(poclMacro));
}

} // namespace clfold
