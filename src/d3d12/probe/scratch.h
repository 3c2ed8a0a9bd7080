// Textures and buffers that serve one question.
#pragma once

#include "d3d12/probe/bench.h"

namespace fp::probe {

class Scratch {
 public:
  Scratch(Bench& bench, const D3D12_RESOURCE_DESC& desc)
      : bench_(bench), desc_(desc), id_(bench.objects().add_resource(desc)) {}
  Scratch(const Scratch&) = delete;
  ~Scratch();

  ObjectId id() const { return id_; }
  const D3D12_RESOURCE_DESC& desc() const { return desc_; }
  uint64_t address() const { return bench_.objects().resource(id_)->info.address; }
  Region region(uint32_t layer, uint32_t plane = 0) const;
  // Of all its layers.
  Descriptor view() const;
  // All of it, for the next call or work.
  void borrow(D3D12_RESOURCE_STATES state) const;
  void borrow_as_target() const;

 private:
  Bench& bench_;
  D3D12_RESOURCE_DESC desc_;
  ObjectId id_;
};

// Where one slice of a texture lies among a draw's targets.
struct TargetPlace {
  size_t slot = 0;
  uint32_t layer = 0;
  uint32_t layers = 1;
  uint32_t samples = 1;
  Shape shape;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // The view's.
  bool is_depth = false;
  // The same layer of the draw's depth target, if it has those planes.
  std::optional<Region> depth, stencil;
};

// Empty if the draws with that setting do not have it as a target.
std::optional<TargetPlace> place_among(BenchObjects& objects, const DrawSetting& setting,
                                       const Region& slice);

// Has the layers and samples of the draw's own targets.
D3D12_RESOURCE_DESC scratch_target(const TargetPlace& place, DXGI_FORMAT format, uint32_t width,
                                   uint32_t height);

// With a stencil plane, and with depth that rounds as in `format`, or finer if that has 16 bits.
DXGI_FORMAT with_stencil(DXGI_FORMAT format);

constexpr uint32_t kDeepest24 = (1 << 24) - 1;

// One texel of a plane of depth, in the format that Shape gives it.
double depth_in(ByteView texel, DXGI_FORMAT plane_format);

}  // namespace fp::probe
