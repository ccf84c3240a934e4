// Finds a way for a launch that the driver has refused, or must not get as it is, and remembers it.
#include "Failures.h"
#include "Folds.h"
#include "LocalMemory.h"
#include "Settings.h"
#include "StandIns.h"

#include <algorithm>

namespace clfold::layer {
namespace {

/// Larger groups gain nothing, and kernels that leave the size to the driver seldom expect them.
constexpr uint64_t mostChosenItems = 256;

bool isSane(const Size &size) {
  return std::ranges::all_of(size.extents,
                             [](uint64_t extent) { return extent && extent <= maxGroupItems; }) &&
         isReasonable(size);
}

class Router {
public:
  Router(const Launch &launch, KernelState &state, cl_int refused)
      : launch(launch), state(state), history(historyOf(launch, state)), refused(refused) {
    demand.device = launch.device();
  }

  Outcome run() {
    if (!demand.device)
      return {refused ? refused : launch.enqueue()};
    safeItems = history.safeItems(launch);
    if (refused || state.mayLackLocalMemory) {
      localBytes = localBytesOf(launch.kernel, state, demand.device);
      demand.lacksLocalMemory = state.isIncomplete || localBytes > localLimitOf(demand.device);
    }
    std::optional<Size> logical = launch.groupSize();
    if (std::optional<Outcome> outcome = !logical ? tryWinner(logical) : std::nullopt)
      return *outcome;
    if (!logical && (state.mustFold || settings().isLockstep))
      if (setSize(wholeSubGroups()); demand.mustFold)
        return runAt(demand.logical);
    if (!logical && (demand.lacksLocalMemory || settings().isLockstep || refused ||
                     history.failsLate() || pretendsGroupLimit() || hasTooManyGroups(Size())))
      return chooseSize();
    if (!logical) {
      refused = enqueueOriginal();
      return mayBeTooLarge(refused) ? run() : Outcome{refused};
    }
    if (!isSane(*logical)) {
      noteWrongSize();
      return giveUp();
    }
    setSize(*logical);
    demand.needsBatches = hasTooManyGroups(*logical);
    return serve();
  }

private:
  static bool pretendsGroupLimit() {
    return settings().groupLimit != UINT64_MAX || settings().extentLimit;
  }

  bool hasTooManyGroups(const Size &size) const {
    return settings().maxGroups && launch.hasMoreGroups(size, settings().maxGroups);
  }

  const std::string &name() const { return history.topic.kernel; }

  Limits safeLimits() const {
    Limits limits = limitsOf(launch.kernel, demand.device);
    limits.groupItems = std::min(*limits.groupItems, safeItems);
    return limits;
  }

  /// Why this launch cannot be changed, if it cannot.
  std::string obstacle() const { return launch.recording ? launch.recording->obstacle : ""; }

  void setSize(const Size &logical) {
    demand.logical = logical;
    demand.isRagged = launch.isRaggedAt(logical);
    // Whether lockstep matters depends on the sizes, which a mutable command may change.
    demand.mustFold =
        state.mustFold || (settings().isLockstep && (!obstacle().empty() || needsLockstep()));
  }

  bool needsLockstep() const {
    Demand shape{demand.device, demand.logical, demand.isRagged};
    if (std::scoped_lock lock(state.guard); state.needsLockstep.contains(shape))
      return state.needsLockstep[shape];
    bool isNeeded = original().needsLockstep(shape);
    std::scoped_lock lock(state.guard);
    return state.needsLockstep[shape] = isNeeded;
  }

  /// For a kernel that is folded anyway, so the device's limits do not matter. Its rows are whole
  /// sub-groups if the global size allows that.
  Size wholeSubGroups() const {
    uint64_t width = state.requiredWidth ? state.requiredWidth : settings().width();
    if (!width || width > mostChosenItems || launch.global[0] % width)
      width = 1;
    std::array<size_t, dimensionCount> global{};
    std::copy_n(launch.global, launch.dimensions, global.begin());
    global[0] /= width;
    Launch ofSubGroups = launch;
    ofSubGroups.global = global.data();
    Size size = ofSubGroups.dividingSize(
        {mostChosenItems / width, Size{{mostChosenItems, mostChosenItems, mostChosenItems}}});
    size[0] *= width;
    return size;
  }

  bool mustNotRun() const { return state.mustFold || demand.mustFold; }
  bool isTooLargeToTry() const { return state.isIncomplete || localBytes > settings().localLimit; }

