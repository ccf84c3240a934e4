// The shape of the item loops: one loop for each folded dimension, with x innermost.
#include "Analysis/Fences.h"
#include "Lift/WorkItems.h"
#include "Lower/Passes.h"
#include "clfold/Rewrite/Comments.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

/// Unrolling turns the per-item arrays into registers, but costs build time.
constexpr uint64_t defaultUnrolledTrips = 16;
constexpr size_t maxUnrolledPieces = 8'000;

class Shaper {
public:
  Shaper(Function &function, std::optional<uint64_t> unroll)
      : function(function), mapping(function.mapping), trips(mapping.trips()), unroll(unroll),
        maySignal(function.body.effects.has(Effect::Ordered)) {
    for (unsigned d = dimensionCount; d-- > 0;)
      if (mapping.folds(d)) {
        function.items[d] =
            function.makeVariable(WorkItems::nameFor("item", "item", mapping, d), "int");
        innermost = d;
      }
  }

  void shape(Stmt &statement) {
    for (Stmts *list : statement.lists()) {
      separateRegions(*list);
      for (Stmt &child : *list)
        shape(child);
    }
    if (statement.kind == Kind::ItemLoop)
      statement = nest(std::move(statement));
    else if (statement.kind == Kind::Barrier && mapping.physical.items() == 1)
      weaken(statement);
  }

private:
  /// A lone lane sees its own stores, but not those to an image. And kernels lean on a global fence
  /// to keep their stores ahead of an atomic that tells other groups of them.
  void weaken(Stmt &barrier) const {
    FenceReach reach = reachOf(barrier);
    if (reach == FenceReach::Global && maySignal)
      barrier.code = "mem_fence(CLK_GLOBAL_MEM_FENCE)";
    else if (reach <= FenceReach::Global)
      barrier = commentsAlone(withNote(std::move(barrier.leading)));
  }

  /// A blank line after each barrier shows the regions at a glance.
  static void separateRegions(Stmts &list) {
    for (size_t at = 1; at < list.size(); ++at) {
      std::vector<Trivia> &leading = list[at].leading;
      bool startsRegion = list[at - 1].kind == Kind::Barrier && list[at].kind != Kind::Barrier &&
                          list[at].kind != Kind::Simple;
      if (startsRegion && (leading.empty() || !leading[0].afterBlankLine))
        leading.insert(leading.begin(), {"", true});
    }
  }

  static std::vector<Trivia> withNote(std::vector<Trivia> trivia) {
    trivia.push_back({"// A lone work-item needs no barrier here."});
    return trivia;
  }

  /// A sum of ints cannot wrap, so vectorisers see that neighbouring lanes have neighbouring ids.
  Code localId(unsigned d) const {
    Code item = function.items[d];
    if (mapping.physical[d] == 1)
      return item;
    if (mapping.layout == Layout::Blocked && mapping.isRagged(d)) {
      Code lane = compose("(int)get_local_id($)", {d});
      return compose("$ * $ + $ + $",
                     {lane, trips[d] - 1, bracketed(lesserOf(lane, busyLanes(d))), item});
    }
    if (mapping.layout == Layout::Blocked)
      return compose("(int)get_local_id($) * $ + $", {d, trips[d], item});
    // Only x is vectorised, and in the other dimensions the cast costs PoCL a tenth.
    return compose("$get_local_id($) + $ * $",
                   {d == 0 ? "(int)" : "", d, item, mapping.physical[d]});
  }

  /// How many lanes have an item on the last trip.
  uint64_t busyLanes(unsigned d) const { return mapping.logical[d] % mapping.physical[d]; }

  /// Whether the item does not exist, which can happen only on the last trip.
  Code isSpare(unsigned d) const {
    Code beyond = mapping.layout == Layout::Blocked
                      ? compose("get_local_id($) >= $", {d, busyLanes(d)})
                      : compose("$ >= $", {function.localIds[d], mapping.logical[d]});
    return compose("$ == $ && $", {function.items[d], trips[d] - 1, beyond});
  }

  /// Ends the loop at the first item that fails `id < limit`, if that test is all the loop does.
  void boundByGuard(Stmt &loop, bool lanesLeaveTogether) const {
    auto isWork = [](const Stmt &s) {
      return !s.isGuard && !s.isCommentOnly() &&
             !(s.kind == Kind::Declare && s.variable->storage == Storage::Recomputed);
    };
    if (llvm::count_if(loop.body, isWork) != 1)
      return;
    Stmt &test = *llvm::find_if(loop.body, isWork);
    if (!test.bound || !test.otherwise.empty() ||
        test.bound->variable->localIdDimension != innermost || test.bound->limit.effects.any())
      return;
    bool limitIsFixed = llvm::all_of(test.bound->limit.pieces, [](const Piece &piece) {
      return !piece.variable || (piece.variable->isUniform && !mayWrite(piece.access));
    });
    if (!limitIsFixed)
      return;
    test.otherwise.push_back(makeJump(loop.target));
    if (!lanesLeaveTogether)
      return;
    Code lowestId = function.items[innermost];
    if (mapping.layout == Layout::Strided)
      lowestId +=
          " * " + std::to_string(mapping.physical[innermost]) + (test.bound->isUnsigned ? "u" : "");
    else if (test.bound->isUnsigned)
      lowestId = "(unsigned)" + lowestId;
    test.otherwise =
        listOf(makeIf(lowestId + " > " + bracketed(test.bound->limit), std::move(test.otherwise)));
  }

