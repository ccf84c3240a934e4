#include "EarlyReturns.h"

#include "FoldKernel.h"
#include "Lift/Lift.h"
#include "Pipeline.h"
#include "clfold/Fold/Shapes.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

/// Spares most kernels the lifting.
bool hasReturnAndBarrier(Program &program, const Kernel &kernel) {
  bool returns = false;
  for (TokenIndex at = kernel.body.begin; at < kernel.body.end; ++at)
    returns |= program.tokens[at].text == "return";
  return returns && program.facts.of(*kernel.definition).effects.has(Effect::Barrier) &&
         llvm::all_of(program.facts.reachableFrom(*kernel.definition), [&](const auto *function) {
           return program.facts.of(*function).obstacles.empty();
         });
}

/// The first return that only some items may take and that a barrier may follow, or noIndex.
TokenIndex findEarlyReturn(const Stmts &list, const Target *end, bool barrierFollows) {
  TokenIndex found = noIndex;
  for (const Stmt &statement : llvm::reverse(list)) {
    if (statement.kind == Stmt::Kind::Jump && statement.target == end && statement.isPerItem &&
        barrierFollows)
      found = std::min(found, statement.first);
    bool repeats = statement.kind == Stmt::Kind::Loop && statement.holdsBarrier();
    // Items that return in one branch miss the barriers of the other.
    bool parts = statement.isDivergent && statement.holdsBarrier();
    for (const Stmts *nested : statement.lists())
      found = std::min(found, findEarlyReturn(*nested, end, barrierFollows || repeats || parts));
    barrierFollows |= statement.holdsBarrier();
  }
  return found;
}

TokenIndex findEarlyReturn(Program &trial, const KernelPlan &plan, const FoldOptions &options) {
  LiftedKernel lifted = liftKernel(trial, *plan.kernel, plan.mapping, plan.kernel->tokens.begin);
  Function &function = *lifted.function;
  runPasses({trial, options, {}, plan.kernel->name}, function, Stage::Classified);
  return findEarlyReturn(function.body.body, function.body.target, false);
}

} // namespace

void planReturnRepairs(Program &program, std::vector<KernelPlan> &plans, const FoldOptions &options,
                       Diagnostics &diagnostics) {
  std::optional<Program> trial; // Takes the assumptions of work that is thrown away.
  for (KernelPlan &plan : plans) {
    if (plan.rewritesBody() || plan.isBlind() || plan.mapping.logical.items() == 1 ||
        isCalled(*plan.kernel))
      continue;
    TokenIndex early = noIndex;
    try {
      if (!hasReturnAndBarrier(program, *plan.kernel))
        continue;
      if (!trial)
        trial.emplace(program.unit);
      FoldOptions own = optionsForKernel(options, plan.kernel->name);
      early = findEarlyReturn(*trial, plan, own);
      if (early == noIndex)
        continue;
      std::string trace;
      foldKernel(*trial, {plan.kernel, plan.mapping, true}, own, trace);
      plan.repairsReturns = true;
    } catch (const Refusal &refusal) {
      if (early != noIndex)
        diagnostics.push_back(program.tokens.diagnose(
            Diagnostic::Severity::Warning, early,
            "work-items that return here miss a barrier, which OpenCL leaves undefined; the kernel "
            "fits and stays as it is, since " +
                refusal.reasons.front().message));
    }
  }
}

} // namespace clfold
