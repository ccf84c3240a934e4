// Extensions' functions are called through their addresses, past every layer.
#pragma once

#include "Driver.h"

#include <array>
#include <atomic>

namespace clfold::layer {

/// Stand in for the functions of one type, of which each platform may have its own. `Follow` gets
/// the vendor's function, and then the arguments.
template <class Function, auto Follow> class Wrappers;

template <class Result, class... Given, auto Follow>
class Wrappers<Result(CL_API_CALL *)(Given...), Follow> {
public:
  /// Null if all are taken.
  static void *wrap(void *address) { return takeSlot(address, std::make_index_sequence<count>()); }

private:
  using Function = Result(CL_API_CALL *)(Given...);
  static constexpr size_t count = 8;
  static inline std::array<std::atomic<Function>, count> wrapped;

  template <size_t Slot> static Result CL_API_CALL call(Given... given) noexcept {
    return Follow(wrapped[Slot], given...);
  }

  template <size_t... Slots> static void *takeSlot(void *address, std::index_sequence<Slots...>) {
    constexpr std::array<Function, count> wrappers{call<Slots>...};
    auto function = reinterpret_cast<Function>(address);
    for (size_t slot = 0; slot < count; ++slot)
      if (Function held = nullptr;
          wrapped[slot].compare_exchange_strong(held, function) || held == function)
        return reinterpret_cast<void *>(wrappers[slot]);
    return nullptr;
  }
};

/// Null unless that is a function of cl_khr_command_buffer which the layer must see.
void *wrapCommandBufferCall(void *address, std::string_view name);

} // namespace clfold::layer