  /// PoCL 3.1 crashes where it should refuse to record a launch.
  bool cannotBeRecorded() const {
    cl_bool hasShortGroups = CL_TRUE;
    next.clGetDeviceInfo(demand.device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                         sizeof hasShortGroups, &hasShortGroups, nullptr);
    return !limitsOf(nullptr, demand.device).allows(demand.logical) ||
           (demand.isRagged && !hasShortGroups);
  }

  /// Answers as a device with the pretended limits would.
  cl_int enqueueOriginal() const {
    if (mustNotRun())
      return CL_INVALID_OPERATION;
    if (demand.logical.items() > settings().groupLimit ||
        (launch.recording && cannotBeRecorded()) ||
        (state.requiredSize && (state.requiredSize != launch.groupSize() ||
                                state.requiredSize->dimensions() > launch.dimensions)))
      return CL_INVALID_WORK_GROUP_SIZE;
    if (settings().extentLimit &&
        !Limits{std::nullopt, settings().extentLimit}.allows(demand.logical))
      return CL_INVALID_WORK_ITEM_SIZE;
    if (isTooLargeToTry())
      return CL_OUT_OF_RESOURCES;
    return state.requiredSize
               ? launch.enqueueAs(launch.kernel, launch.global, arrayOf(*state.requiredSize).data())
               : launch.enqueue();
  }

  Outcome giveUp() const { return {refused ? refused : enqueueOriginal()}; }

  /// A device with room would answer so, where this one cannot be asked.
  void noteWrongSize() {
    if (!refused && (isTooLargeToTry() || mustNotRun()))
      refused = CL_INVALID_WORK_GROUP_SIZE;
  }

  /// Launches at a size of our choice, which a kernel that has none or cannot tell must accept.
  Outcome regroup(Limits limits) const {
    limits.groupItems = std::min(*limits.groupItems, mostChosenItems);
    return runAt(launch.dividingSize(limits));
  }

  /// For a launch that leaves the size to the driver, which may choose more than it can run.
  Outcome chooseSize() {
    if (!obstacle().empty() && !demand.lacksLocalMemory)
      return giveUp();
    Limits limits = safeLimits();
    for (bool isLower = refused != CL_SUCCESS;; isLower = true) {
      if (isLower)
        limits.groupItems = std::min(*limits.groupItems, history.likelyLimit());
      Outcome outcome = regroup(limits);
      if (outcome.status == CL_SUCCESS && (isLower || history.failsLate()))
        tellRegrouped(std::min(*limits.groupItems, mostChosenItems));
      if (!outcome.allowsRetry() || outcome.isExplained || outcome.items == 1)
        return outcome;
      limits.groupItems = outcome.items / 2;
    }
  }

  Outcome runAt(const Size &size) const {
    std::array<size_t, dimensionCount> local = arrayOf(size);
    Launch regrouped = launch;
    regrouped.local = local.data();
    Router router(regrouped, state, CL_SUCCESS);
    router.before = &launch;
    Outcome outcome = router.run();
    if (!outcome.items)
      outcome.items = size.items();
    return outcome;
  }

  Outcome serve() {
    if (std::optional<Route> known = findRoute()) {
      if (Outcome outcome = follow(*known); !outcome.allowsRetry())
        return outcome;
      std::scoped_lock lock(state.guard);
      state.routes.erase(demand);
    } else if (std::optional<Outcome> outcome = tryWinner(demand.logical)) {
      return *outcome;
    }
    if (demand.lacksLocalMemory || demand.needsBatches || demand.mustFold ||
        demand.logical.items() > safeItems)
      return repair();
    if (refused)
      return before ? giveUp() : repair();
    cl_int status = enqueueOriginal();
    if (!mayBeTooLarge(status))
      return {status};
    refused = status;
    localBytes = localBytesOf(launch.kernel, state, demand.device);
    demand.lacksLocalMemory = localBytes > localLimitOf(demand.device);
    return serve();
  }

