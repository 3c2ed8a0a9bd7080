// The host's side of include/frameproof.hlsli: its registers, and the records that it writes.
#pragma once

#include "model/rules.h"
#include "rules/rule.h"

namespace fp::edit {

constexpr uint32_t kPrintSpace = 17476;
constexpr uint32_t kPrintWindowSlot = 0;
constexpr uint32_t kPrintRecordsSlot = 8;

// The header's constant buffer.
std::array<uint32_t, 8> print_window(const ThreadWindow& threads);
uint64_t print_bytes(const ThreadWindow& threads);
EventPrints read_prints(const ThreadWindow& threads, ByteView bytes);

}  // namespace fp::edit
