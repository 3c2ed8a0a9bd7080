// Puts one translated call, or the tool's copies, on a list that stands in for the program's.
#pragma once

#include <functional>

#include "d3d12/player/predication.h"

namespace fp {

// `next` are the plan's copies from the call's own on, which may start with that of its predicate.
void issue_call(ID3D12GraphicsCommandList* list, const api::Call& call, uint32_t number,
                std::span<const Copy> next, Predication& predication);

void between_calls(ID3D12GraphicsCommandList* list, Predication& predication,
                   bool has_enhanced_barriers, const std::function<void()>& copy);

}  // namespace fp
