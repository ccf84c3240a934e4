#include "Plan.h"

#include "Analysis/Workload.h"
#include "GroupBlind.h"
#include "Lift/Lift.h"
#include "LockstepWarning.h"
#include "Paths.h"
#include "Remains.h"
#include "SubGroupPlan.h"
#include "clfold/Analysis/Hazards.h"
#include "clfold/Analysis/References.h"
#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Fold/Shapes.h"
#include "clfold/Geometry/PlanText.h"
#include "clfold/Target/CostModel.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Severity = Diagnostic::Severity;

class Planner {
public:
  Planner(Program &program, const FoldOptions &options, Diagnostics &diagnostics)
      : program(program), given(options), diagnostics(diagnostics),
        earlierFolds(readHeaders(program.tokens.source.files[Preprocessed::mainFile].text)) {}

  std::optional<KernelPlan> plan(const Kernel &kernel) {
    options = optionsForKernel(given, kernel.name);
    WarpNeeds needs = warpNeedsOf(program, kernel, options);
    if (isAlreadyFolded(kernel, needs))
      return std::nullopt;
    LaunchPlan launch = launchesOf(kernel);
    bool hasSize = !launch.sizes.empty() || launch.anyUpTo;
    if (!needs.width && mayStayUnfolded(kernel, launch) && isGroupBlind(program, kernel))
      return planBlind(kernel, launch);
    if (!hasSize) {
      if (needs.callsSubGroups && (options.subGroupSize || options.isLockstep))
        refuse(kernel.nameToken, "'" + kernel.name +
                                     "' cannot be given its sub-groups, because its work-group "
                                     "size is unknown; pass --local-size " +
                                     kernel.name + "=SIZE, or " + kernel.name + "=any");
      if (options.limits.limitsSize() || options.physicalSize || launch.isNonUniform || needs.width)
        warn(kernel.nameToken, "'" + kernel.name +
                                   "' is not folded, because its work-group size is unknown; pass "
                                   "--local-size " +
                                   kernel.name + "=SIZE");
      return std::nullopt;
    }
    Mapping mapping{.layout = options.layout};
    bool fits = false;
    bool lacksCollectives = options.traits.lackedFeatures.contains(collectivesFeature) &&
                            callsCollectives(program, *kernel.definition);
    if (launch.isPlain()) {
      mapping.logical = mapping.physical = launch.logical();
      if (options.physicalSize)
        mapping.physical = requestedSize(kernel, mapping.logical);
      fits = !mapping.folds() && options.limits.allows(mapping.logical);
      if (fits && !needs.width && !lacksCollectives)
        return KernelPlan{&kernel, mapping};
    }

    std::vector<const clang::FunctionDecl *> functions =
        program.facts.reachableFrom(*kernel.definition);
    for (const clang::FunctionDecl *function : functions)
      if (const Diagnostics &obstacles = program.facts.of(*function).obstacles; !obstacles.empty())
        throw Refusal(obstacles);
    Hazards hazards = findHazards(program.unit, program.facts, functions);
    if (hazards.doubtfulCall)
      refuse(*hazards.doubtfulCall,
             "the type of this call depends on the device's extensions, and its value must be "
             "kept across a barrier; assign it to a variable first");
    Grouping grouping = hazards.subGroupUse                    ? Grouping::SubGroups
                        : seemsToNeedLockstep(program, kernel) ? Grouping::Warps
                                                               : Grouping::Any;
    KernelPlan plan{.kernel = &kernel, .mapping = mapping, .providesCollectives = lacksCollectives};
    if (!launch.isPlain())
      planPaths(launch, grouping, functions, plan);
    else if (!options.physicalSize && !fits)
      plan.mapping.physical = defaultSize(mapping.logical, grouping, functions);

    std::optional<Diagnostic> trouble =
        fits || needs.width ? std::nullopt : checkDevicesSubGroups(program.tokens, plan, hazards);
    if (trouble && trouble->severity == Severity::Error) {
      if (!kernel.requiredSubGroupSize)
        throw Refusal(*trouble);
      needs.width = *kernel.requiredSubGroupSize;
      say(noteProvidedWidth(program.tokens, kernel));
    } else if (trouble) {
      say(std::move(*trouble));
    }
    plan.subGroupWidth = needs.width;
    plan.isLockstep = needs.isLockstep;
    if (needs.width &&
        (needs.isLockstep || !deviceHasSubGroups(program, plan, options.traits, needs.width)))
      provideSubGroups(launch, functions, plan);
    reportWaits(hazards);
    return plan;
  }

private:
  [[noreturn]] void refuse(TokenIndex at, std::string message) const {
    throw Refusal(program.tokens.diagnose(Severity::Error, at, std::move(message)));
  }

