#include "Stubs.h"

#include "Libraries.h"

#include <array>
#include <atomic>
#include <cstring>
#include <tuple>
#include <utility>

namespace clfold::preload {
namespace {

/// Each stub stands for one library's definition.
struct StubState {
  std::atomic<void *> definition;
  std::atomic<void *> target; ///< Null until the first call has found it.
};

constexpr unsigned lateSlot = mostLibraries;

std::array<std::array<StubState, lateSlot + 1>, apiCount> states;

StubState &stateOf(Api function, unsigned slot) {
  return states[static_cast<unsigned>(function)][slot];
}

/// An ICD loader that looks a driver over calls only these, and will load the layer by itself.
bool isForLoaders(Api function, const char *extension) {
  return function == Api::clGetPlatformInfo ||
         (function == Api::clGetExtensionFunctionAddress &&
          (!extension || std::strncmp(extension, "clIcd", std::strlen("clIcd")) == 0 ||
           apiNamed(extension)));
}

[[gnu::noinline]] void *findTarget(Api function, unsigned slot, const char *extension) {
  StubState &state = stateOf(function, slot);
  void *definition = slot == lateSlot ? lateDefinitionOf(function) : state.definition.load();
  if (ModuleId library = moduleAt(definition);
      offersApi(library) && !isForLoaders(function, extension))
    meetLibrary(library);
  void *target = targetOf(function, definition);
  // Each call of clGetPlatformIDs comes here, since it shows which library forwards to which.
  if (target && function != Api::clGetPlatformIDs)
    state.target = target;
  return target ? target : definition;
}

/// As one more argument, it would make each stub copy the others, and not just jump.
[[gnu::tls_model("initial-exec")]] thread_local unsigned calledSlot;

template <Api Function, class Pointer> struct StubsOf;

template <Api Function, class Result, class... Given>
struct StubsOf<Function, Result(CL_API_CALL *)(Given...)> {
  static Result call(void *target, Given... given) {
    return reinterpret_cast<Result(CL_API_CALL *)(Given...)>(target)(given...);
  }

  static Result CL_API_CALL callFirst(Given... given) {
    const char *extension = nullptr;
    if constexpr (Function == Api::clGetExtensionFunctionAddress)
      extension = std::get<0>(std::tuple(given...));
    return call(findTarget(Function, calledSlot, extension), given...);
  }

  template <unsigned Slot> static Result CL_API_CALL stub(Given... given) {
    void *target = stateOf(Function, Slot).target.load(std::memory_order_acquire);
    if (!target) [[unlikely]] {
      calledSlot = Slot;
      target = reinterpret_cast<void *>(callFirst);
    }
    return call(target, given...);
  }

  template <unsigned Slot = 0> static void *at(unsigned slot) {
    if constexpr (Slot < lateSlot)
      if (slot != Slot)
        return at<Slot + 1>(slot);
    return reinterpret_cast<void *>(stub<Slot>);
  }
};

void *stubAt(Api function, unsigned slot) {
#define CLFOLD_CASE(name)                                                                          \
  case Api::name: return StubsOf<Api::name, decltype(cl_icd_dispatch::name)>::at(slot);
  switch (function) {
    CLFOLD_FOR_EACH_FUNCTION(CLFOLD_CASE)
  case Api::Count: break;
  }
#undef CLFOLD_CASE
  return nullptr;
}

std::optional<unsigned> claimSlot(Api function, void *definition) {
  for (unsigned slot = 0; slot < mostLibraries; ++slot)
    if (void *held = nullptr;
        stateOf(function, slot).definition.compare_exchange_strong(held, definition) ||
        held == definition)
      return slot;
  // A program may have tried other libraries, and closed them.
  for (unsigned slot = 0; slot < mostLibraries; ++slot) {
    StubState &state = stateOf(function, slot);
    if (void *held = state.definition; !state.target &&
                                       functionOf(moduleAt(held), function) != held &&
                                       state.definition.compare_exchange_strong(held, definition))
      return slot;
  }
  return std::nullopt;
}

} // namespace

void *stubFor(Api function, void *address, ModuleId user) {
  ModuleId library = moduleAt(address);
  if (library == user || !offersApi(library) || isServed(user))
    return address;
  if (!isForLoaders(function, nullptr) && offersApi(user))
    noteWrapper(user);
  if (std::optional<unsigned> slot = claimSlot(function, address))
    return stubAt(function, *slot);
  warn(pathOf(library), "is not reached: the program holds too many OpenCL libraries");
  return address;
}

void *lateStubFor(Api function) { return stubAt(function, lateSlot); }

} // namespace clfold::preload
