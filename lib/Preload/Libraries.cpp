#include "Libraries.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include <pthread.h>

namespace clfold::preload {
namespace {

enum class Role {
  Served,  ///< Our stubs lead to the layer, and that calls the library.
  Above,   ///< It leads to the layer by itself: a loader with layers, or a wrapper.
  Beneath, ///< A served library forwards to it.
};

struct KnownLibrary {
  ModuleId module;
  Role role;
  cl_icd_dispatch own;
  const cl_icd_dispatch *layered;
};

/// Entries never change once they are counted, so reading takes no lock.
std::array<KnownLibrary, mostLibraries> known;
std::atomic<unsigned> knownCount;
std::array<std::atomic<ModuleId>, mostLibraries> wrappers;

/// Never held over a call to a driver or the dynamic linker, since those have locks of their own.
pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

const KnownLibrary *entryOf(ModuleId module) {
  for (unsigned at = 0, count = knownCount; at < count; ++at)
    if (known[at].module == module)
      return &known[at];
  return nullptr;
}

void *functionIn(const cl_icd_dispatch &table, Api function) {
#define CLFOLD_CASE(name)                                                                          \
  case Api::name: return reinterpret_cast<void *>(table.name);
  switch (function) {
    CLFOLD_FOR_EACH_FUNCTION(CLFOLD_CASE)
  case Api::Count: break;
  }
#undef CLFOLD_CASE
  return nullptr;
}

template <class Pointer> Pointer exported(void *layer, const char *name) {
  return reinterpret_cast<Pointer>(exportOf(layer, name));
}

/// The first thread's decision stands. Returns false if `start` refuses.
bool enter(KnownLibrary &library, pfn_clInitLayer start) {
  keepLoaded(library.module);
  pthread_mutex_lock(&guard);
  bool isDone = entryOf(library.module) || knownCount == mostLibraries;
  if (cl_uint entries = sizeof library.own / sizeof(void *);
      !isDone &&
      (!start || start(entries, &library.own, &entries, &library.layered) == CL_SUCCESS)) {
    known[knownCount] = library;
    ++knownCount;
    isDone = true;
  }
  pthread_mutex_unlock(&guard);
  return isDone;
}

void leaveAlone(ModuleId module, Role role) {
  KnownLibrary library{module, role};
  enter(library, nullptr);
}

void serve(ModuleId module) {
  KnownLibrary library{module, Role::Served};
#define CLFOLD_FILL(name)                                                                          \
  library.own.name = reinterpret_cast<decltype(library.own.name)>(functionOf(module, Api::name));
  CLFOLD_FOR_EACH_FUNCTION(CLFOLD_FILL)
#undef CLFOLD_FILL
  // An instance of the layer serves one library, and refuses to start again.
  for (bool isCopy : {false, true})
    if (void *layer = loadLayer(isCopy);
        layer && enter(library, exported<pfn_clInitLayer>(layer, "clInitLayer")))
      return;
  leaveAlone(module, Role::Above);
}

/// The module that has started the layer, if any has.
ModuleId starterOf(void *layer) {
  return moduleAt(exported<const void *(*)()>(layer, "clfoldStarter")());
}

/// A library that is being asked for its platforms, which makes it load whatever it calls.
struct Meeting {
  ModuleId module;
  bool forwards = false;
};

thread_local Meeting *meeting = nullptr;

/// The layer goes above a library that only wraps, which may have limits of its own. A framework
/// calls its own wrappers unseen, so there the layer goes beneath.
bool meetBeneath(Meeting &outer, ModuleId module) {
  outer.forwards = true;
  const KnownLibrary *entry = entryOf(module);
  if ((entry && entry->role != Role::Beneath) || !offersOnlyApi(outer.module))
    return false;
  if (!entryOf(outer.module))
    serve(outer.module);
  leaveAlone(module, Role::Beneath);
  return true;
}

} // namespace

void meetLibrary(ModuleId module) {
  if ((meeting && (meeting->module == module || meetBeneath(*meeting, module))) || entryOf(module))
    return;
  void *layer = loadLayer(false);
  if (!layer)
    return leaveAlone(module, Role::Above);

  ModuleId earlierStarter = starterOf(layer);
  Meeting asked{module};
  Meeting *outer = std::exchange(meeting, &asked);
  cl_uint platforms = 0;
  reinterpret_cast<decltype(cl_icd_dispatch::clGetPlatformIDs)>(
      functionOf(module, Api::clGetPlatformIDs))(0, nullptr, &platforms);
  meeting = outer;
  ModuleId starter = starterOf(layer);
  bool hasLayers =
      starter == module || (starter != earlierStarter && starter != moduleAt(&knownCount));

  if (!platforms) {
    if (starter == module)
      exported<cl_int(CL_API_CALL *)()>(layer, "clDeinitLayer")();
  } else if (hasLayers || asked.forwards || std::count(wrappers.begin(), wrappers.end(), module)) {
    leaveAlone(module, Role::Above);
  } else {
    serve(module);
  }
}

void *targetOf(Api function, void *definition) {
  const KnownLibrary *entry = entryOf(moduleAt(definition));
  if (!entry)
    return nullptr;
  if (entry->role == Role::Served && functionIn(entry->own, function) == definition)
    return functionIn(*entry->layered, function);
  // A wrapper may leave some functions to the library beneath it.
  for (unsigned at = 0, count = knownCount; entry->role == Role::Beneath && at < count; ++at)
    if (functionIn(known[at].own, function) == definition)
      return functionIn(*known[at].layered, function);
  return definition;
}

bool isServed(ModuleId module) {
  const KnownLibrary *entry = entryOf(module);
  return entry && entry->role == Role::Served;
}

void noteWrapper(ModuleId module) {
  for (std::atomic<ModuleId> &wrapper : wrappers)
    if (ModuleId held = nullptr; wrapper.compare_exchange_strong(held, module) || held == module)
      return;
}

} // namespace clfold::preload