  void say(Diagnostic warning) {
    if (said.insert(warning.str()).second)
      diagnostics.push_back(std::move(warning));
  }

  void warn(TokenIndex at, std::string message) {
    say(program.tokens.diagnose(Severity::Warning, at, std::move(message)));
  }

  /// The physical size need no longer keep the device's sub-groups whole.
  void provideSubGroups(const LaunchPlan &launch,
                        const std::vector<const clang::FunctionDecl *> &functions,
                        KernelPlan &plan) {
    if (!isSubGroupWidth(plan.subGroupWidth))
      refuse(plan.kernel->nameToken,
             "clfold provides sub-groups whose width is a power of two up to " +
                 std::to_string(maxSubGroupWidth) + ", and this kernel requires " +
                 std::to_string(plan.subGroupWidth) + "; change its attribute");
    plan.providesSubGroups = true;
    if (!launch.isPlain())
      planPaths(launch, Grouping::Any, functions, plan);
    else if (!options.physicalSize)
      plan.mapping = CostModel(options.traits)
                         .mappingForSubGroups(plan.mapping.logical, options.limits,
                                              plan.subGroupWidth, options.layout);
  }

  bool isAlreadyFolded(const Kernel &kernel, const WarpNeeds &needs) const {
    auto record = llvm::find_if(earlierFolds, [&](const FoldedKernel &earlier) {
      return earlier.name == kernel.name && (earlier.mapping.folds() || earlier.otherPlan) &&
             earlier.mapping.physical == kernel.requiredSize;
    });
    if (record == earlierFolds.end())
      return false;
    const Mapping &mapping = record->mapping;
    LaunchPlan earlier = record->plan();
    LaunchPlan asked = namedLaunchesOf(kernel);
    if (needs.width || !options.limits.allows(mapping.physical) ||
        (options.physicalSize && *options.physicalSize != mapping.physical) ||
        asked.anyUpTo > earlier.anyUpTo || (asked.isNonUniform && !earlier.isNonUniform) ||
        !llvm::all_of(asked.sizes, [&](const Size &size) { return servesSize(earlier, size); }))
      refuse(kernel.nameToken,
             "'" + kernel.name + "' is already folded from " + describeSizes(earlier) + " to " +
                 mapping.physical.str() +
                 " work-items, which does not fit these options; fold the original instead");
    return true;
  }

  /// Without the sizes that are for all kernels.
  LaunchPlan namedLaunchesOf(const Kernel &kernel) const {
    const AnyLaunch &asked = options.launch;
    LaunchPlan launch;
    launch.isNonUniform = asked.isNonUniform;
    launch.ownArguments = parameterCountOf(kernel);
    if (auto named = options.kernelSizes.find(kernel.name); named != options.kernelSizes.end())
      launch.sizes.push_back(named->second);
    if (auto more = asked.moreSizes.find(kernel.name); more != asked.moreSizes.end())
      llvm::append_range(launch.sizes, more->second);
    if (auto any = asked.anyUpTo.find(kernel.name); any != asked.anyUpTo.end())
      launch.anyUpTo = any->second;
    return launch;
  }

  /// What the kernel must serve, still without a physical size.
  LaunchPlan launchesOf(const Kernel &kernel) const {
    const AnyLaunch &asked = options.launch;
    LaunchPlan launch = namedLaunchesOf(kernel);
    if (kernel.requiredSize) {
      checkRequiredSize(kernel, launch);
      launch.sizes = {*kernel.requiredSize};
      return launch;
    }
    if (launch.sizes.empty() && !launch.anyUpTo && options.localSize)
      launch.sizes = {*options.localSize};
    if (auto any = asked.anyUpTo.find(""); !launch.anyUpTo && any != asked.anyUpTo.end())
      launch.anyUpTo = any->second;
    return launch;
  }

