// Finds what the layer keeps for one of the driver's handles, from any thread.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace clfold::layer {

/// Fibonacci hashing, since the low bits of addresses and of sizes are all alike.
inline size_t slotFor(uint64_t key, unsigned bits) {
  return key * 0x9e3779b97f4a7c15 >> (64 - bits);
}

/// Counts references itself, since a driver's own count includes its internal ones.
template <class Handle, class State> class Table {
public:
  void add(Handle handle, std::shared_ptr<State> state) {
    std::unique_lock lock(guard);
    if (Slot &slot = slots[slotOf(handle)]; !slot.handle || slot.handle == handle) {
      slot.state = state.get();
      slot.handle = handle;
    }
    entries[handle] = {std::move(state), 1};
  }

  std::shared_ptr<State> find(Handle handle) const {
    std::shared_lock lock(guard);
    auto entry = entries.find(handle);
    return entry == entries.end() ? nullptr : entry->second.state;
  }

  /// Takes no lock unless another handle had the slot first. The program's own reference keeps the
  /// state alive, and the slot as it is.
  State *peek(Handle handle) const {
    const Slot &slot = slots[slotOf(handle)];
    if (handle && slot.handle == handle) [[likely]]
      return slot.state;
    return peekWithLock(handle);
  }

  void retain(Handle handle) {
    std::unique_lock lock(guard);
    if (auto entry = entries.find(handle); entry != entries.end())
      ++entry->second.references;
  }

  /// Returns the state if that was the last reference. Call it before the driver reuses the handle.
  std::shared_ptr<State> release(Handle handle) {
    std::unique_lock lock(guard);
    auto entry = entries.find(handle);
    if (entry == entries.end() || --entry->second.references)
      return nullptr;
    if (Slot &slot = slots[slotOf(handle)]; slot.handle == handle)
      slot.handle = nullptr;
    return std::move(entries.extract(entry).mapped().state);
  }

private:
  struct Entry {
    std::shared_ptr<State> state;
    size_t references = 0;
  };

  struct Slot {
    std::atomic<Handle> handle = nullptr;
    std::atomic<State *> state = nullptr;
  };

  static constexpr unsigned slotBits = 10;

  static size_t slotOf(Handle handle) {
    return slotFor(reinterpret_cast<uintptr_t>(handle), slotBits);
  }

  [[gnu::noinline]] State *peekWithLock(Handle handle) const { return find(handle).get(); }

  mutable std::shared_mutex guard;
  std::unordered_map<Handle, Entry> entries;
  std::array<Slot, size_t{1} << slotBits> slots;
};

} // namespace clfold::layer
