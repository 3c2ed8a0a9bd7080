// Puts a hook in place of one method in the vtables of a runtime's objects.
#pragma once

#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <utility>
#include <vector>

#include "base/log.h"

namespace fp::standin {

// The hook is called with the method that it replaced, then the object and the arguments.
template <auto kMethod, auto kHook, class = decltype(kMethod)>
class VtablePatch;

template <auto kMethod, auto kHook, class Self, class... Args>
class VtablePatch<kMethod, kHook, HRESULT (Self::*)(Args...)> {
 public:
  // A vtable is patched once only: an overlay that patches it later calls our entry, and would then
  // be called by it in turn.
  static void apply(Self* object) {
    static std::mutex mutex;
    static auto* const patched = new std::vector<Entry*>;
    static constexpr auto kEntries = entries(std::make_index_sequence<kMostRuntimes>());

    const std::scoped_lock lock(mutex);
    Entry* const slot = slot_of(object);
    if (std::ranges::contains(*patched, slot) || std::ranges::contains(kEntries, *slot)) return;
    const auto original =
        std::ranges::find_if(originals_, [&](Entry known) { return !known || known == *slot; });
    DWORD protection = 0;
    if (original == originals_.end() ||
        !VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &protection)) {
      log_line("A method of DXGI could not be hooked; turn off overlays and try again.");
      return;
    }
    *original = *slot;
    InterlockedExchangePointer(reinterpret_cast<void**>(slot),
                               reinterpret_cast<void*>(kEntries[original - originals_.begin()]));
    VirtualProtect(slot, sizeof *slot, protection, &protection);
    patched->push_back(slot);
  }

 private:
  using Entry = HRESULT (*)(Self*, Args...);
  static constexpr size_t kMostRuntimes = 8;

  // Each replaced method has an entry of its own. Looking it up by the object's vtable would fail
  // when an overlay gives the object a copy of that.
  template <size_t kIndex>
  static HRESULT entry(Self* self, Args... arguments) {
    return kHook(originals_[kIndex], self, arguments...);
  }

  template <size_t... kIndices>
  static constexpr std::array<Entry, kMostRuntimes> entries(std::index_sequence<kIndices...>) {
    return {entry<kIndices>...};
  }

  // In the compiler's ABI, a pointer to a virtual method starts with its offset plus one.
  static Entry* slot_of(Self* object) {
    const size_t offset = std::bit_cast<std::array<size_t, 2>>(kMethod)[0] - 1;
    return *reinterpret_cast<Entry**>(object) + offset / sizeof(Entry);
  }

  static inline std::array<Entry, kMostRuntimes> originals_{};
};

}  // namespace fp::standin