  void checkRequiredSize(const Kernel &kernel, const LaunchPlan &named) const {
    auto other =
        llvm::find_if(named.sizes, [&](const Size &size) { return size != *kernel.requiredSize; });
    if (named.anyUpTo || other != named.sizes.end())
      refuse(kernel.nameToken, "--local-size " + kernel.name + "=" +
                                   (named.anyUpTo ? "any" : other->str(",")) +
                                   " contradicts this kernel's reqd_work_group_size of " +
                                   kernel.requiredSize->str() + "; drop the option");
    if (!isReasonable(*kernel.requiredSize))
      refuse(kernel.nameToken, "reqd_work_group_size asks for more work-items than the limit of " +
                                   std::to_string(maxGroupItems));
  }

  /// A host that launches by hand expects a physical size of each kernel that it gave a size.
  bool mayStayUnfolded(const Kernel &kernel, const LaunchPlan &launch) const {
    const AnyLaunch &asked = options.launch;
    if (launch.choosesSize() || launch.isNonUniform)
      return true;
    if (!launch.sizes.empty())
      return asked.followsPlan && !options.physicalSize &&
             !options.kernelSizes.contains(kernel.name);
    return options.limits.limitsSize() || options.physicalSize || asked.followsPlan ||
           asked.maxGroups;
  }

  static KernelPlan planBlind(const Kernel &kernel, const LaunchPlan &asked) {
    Size size = asked.sizes.empty() ? Size() : asked.sizes.front();
    KernelPlan plan{.kernel = &kernel, .mapping = {size, size}, .launch = LaunchPlan()};
    plan.launch->grouping = LaunchPlan::GroupSize::Irrelevant;
    plan.launch->ownArguments = asked.ownArguments;
    plan.wasGivenSize = !asked.sizes.empty() || asked.anyUpTo;
    return plan;
  }

  /// One more than the highest dimension that the functions name in a work-item function.
  unsigned dimensionsUsedBy(const std::vector<const clang::FunctionDecl *> &functions) const {
    const TokenStream &tokens = program.tokens;
    unsigned used = 1;
    for (const clang::FunctionDecl *function : functions) {
      TokenRange body = bodyOf(program.unit, *function);
      for (TokenIndex at = body.begin; at + 3 < body.end; ++at) {
        Builtin builtin = classifyBuiltin(tokens[at].text);
        if (builtin == Builtin::LocalId || builtin == Builtin::GlobalId)
          used = std::max(used, tokens[at + 2].text == "0"   ? 1U
                                : tokens[at + 2].text == "1" ? 2U
                                                             : 3U);
      }
    }
    return used;
  }

  void planPaths(LaunchPlan launch, Grouping grouping,
                 const std::vector<const clang::FunctionDecl *> &functions, KernelPlan &plan) {
    CostModel costs(options.traits);
    launch.physical = sharedPhysicalSize(launch, [&](const Size &size) {
      if (options.physicalSize)
        return requestedSize(*plan.kernel, launch.anyUpTo ? Size{{launch.anyUpTo, 1, 1}} : size);
      return grouping == Grouping::Any && costs.loopsOverLanes()
                 ? Size()
                 : defaultSize(size, grouping, functions);
    });
    plan.paths = choosePaths(launch, dimensionsUsedBy(functions));
    plan.mapping = plan.paths.front();
    if (launch.sizes.empty())
      plan.mapping.logical = {{launch.anyUpTo, 1, 1}};
    plan.launch = std::move(launch);
  }

  Size defaultSize(const Size &logical, Grouping grouping,
                   const std::vector<const clang::FunctionDecl *> &functions) {
    CostModel costs(options.traits);
    Workload work;
    // Reading the bodies takes time, and most targets do not care.
    if (grouping == Grouping::Any && costs.prefersOneLane({.onVectors = 1}))
      for (const clang::FunctionDecl *function : functions)
        countWork(readBody(program, *function), work);
    return costs.prefersOneLane(work) ? Size()
                                      : costs.physicalSize(logical, options.limits, grouping);
  }