  /// Nothing unless a tuned fold has run in the kernel's place. `logical` is absent if the launch
  /// has none.
  std::optional<Outcome> tryWinner(const std::optional<Size> &logical) {
    if (!history.hasWinners() || unfollowedSetter || !obstacle().empty() ||
        demand.lacksLocalMemory ||
        (logical && requiredSizeOf(launch.kernel, demand.device).value_or(*logical) != logical))
      return std::nullopt;
    std::shared_ptr<const Fold> fold = original().winner(logical, state.arguments);
    Route route{fold ? standInFor(state, fold, demand.device) : nullptr, safeLimits()};
    route.limits.groupItems = std::min(*route.limits.groupItems, fold ? fold->groupItems : 0);
    if (!route.standIn || logical.value_or(fold->plan.logical()) != fold->plan.logical() ||
        launch.isRaggedAt(fold->plan.logical()) || hasTooManyGroups(fold->plan.logical()) ||
        !route.limits.allows(fold->plan.physical))
      return std::nullopt;
    Outcome outcome{enqueueStandIn(launch, state, *route.standIn, *route.limits.groupItems)};
    if (outcome.allowsRetry())
      return std::nullopt;
    outcome.items = fold->plan.physical.items();
    if (outcome.status != CL_SUCCESS)
      return outcome;
    if (logical)
      remember(route);
    tell(Event::Tuned, fold->summary, history.topic);
    return outcome;
  }

  std::string obstacleTo(const StandIn *standIn) const {
    if (!launch.recording || !standIn || !standIn->plan.isBatched())
      return obstacle();
    return "a command buffer cannot hold the batches and the scratch memory that it needs; launch "
           "it with clEnqueueNDRangeKernel";
  }

  std::optional<Route> findRoute() const {
    std::scoped_lock lock(state.guard);
    auto found = state.routes.find(demand);
    if (found == state.routes.end() || (found->second.standIn && unfollowedSetter) ||
        found->second.limits.groupItems > safeItems || !obstacleTo(found->second.standIn).empty())
      return std::nullopt;
    return found->second;
  }

  Outcome follow(const Route &route) const {
    if (!route.standIn) {
      Outcome outcome = regroup(route.limits);
      if (outcome.status == CL_SUCCESS && !demand.isRagged && !settings().maxGroups &&
          !settings().isLockstep) {
        std::scoped_lock lock(state.guard);
        state.regrouping =
            &state.regroupings.try_emplace({demand, *route.limits.groupItems}, demand, route.limits)
                 .first->second;
      }
      return outcome;
    }
    const Fold &fold = *route.standIn->fold;
    Outcome outcome = enqueueStandIn(launch, state, *route.standIn, *route.limits.groupItems);
    outcome.items =
        fold.plan.grouping == LaunchPlan::GroupSize::Irrelevant
            ? std::min({demand.logical.items(), *route.limits.groupItems, fold.groupItems})
            : fold.physicalSizeFor(demand.logical).items();
    if (outcome.status == CL_SUCCESS && route.standIn->plan.isPlain() && !settings().maxGroups)
      state.current = route.standIn;
    outcome.isExplained = outcome.status == CL_MEM_OBJECT_ALLOCATION_FAILURE && fold.plan.spills();
    if (outcome.isExplained)
      tellRefusal("the device has no memory for the scratch that replaces its local memory");
    return outcome;
  }

  void remember(const Route &route) const {
    std::scoped_lock lock(state.guard);
    state.routes[demand] = route;
    state.hasRoutes = true;
  }

  Outcome repair() {
    Limits limits = safeLimits();
    std::optional<Size> required = requiredSizeOf(launch.kernel, demand.device);
    bool isUnexplained =
        refused && limits.allows(demand.logical) && !demand.isRagged && !demand.lacksLocalMemory;
    // These are mistakes of the program's, which fail on every device.
    if (required.value_or(demand.logical) != demand.logical ||
        demand.logical.dimensions() > launch.dimensions ||
        (isUnexplained &&
         ((!launch.local && refused != CL_OUT_OF_RESOURCES && !state.requiredSize) ||
          demand.logical.items() == 1))) {
      noteWrongSize();
      return giveUp();
    }
    if (demand.isRagged && !original().allowsShortGroups()) {
      noteWrongSize();
      return fail("its global size is not a multiple of that, which only a program built with "
                  "-cl-std=CL2.0 or later allows, and without -cl-uniform-work-group-size");
    }
    if (!obstacle().empty())
      return fail(obstacle());
    if (launch.recording && demand.needsBatches)
      return fail("a command buffer holds no batches");
    bool regroups = !required && !before && !demand.mustFold &&
                    (isUnexplained || demand.isRagged || !limits.allows(demand.logical)) &&
                    !original().survey().text("is blind").empty();
    if (const std::string *setter = unfollowedSetter; setter && !regroups)
      return fail("the program may change it with " + *setter +
                  ", which clfold cannot pass on to a fold");

    return descend(limits, regroups, isUnexplained ? demand.logical.items() : 0);
  }

