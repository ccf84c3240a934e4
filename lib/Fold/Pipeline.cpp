#include "Pipeline.h"

#include "Analysis/Uniformity.h"
#include "Lower/GroupFlow.h"
#include "Optimise/Passes.h"
#include "Trace.h"
#include "clfold/Target/CostModel.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

#ifdef NDEBUG
constexpr bool hasAssertions = false;
#else
constexpr bool hasAssertions = true;
#endif

bool lacksWorkaroundsForBranches(Function &function, const Traits &traits) {
  using enum DriverFault;
  if (traits.has(MergesBranches) && traits.has(MisplacesRegions) &&
      traits.has(MishandlesLoopExits) && traits.has(MishandlesGotos))
    return false;
  summarise(function.body);
  return function.mapping.physical.items() > 1 && function.body.holdsBarrier() &&
         std::ranges::any_of(function.body.body, steersGroup);
}

} // namespace

void finishPass(const PassContext &context, const Function &function, std::string_view pass,
                Stage stage) {
  if (context.trace)
    *context.trace += traceOf(function, context.name, pass, stage);
  if (hasAssertions || context.trace)
    verify(function, stage, pass);
}

namespace {

/// Up to item loops that are still one statement each.
void runOnPath(const PassContext &context, Function &function, Stage last) {
  Program &program = context.program;
  const FoldOptions &options = context.options;
  const Traits &traits = options.traits;
  auto run = [&](std::string_view name, Stage stage, llvm::function_ref<void()> pass) {
    if (stage > last)
      return;
    pass();
    finishPass(context, function, name, stage);
  };
  auto optimise = [&](std::string_view name, Stage stage, llvm::function_ref<void()> pass) {
    if (options.optimises)
      run(name, stage, pass);
  };
  summarise(function.body);
  bool jams = options.jam.value_or(CostModel(traits).jams(function.mapping) &&
                                   hasRoomToJam(function, traits));
  using enum Stage;

  finishPass(context, function, "lift", Lifted);
  // Counters first, while each loop still stands as it was written.
  run("counters", Lifted, [&] { localiseCounters(function); });
  run("unread", Lifted, [&] { removeUnreadVariables(function); });
  run("gotos", Structured, [&] { resolveGotos(function); });
  if (context.trace)
    *context.trace += traceOfFacts(program, function, context.name);
  run("copies", Structured, [&] { mergeCopies(program, function); });
  run("casts", Structured, [&] { dropSizeCasts(program, function); });
  run("lone ids", Structured, [&] { markLoneIds(program, function); });
  optimise("settled loads", Structured, [&] { settleLoads(function); });
  optimise("definitions", Structured, [&] { separateDefinitions(program, function, traits); });
  optimise("moved ids", Structured, [&] { renewMovedIds(program, function, traits); });
  // What leaves local memory no longer needs its barriers.
  optimise("locals", Structured, [&] { shrinkLocalMemory(program, function, traits); });
  optimise("fuse", Structured, [&] { fuseRegions(program, function); });
  run("bounded", Structured, [&] { markBoundedLoops(program, function); });
  optimise("strides", Structured, [&] { shareStridedLoops(program, function, traits); });
  optimise("whole trips", Structured, [&] { peelWholeTrips(program, function, traits); });
  // Cuts come last, so that no pass takes one for a barrier that it could remove.
  optimise("interchange", Structured, [&] { interchangeLoops(program, function, traits); });
  optimise("distribute", Structured, [&] { distributeItemLoops(program, function, traits); });
  run("classify", Classified,
      [&] { classifyStatements(function, {jams, options.optimises}, traits); });
  run("split", Split, [&] { splitAtBarriers(program, function, traits); });
  // A flag is unread if no item loop follows its jumps, and must go before it is given storage.
  run("unread flags", Split, [&] { removeUnreadVariables(function); });
  run("place", Placed, [&] { placeVariables(function); });
  run("initialisers", Assigned, [&] { lowerInitialisers(function); });
  if (function.subGroupWidth)
    run("sub-groups", Assigned, [&] { writeSubGroupSteps(function); });
  optimise("adjacent barriers", Assigned, [&] { dropAdjacentBarriers(program, function); });
  optimise("guards", Assigned, [&] { boundItemLoops(program, function); });
  optimise("inner loops", Assigned, [&] { unrollInnerLoops(program, function, traits); });
  optimise("transpose", Assigned, [&] { transposeArrays(program, function, traits); });
  optimise("full groups", Assigned, [&] { addFullGroupPaths(function, traits); });
  optimise("plain path", Assigned, [&] { addPlainPaths(program, function, traits); });
}

} // namespace

void runPasses(const PassContext &context, Function &function, Stage last) {
  Program &program = context.program;
  const FoldOptions &options = context.options;
  const Traits &traits = options.traits;
  runOnPath(context, function, last);
  for (const std::unique_ptr<Function> &path : function.otherPaths)
    runOnPath(context, *path, last);
  if (last < Stage::Shaped)
    return;
  auto run = [&](std::string_view name, Stage stage, llvm::function_ref<void()> pass) {
    pass();
    // The verifier knows the ids and counters of one path only, until the loops declare them.
    if (function.otherPaths.empty() || stage == Stage::Shaped)
      finishPass(context, function, name, stage);
  };
  auto runOnEach = [&](std::string_view name, Stage stage,
                       llvm::function_ref<void(Function &)> pass) {
    run(name, stage, [&] { forEachPath(function, pass); });
  };
  using enum Stage;

  if (!function.otherPaths.empty()) {
    if (!canJoin(function) ||
        !llvm::all_of(function.otherPaths, [](const auto &path) { return canJoin(*path); }))
      throw PathsCannotJoin();
    joinPaths(function);
  }
  function.lacksWorkarounds = lacksWorkaroundsForBranches(function, traits);
  // The workarounds see the group's final branches, and each item loop still as one statement.
  if (traits.has(DriverFault::MergesBranches))
    run("isolate", Assigned, [&] { isolateGroupBranches(function); });
  if (traits.has(DriverFault::MisplacesRegions))
    run("seams", Assigned, [&] { addSeams(function, context.rules.isMacro); });
  if (!options.unroll)
    runOnEach("unrolling", Assigned,
              [&](Function &path) { limitUnrolling(program, path, traits); });
  runOnEach("shape", Shaped, [&](Function &path) {
    shapeItemLoops(path, options.unroll, options.optimises, traits);
  });
  runOnEach("ids", Shaped, [&](Function &path) { shortenIds(program, path); });
  for (const std::unique_ptr<Function> &path : function.otherPaths)
    function.lacksWorkarounds |= path->lacksWorkarounds;
}

} // namespace clfold