  /// One --physical-size serves kernels of several sizes, so it is an upper bound.
  Size requestedSize(const Kernel &kernel, const Size &logical) const {
    Size physical;
    for (unsigned d = 0; d < dimensionCount; ++d)
      physical[d] = std::min(logical[d], (*options.physicalSize)[d]);
    if (!options.limits.allows(physical))
      refuse(kernel.nameToken,
             "--physical-size " + options.physicalSize->str(",") +
                 " is over the limits that were given; lower it, or leave it out");
    return physical;
  }

  void reportWaits(const Hazards &hazards) {
    for (const Hazards::Wait &wait : hazards.waits) {
      std::string message =
          "this loop seems to wait for another work-item, and would never end if that "
          "item is folded into the same one and runs later; wait with a barrier";
      if (wait.isCertain)
        refuse(wait.loop, std::move(message));
      warn(wait.loop, std::move(message));
    }
  }

  Program &program;
  const FoldOptions &given;
  FoldOptions options; ///< For the kernel that is being planned.
  Diagnostics &diagnostics;
  std::vector<FoldedKernel> earlierFolds;
  Words said;
};

void checkName(const Program &program, const std::vector<Kernel> &kernels,
               const std::string &option, const std::string &name) {
  if (std::ranges::count(kernels, name, &Kernel::name))
    return;
  std::string known;
  for (const Kernel &kernel : kernels)
    known += (known.empty() ? "; the kernels are " : ", ") + kernel.name;
  throw Refusal(Diagnostic{
      Severity::Error, option + " names '" + name + "', which is no kernel of this program" + known,
      program.tokens.source.files[Preprocessed::mainFile].path});
}

/// A kernel that only another device would see keeps its size, which is easy to overlook.
void warnOfHiddenKernels(Program &program, const std::vector<Kernel> &kernels,
                         Diagnostics &diagnostics) {
  const Preprocessed &source = program.tokens.source;
  for (uint32_t index = 0; index < source.conditionals.size(); ++index) {
    const Conditional &conditional = source.conditionals[index];
    Place line{conditional.file, conditional.branches[0].directive};
    bool testsDevice = llvm::any_of(lexRaw(source.textAt(line)), [](const RawToken &token) {
      return token.text.starts_with("cl_") || token.text.starts_with("__opencl_c_") ||
             token.text.starts_with("__OPENCL_");
    });
    bool replacesKernel = llvm::any_of(
        kernels, [&](const Kernel &k) { return conditional.tokens.contains(k.nameToken); });
    if (testsDevice && !replacesKernel &&
        program.variants.anyInactive(index, [](const RawToken &token) {
          return token.text == "kernel" || token.text == "__kernel";
        }))
      diagnostics.push_back(
          program.tokens.diagnose(Severity::Warning, line,
                                  "a kernel in a branch that is not taken here is not folded; pass "
                                  "-D options that select it"));
  }
}

} // namespace

std::vector<KernelPlan> planKernels(Program &program, const std::vector<Kernel> &kernels,
                                    const FoldOptions &options, Diagnostics &diagnostics) {
  for (const std::string &name : options.kernels)
    checkName(program, kernels, "--kernel", name);
  for (const std::string &name : llvm::make_first_range(options.kernelSizes))
    checkName(program, kernels, "--local-size", name);
  for (const std::string &name : llvm::make_first_range(options.launch.anyUpTo))
    if (!name.empty())
      checkName(program, kernels, "--local-size", name);
  for (const std::string &name : llvm::make_first_range(options.kernelShapes))
    checkName(program, kernels, "an option for one kernel's shape", name);
  Planner planner(program, options, diagnostics);
  std::vector<KernelPlan> plans;
  for (const Kernel &kernel : kernels)
    if (options.kernels.empty() || llvm::is_contained(options.kernels, kernel.name))
      if (std::optional<KernelPlan> plan = planner.plan(kernel))
        plans.push_back(*plan);
  if (options.limits.limitsSize() && options.kernels.empty()) {
    warnOfHiddenKernels(program, kernels, diagnostics);
    if (kernels.empty())
      diagnostics.push_back({Severity::Warning,
                             "the program defines no kernel, so nothing is folded",
                             program.tokens.source.files[Preprocessed::mainFile].path});
  }
  return plans;
}

} // namespace clfold