  /// PoCL makes barriers of sub-group operations, and of some loops whose trip count is
  /// unknown. Its build time then doubles with every copy.
  /// Copies of many branches, as when a halo is loaded, cost more than the loop does.
  bool isCostlyToCopy(const Stmt &itemLoop) const {
    constexpr uint64_t manyBranches = 4;
    constexpr uint64_t manyCopies = 8;
    uint64_t branches = llvm::count_if(
        itemLoop.body, [](const Stmt &s) { return s.kind == Kind::If && !s.isGuard; });
    bool isCostly = itemLoop.effects.has(Effect::SubGroup) ||
                    (branches >= manyBranches && trips.items() >= manyCopies);
    forEachStmt(itemLoop, [&](const Stmt &statement) {
      isCostly |= statement.kind == Kind::Loop && !statement.isBounded && !statement.code.empty() &&
                  statement.first != noIndex;
    });
    return isCostly;
  }

  bool isUnrolled(uint64_t tripsWithin, size_t pieces) const {
    if (unroll)
      return tripsWithin <= *unroll;
    return trips.items() <= defaultUnrolledTrips && mapping.physical.items() > 1 &&
           pieces * trips.items() <= maxUnrolledPieces;
  }

  /// With one item for each lane, only a jump needs a loop.
  static Stmt runOnce(Stmt itemLoop) {
    if (!jumpsTo(itemLoop, itemLoop.next) && !jumpsTo(itemLoop, itemLoop.target))
      return makeBlock(std::move(itemLoop.body));
    itemLoop.kind = Kind::Loop;
    itemLoop.form = Stmt::LoopForm::DoWhile;
    itemLoop.code = "0";
    return itemLoop;
  }

  Stmt nest(Stmt itemLoop) {
    if (mapping.logical == mapping.physical)
      return runOnce(std::move(itemLoop));
    size_t pieces = 0;
    std::array<bool, dimensionCount> usesId{};
    forEachStmt(itemLoop, [&](const Stmt &statement) {
      pieces += statement.code.pieces.size();
      forEachUse(statement, [&](const Variable &variable, Access) {
        if (variable.storage == Storage::LocalId)
          usesId[variable.localIdDimension] = true;
      });
    });

    bool staysRolled = !unroll && isCostlyToCopy(itemLoop);
    auto unrolls = [&](uint64_t count) { return isUnrolled(count, pieces) && !staysRolled; };
    // PoCL 3.1 may put a barrier into a loop that stays one, so all lanes leave it on the same
    // trip.
    boundByGuard(itemLoop, !unrolls(trips[innermost]) && mapping.physical.items() > 1);

    Stmts body = std::move(itemLoop.body);
    uint64_t tripsWithin = 1;
    for (unsigned d = 0; d < dimensionCount; ++d) {
      if (!mapping.folds(d))
        continue;
      Stmt loop = makeCountedLoop(function, function.items[d], "0", trips[d], 1, {});
      if (d == innermost)
        std::tie(loop.target, loop.next) = std::pair(itemLoop.target, itemLoop.next);
      if (usesId[d] || (mapping.isRagged(d) && mapping.layout == Layout::Strided))
        loop.body.push_back(makeDeclare(function.localIds[d], localId(d)));
      tripsWithin *= trips[d];
      if (mapping.isRagged(d))
        loop.body.push_back(
            makeIf(isSpare(d), listOf(makeJump(unrolls(tripsWithin) ? loop.target : loop.next))));
      append(loop.body, std::move(body));
      loop.isBraced = true;
      if (unrolls(tripsWithin))
        loop.hints = makePragma("unroll");
      body = listOf(std::move(loop));
    }
    return std::move(body[0]);
  }

  Function &function;
  const Mapping &mapping;
  Size trips;
  std::optional<uint64_t> unroll;
  bool maySignal;
  unsigned innermost = 0;
};

} // namespace

void shapeItemLoops(Function &function, std::optional<uint64_t> unroll) {
  Shaper(function, unroll).shape(function.body);
}

} // namespace clfold
