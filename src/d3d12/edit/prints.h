// The host's side of include/frameproof.hlsli: its registers, and the records that it writes.
#pragma once

#include "d3d12/edit/rule.h"

#include "base/hash.h"

namespace fp::edit {

constexpr uint32_t kPrintSpace = 17476;
constexpr uint32_t kPrintWindowSlot = 0;
constexpr uint32_t kPrintRecordsSlot = 8;
constexpr uint32_t kPrintsPerThread = 16;

using Thread = std::array<uint32_t, 3>;

enum class PrintType : uint8_t { Float, Int, Uint };

struct Print {
  Thread thread{};
  uint32_t line = 0;
  PrintType type{};
  std::vector<uint32_t> words;
};

// Those of one draw or dispatch, thread by thread.
struct EventPrints {
  std::vector<Print> prints;
  std::optional<Thread> outside;     // One that printed, and is not among the rule's threads.
  std::optional<Thread> overflowed;  // One that printed too often.
};

// The header's constant buffer.
std::array<uint32_t, 8> print_window(const ThreadWindow& threads);
uint64_t print_bytes(const ThreadWindow& threads);
EventPrints read_prints(const ThreadWindow& threads, ByteView bytes);

}  // namespace fp::edit
