// Finds a way for a launch that the driver has refused, or must not get as it is, and remembers it.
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
      : launch(launch), state(state), refused(refused) {
    demand.device = launch.device();
  }

  Outcome run() {
    if (!demand.device)
      return {refused ? refused : launch.enqueue()};
    if (refused || state.mayLackLocalMemory) {
      localBytes = localBytesOf(launch.kernel, state, demand.device);
      demand.lacksLocalMemory = state.isIncomplete || localBytes > localLimitOf(demand.device);
    }
    std::optional<Size> logical = launch.groupSize();
    if (!logical && (state.mustFold || settings().isLockstep))
      if (setSize(wholeSubGroups()); demand.mustFold)
        return runAt(demand.logical);
    if (!logical && (demand.lacksLocalMemory || settings().isLockstep ||
                     (!refused && (pretendsGroupLimit() || hasTooManyGroups(Size())))))
      return regroup(limitsOf(launch.kernel, demand.device));
    if (!logical || !isSane(*logical)) {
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

  std::string name() const {
    return textOf(next.clGetKernelInfo, launch.kernel, CL_KERNEL_FUNCTION_NAME);
  }

  void setSize(const Size &logical) {
    demand.logical = logical;
    demand.isRagged = launch.isRaggedAt(logical);
    demand.mustFold = state.mustFold || (settings().isLockstep && needsLockstep());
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

  /// Answers as a device with the pretended limits would.
  cl_int enqueueOriginal() const {
    if (mustNotRun())
      return CL_INVALID_OPERATION;
    if (demand.logical.items() > settings().groupLimit)
      return CL_INVALID_WORK_GROUP_SIZE;
    if (settings().extentLimit &&
        !Limits{std::nullopt, settings().extentLimit}.allows(demand.logical))
      return CL_INVALID_WORK_ITEM_SIZE;
    return isTooLargeToTry() ? CL_OUT_OF_RESOURCES : launch.enqueue();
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

  Outcome runAt(const Size &size) const {
    std::array<size_t, dimensionCount> local = arrayOf(size);
    Launch regrouped = launch;
    regrouped.local = local.data();
    Router router(regrouped, state, CL_SUCCESS);
    router.before = &launch;
    return router.run();
  }

  Outcome serve() {
    if (std::optional<Route> known = findRoute()) {
      if (Outcome outcome = follow(*known); !outcome.allowsRetry())
        return outcome;
      std::scoped_lock lock(state.guard);
      state.routes.erase(demand);
    }
    if (demand.lacksLocalMemory || demand.needsBatches || demand.mustFold)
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

  std::optional<Route> findRoute() const {
    std::scoped_lock lock(state.guard);
    auto found = state.routes.find(demand);
    if (found == state.routes.end() || (found->second.standIn && unfollowedSetter))
      return std::nullopt;
    return found->second;
  }

  Outcome follow(const Route &route) const {
    if (!route.standIn) {
      Outcome outcome = regroup(route.limits);
      if (outcome.status == CL_SUCCESS && !demand.isRagged && !settings().maxGroups &&
          !settings().isLockstep) {
        std::scoped_lock lock(state.guard);
        state.regrouping = &*state.regroupings.try_emplace(demand, route.limits).first;
      }
      return outcome;
    }
    Outcome outcome = enqueueStandIn(launch, state, *route.standIn);
    if (outcome.status == CL_SUCCESS && route.standIn->plan.isPlain() && !settings().maxGroups)
      state.current = route.standIn;
    if (outcome.status == CL_MEM_OBJECT_ALLOCATION_FAILURE && route.standIn->plan.spills())
      tellRefusal("the device has no memory for the scratch that replaces its local memory");
    return outcome;
  }

  void remember(const Route &route) const {
    std::scoped_lock lock(state.guard);
    state.routes[demand] = route;
    state.hasRoutes = true;
  }

  Outcome repair() {
    Limits limits = limitsOf(launch.kernel, demand.device);
    std::optional<Size> required = requiredSizeOf(launch.kernel, demand.device);
    bool isUnexplained =
        refused && limits.allows(demand.logical) && !demand.isRagged && !demand.lacksLocalMemory;
    // These are mistakes of the program's, which fail on every device.
    if (required.value_or(demand.logical) != demand.logical ||
        demand.logical.dimensions() > launch.dimensions ||
        (isUnexplained && (!launch.local || demand.logical.items() == 1))) {
      noteWrongSize();
      return giveUp();
    }
    if (demand.isRagged && !original().allowsShortGroups()) {
      noteWrongSize();
      return fail("its global size is not a multiple of that, which only a program built with "
                  "-cl-std=CL2.0 or later allows, and without -cl-uniform-work-group-size");
    }
    bool regroups = !required && !before && !demand.mustFold &&
                    (isUnexplained || demand.isRagged || !limits.allows(demand.logical)) &&
                    !original().survey().text("is blind").empty();
    if (const std::string *setter = unfollowedSetter; setter && !regroups)
      return fail("the program may change it with " + *setter +
                  ", which clfold cannot pass on to a fold");

    // A driver that refuses what it says it allows gets a few halvings, since the size may not be
    // the cause.
    constexpr unsigned attempts = 4;
    uint64_t failedItems = isUnexplained ? demand.logical.items() : 0;
    for (unsigned attempt = 0; attempt < attempts && failedItems != 1; ++attempt) {
      if (failedItems)
        limits.groupItems = failedItems / 2;
      Route route{nullptr, limits};
      if (regroups) {
        route.limits.groupItems = failedItems = std::min(*limits.groupItems, mostChosenItems);
      } else {
        std::shared_ptr<const Fold> fold = original().fold(demand, limits, state.arguments);
        if (!fold->program)
          return fail(fold->refusal);
        route.standIn = standInFor(state, fold, demand.device);
        if (!route.standIn)
          return {CL_OUT_OF_HOST_MEMORY};
        failedItems = fold->physicalSizeFor(demand.logical).items();
      }
      Outcome outcome = follow(route);
      if (outcome.allowsRetry())
        continue;
      if (outcome.status == CL_SUCCESS) {
        remember(route);
        if (regroups)
          tell(Event::Regrouped, name() + " to at most " + std::to_string(failedItems));
        else
          tell(Event::Folded, route.standIn->fold->summary);
      }
      return outcome;
    }
    return fail("the driver refuses smaller groups too, so their size is not the cause");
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
        tell(Event::Unbatched, "'" + name() + "' runs all its groups at once: " + reason);
      return outcome;
    }
    std::string cause;
    if (demand.lacksLocalMemory)
      cause = "it needs " + std::to_string(localBytes) +
              " bytes of local memory, and the device has " +
              std::to_string(localLimitOf(demand.device)) + "; ";
    // This comes first, since the driver may crash, or run the kernel wrongly.
    tellRefusal(cause + reason);
    return giveUp();
  }

  void tellRefusal(const std::string &reason) const {
    tell(Event::Refused,
         "'" + name() + "' cannot run in groups of " + demand.logical.str() + ": " + reason);
  }

  const Launch &launch;
  KernelState &state;
  cl_int refused;
  const Launch *before = nullptr; ///< The program's own launch, if we chose this one's size.
  Demand demand;
  uint64_t localBytes = 0; ///< Counted only if they may be too many.
};

} // namespace

[[gnu::noinline]] cl_int route(const Launch &launch, KernelState &state, cl_int refused) {
  return Router(launch, state, refused).run().status;
}

} // namespace clfold::layer
