// What one slot of a descriptor heap holds.
#pragma once

#include "d3d12/api/direct3d.h"
#include "format/byte_stream.h"
#include "format/ids.h"

namespace fp {

enum class DescriptorKind : uint8_t { Unwritten, Cbv, Srv, Uav, Rtv, Dsv, Sampler, Feedback };

// All zero bytes make an unwritten slot.
struct Descriptor {
  DescriptorKind kind = DescriptorKind::Unwritten;
  bool has_desc = false;  // False where the program passed no description.
  ObjectId resource = ObjectId::None;
  ObjectId second = ObjectId::None;  // A UAV's counter, or the texture that feedback is about.
  union {
    D3D12_SAMPLER_DESC2 sampler = {};
    D3D12_CONSTANT_BUFFER_VIEW_DESC cbv;
    D3D12_SHADER_RESOURCE_VIEW_DESC srv;
    D3D12_UNORDERED_ACCESS_VIEW_DESC uav;
    D3D12_RENDER_TARGET_VIEW_DESC rtv;
    D3D12_DEPTH_STENCIL_VIEW_DESC dsv;
  };
};

// Only the members that `kind` and the view's dimension select are written.
void pack(ByteWriter& out, const Descriptor& descriptor);
void unpack(ByteReader& in, Descriptor& descriptor);

}  // namespace fp
