// Plain calls that do what an indirect command, or an end of a render pass, does. Each is encoded,
// behind the Views that it names.
#pragma once

#include "d3d12/interpret/action.h"

namespace fp {

template <api::CallType Call>
Bytes encoded_call(const Call& call) {
  ByteWriter out;
  api::encode(out, call);
  return out.copy();
}

// The last one draws or dispatches. With no record, they unset what a command sets, as the end of
// ExecuteIndirect does. It takes no signature that traces rays.
std::vector<Bytes> calls_of_command(const CommandSignatureInfo& signature, ByteView record,
                                    uint32_t number);

// A depth-stencil view comes last, if there is one.
Bytes call_that_binds(std::span<const Descriptor> targets);
Bytes call_that_clears(const Descriptor& view, const std::array<float, 4>& colour,
                       std::span<const D3D12_RECT> rects = {});
Bytes call_that_clears(const Descriptor& view, D3D12_CLEAR_FLAGS planes,
                       D3D12_DEPTH_STENCIL_VALUE value, std::span<const D3D12_RECT> rects = {});

// Both take a BeginRenderPass.
std::vector<Bytes> clears_of_pass(const Action& begin);
std::vector<Bytes> resolves_of_pass(const Action& begin);

}  // namespace fp
