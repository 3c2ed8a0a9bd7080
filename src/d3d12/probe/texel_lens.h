// Draws one texel of a draw into targets of its own, to count its fragments and to look at each.
//
// Every fragment adds one to a stencil value, and passes only where that equals the reference. So a
// reference of 2 lets the third through, and the stencil ends with how many there were.
#pragma once

#include "d3d12/probe/pipeline_variants.h"
#include "d3d12/probe/scratch.h"

namespace fp::probe {

// Each lets through only some of those that the one before does.
enum class Sieve : uint8_t {
  Everything,  // With no culling and no scissor, and a pixel shader of ours.
  Facing,
  Scissor,
  Shader,  // The draw's own.
  AlphaToCoverage,
};

struct Look {
  Sieve sieve{};
  uint32_t fragment = 0;  // Among those that it lets through.
  std::optional<uint32_t> vertices, instances;
};

struct Sight {
  uint32_t fragments = 0;
  double depth = 0;  // Rounded as the draw's depth target would.
  bool front_facing = true;
  uint32_t primitive = 0;
  // Of the draw's own shader. Empty if it has none there, or discarded the fragment after its
  // tests.
  std::vector<double> output;
};

inline bool holds_texel(const D3D12_RECT& rect, TexelPlace texel) {
  return std::cmp_less_equal(rect.left, texel.x) && std::cmp_less(texel.x, rect.right) &&
         std::cmp_less_equal(rect.top, texel.y) && std::cmp_less(texel.y, rect.bottom);
}

class TexelLens {
 public:
  TexelLens(Bench& bench, PipelineVariants& variants, TexelPlace texel)
      : bench_(bench), variants_(variants), texel_(texel) {}

  // The draw that the other methods are about.
  void aim(size_t work, const TargetPlace& place);
  uint32_t count(const Look& look);
  Sight see(const Look& look);
  // What the target holds once that fragment is blended onto `before`.
  Bytes blend(const Look& look, const Bytes& before);

  // The pixel shader's output for the target. Null if it has none.
  const SignatureElement* output() const;

  // `take` is called once the bench's tape is submitted.
  void read(const Region& slice, std::function<void(ByteView)> take);
  // The call that limits a draw to the texel, and to its own scissors too unless it `ignores` them.
  Bytes scissors(const DrawSetting& setting, bool ignores) const;

 private:
  const FlatWork& draw() const { return bench_.stretch().works[work_]; }
  const Scratch& scratch(DXGI_FORMAT format);
  const Scratch& depth_scratch();
  DXGI_FORMAT colour_format(Sieve sieve) const;
  ObjectId pipeline(Sieve sieve, DXGI_FORMAT colour, bool blends);
  void run(const Look& look, DXGI_FORMAT colour, bool blends);

  Bench& bench_;
  PipelineVariants& variants_;
  TexelPlace texel_;
  size_t work_ = 0;
  TargetPlace place_;
  const PipelineFacts* facts_ = nullptr;
  std::map<std::pair<DXGI_FORMAT, uint32_t>, Scratch> scratch_;  // By format and layers.
};

}  // namespace fp::probe
