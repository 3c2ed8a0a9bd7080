// Turns descriptors into the CPU's views. What the CPU cannot use gets a `lack`.
#pragma once

#include "cpu/draw.h"
#include "d3d12/soft/resources.h"

namespace fp::soft {

class Views {
 public:
  Views(Objects& objects, redo::Memory& memory) : objects_(objects), memory_(memory) {}

  // `plane` is for a depth-stencil view.
  cpu::View of(const Descriptor& descriptor, bool lazily = false, uint32_t plane = 0);
  cpu::View at_address(uint64_t address, uint64_t size);
  // As many bytes as the buffer has there.
  cpu::BoundBuffer buffer_at(uint64_t address, uint64_t size);

 private:
  void add_bytes(const ResourceInfo& info, const Descriptor& descriptor, cpu::View& view);
  void add_levels(const ResourceInfo& info, const Descriptor& descriptor, bool lazily,
                  uint32_t plane, cpu::View& view);

  Objects& objects_;
  redo::Memory& memory_;
};

cpu::Sampler sampler_of(const D3D12_SAMPLER_DESC2& desc);

}  // namespace fp::soft