  /// Tries smaller groups until the driver takes one. `failedItems` is 0 unless it has refused a
  /// size that it says it allows.
  Outcome descend(Limits limits, bool regroups, uint64_t failedItems) {
    if (!limits.allows(demand.logical) || failedItems)
      limits.groupItems = std::min(*limits.groupItems, history.likelyLimit());
    for (unsigned steps = 0; failedItems != 1;) {
      if (failedItems && failedItems <= *limits.groupItems)
        limits.groupItems =
            regroups ? failedItems / 2 : history.limitBelow(launch, failedItems, steps++);
      Route route{nullptr, limits};
      if (regroups) {
        route.limits.groupItems = std::min(*limits.groupItems, mostChosenItems);
      } else {
        std::shared_ptr<const Fold> fold = original().fold(demand, limits, state.arguments);
        if (!fold->program)
          return fail(fold->refusal);
        route.standIn = standInFor(state, fold, demand.device);
        if (!route.standIn)
          return {CL_OUT_OF_HOST_MEMORY};
        if (!obstacleTo(route.standIn).empty())
          return fail(obstacleTo(route.standIn));
      }
      Outcome outcome = follow(route);
      if (outcome.allowsRetry() && !outcome.isExplained) {
        failedItems = std::min(outcome.items, *limits.groupItems);
        continue;
      }
      if (outcome.status != CL_SUCCESS)
        return outcome;
      remember(route);
      if (steps)
        history.noteFit(*limits.groupItems);
      if (regroups)
        tellRegrouped(*route.limits.groupItems);
      else
        tell(Event::Folded, route.standIn->fold->summary + lateCause(), history.topic);
      return outcome;
    }
    return fail("the driver refuses smaller groups too, so their size is not the cause");
  }

  std::string lateCause() const {
    return history.failsLate() ? ", since the driver has failed larger groups" : "";
  }

  void tellRegrouped(uint64_t items) const {
    tell(Event::Regrouped, name() + " to at most " + std::to_string(items) + lateCause(),
         history.topic);
  }

  Original original() const { return {launch.kernel, *state.program, demand.device}; }

  /// What may have worked without the layer is still tried.
  Outcome fail(const std::string &reason) {
    if (demand.needsBatches) {
      demand.needsBatches = false;
      bool leavesChoice = before && !before->local && !pretendsGroupLimit() && !isTooLargeToTry() &&
                          !mustNotRun() && !settings().isLockstep;
      Outcome outcome = leavesChoice ? Outcome{before->enqueue()} : serve();
      if (outcome.status == CL_SUCCESS)
        tell(Event::Unbatched, "'" + name() + "' runs all its groups at once: " + reason,
             history.topic);
      return outcome;
    }
    std::string cause;
    if (demand.lacksLocalMemory)
      cause = "it needs " + std::to_string(localBytes) +
              " bytes of local memory, and the device has " +
              std::to_string(localLimitOf(demand.device)) + "; ";
    // The earlier failure may have had another cause, which has been mended since.
    if (!refused && demand.logical.items() > safeItems && !demand.lacksLocalMemory &&
        !demand.isRagged && !mustNotRun() &&
        limitsOf(launch.kernel, demand.device).allows(demand.logical)) {
      tell(Event::Warning, "'" + name() + "' keeps groups of " + demand.logical.str() +
                               ", although the driver has failed such before: " + reason);
      return giveUp();
    }
    // This comes first, since the driver may crash, or run the kernel wrongly.
    tellRefusal(cause + reason);
    Outcome outcome = giveUp();
    outcome.isExplained = true;
    return outcome;
  }

  void tellRefusal(const std::string &reason) const {
    tellFailure(Event::Refused, history, demand.logical, reason);
  }

  const Launch &launch;
  KernelState &state;
  KernelHistory &history;
  uint64_t safeItems = UINT64_MAX;
  cl_int refused;
  const Launch *before = nullptr; ///< The program's own launch, if we chose this one's size.
  Demand demand;
  uint64_t localBytes = 0; ///< Counted only if they may be too many.
};

} // namespace

[[gnu::noinline]] Outcome route(const Launch &launch, KernelState &state, cl_int refused) {
  return Router(launch, state, refused).run();
}

} // namespace clfold::layer
