#include "d3d12/probe/texel_lens.h"

#include <cmath>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/subresources.h"
#include "format/texel_decode.h"
#include "shaders/identity.h"

namespace fp::probe {
namespace {

// Stands in a target until a shader writes there. Each of the formats holds it exactly.
constexpr float kUnwritten = 13579246;

ByteView identity_shader(const PipelineFacts& facts) {
  using namespace shaders;
  if (facts.has(Stage::Geometry) || facts.has(Stage::Mesh))
    return facts.is_dxil ? ByteView(identity_facing_only_dxil) : identity_facing_only;
  return facts.is_dxil ? ByteView(identity_with_primitive_dxil) : identity_with_primitive;
}

D3D12_DEPTH_STENCIL_DESC2 isolating_tests() {
  D3D12_DEPTH_STENCIL_DESC2 tests = stencil_only(D3D12_STENCIL_OP_INCR_SAT);
  tests.FrontFace.StencilFunc = tests.BackFace.StencilFunc = D3D12_COMPARISON_FUNC_EQUAL;
  tests.DepthEnable = TRUE;
  tests.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL;
  return tests;
}

D3D12_RECT rect_of(TexelPlace texel) {
  const auto x = static_cast<LONG>(texel.x), y = static_cast<LONG>(texel.y);
  return {x, y, x + 1, y + 1};
}

}  // namespace

void TexelLens::aim(size_t work, const TargetPlace& place) {
  work_ = work;
  place_ = place;
  facts_ = &variants_.facts(draw());
}

const SignatureElement* TexelLens::output() const {
  const auto found = std::ranges::find_if(facts_->pixel_outputs, [&](const SignatureElement& each) {
    return each.is("SV_Target") && each.index == place_.slot;
  });
  return place_.is_depth || found == facts_->pixel_outputs.end() ? nullptr : &*found;
}

// It only has to reach the texel.
const Scratch& TexelLens::scratch(DXGI_FORMAT format) {
  return scratch_
      .try_emplace({format, place_.layers}, bench_,
                   scratch_target(place_, format, texel_.x + 1, texel_.y + 1))
      .first->second;
}

const Scratch& TexelLens::depth_scratch() { return scratch(with_stencil(facts_->depth_format)); }

DXGI_FORMAT TexelLens::colour_format(Sieve sieve) const {
  if (sieve < Sieve::Shader) return DXGI_FORMAT_R32G32_UINT;
  if (!output()) return DXGI_FORMAT_UNKNOWN;
  const std::string_view scalar = output()->scalar;
  return scalar.starts_with("uint")  ? DXGI_FORMAT_R32G32B32A32_UINT
         : scalar.starts_with("int") ? DXGI_FORMAT_R32G32B32A32_SINT
                                     : DXGI_FORMAT_R32G32B32A32_FLOAT;
}

ObjectId TexelLens::pipeline(Sieve sieve, DXGI_FORMAT colour, bool blends) {
  if (sieve == Sieve::Scissor) sieve = Sieve::Facing;
  const size_t slot = sieve < Sieve::Shader ? 0 : place_.slot;
  const std::string name =
      text("lens {} {} {} {}", std::to_underlying(sieve), static_cast<int>(colour), slot, blends);
  return variants_.variant(draw(), name, [&](edit::PipelineEdit& edit) {
    const D3D12_BLEND_DESC own = edit.blend();
    set_scratch_targets(edit, colour, slot);
    edit.set_tests(isolating_tests());
    edit.blend().AlphaToCoverageEnable = sieve == Sieve::AlphaToCoverage;
    if (blends)
      edit.blend().RenderTarget[0] = own.RenderTarget[own.IndependentBlendEnable ? slot : 0];
    if (sieve >= Sieve::Shader) return;
    edit.set_shader(Stage::Pixel, bench_.objects().add_shader(identity_shader(*facts_)));
    edit.sample_mask() = D3D12_DEFAULT_SAMPLE_MASK;
    if (sieve == Sieve::Everything) edit.set_state({.cull = edit::Cull::None});
  });
}

Bytes TexelLens::scissors(const DrawSetting& setting, bool ignores) const {
  const D3D12_RECT texel = rect_of(texel_);
  std::vector rects(std::max<size_t>(setting.viewports.size(), 1), texel);
  for (size_t i = 0; i < rects.size() && !ignores; ++i) {
    if (i >= setting.scissors.size() || !holds_texel(setting.scissors[i], texel_)) rects[i] = {};
  }
  return encoded_call(api::list::RSSetScissorRects{static_cast<UINT>(rects.size()), rects.data()});
}

void TexelLens::run(const Look& look, DXGI_FORMAT colour, bool blends) {
  const std::array rects{rect_of(texel_)};
  const Scratch& depth = depth_scratch();
  const ObjectId variant = pipeline(look.sieve, colour, blends);
  std::vector<Descriptor> targets;
  if (colour != DXGI_FORMAT_UNKNOWN) {
    const Scratch& target = scratch(colour);
    targets.resize(look.sieve < Sieve::Shader ? 0 : place_.slot, {.kind = DescriptorKind::Rtv});
    targets.push_back(target.view());
    target.borrow_as_target();
    if (!blends)
      bench_.tape().add_call(
          call_that_clears(target.view(), {kUnwritten, kUnwritten, kUnwritten, kUnwritten}, rects));
  }
  targets.push_back(depth.view());
  depth.borrow_as_target();
  bench_.tape().add_call(
      call_that_clears(depth.view(), D3D12_CLEAR_FLAG_DEPTH | D3D12_CLEAR_FLAG_STENCIL, {}, rects));
  bench_.try_draw(work_,
                  {.pipeline = variant,
                   .targets = std::make_shared<std::vector<Descriptor>>(std::move(targets)),
                   .state = {scissors(*draw().setting, look.sieve < Sieve::Scissor),
                             encoded_call(api::list::OMSetStencilRef{look.fragment})},
                   .vertices = look.vertices,
                   .instances = look.instances},
                  look.sieve >= Sieve::Shader);
}

void TexelLens::read(const Region& slice, std::function<void(ByteView)> take) {
  const Shape shape = shape_of(bench_.objects().resource(slice.resource)->info.desc, slice);
  if (texel_.x >= shape.width || texel_.y >= shape.height) return;
  bench_.tape().add_read(slice, [shape, texel = texel_, take = std::move(take)](ByteView all) {
    take(shape.texel(all, texel.x, texel.y, texel.sample));
  });
}

uint32_t TexelLens::count(const Look& look) {
  uint32_t fragments = 0;
  run(look, colour_format(look.sieve), /*blends=*/false);
  read(depth_scratch().region(place_.layer, 1), [&](ByteView stencil) { fragments = stencil[0]; });
  bench_.tape().submit();
  return fragments;
}

Sight TexelLens::see(const Look& look) {
  const DXGI_FORMAT colour = colour_format(look.sieve);
  run(look, colour, /*blends=*/false);
  Sight sight;
  const Scratch& depth = depth_scratch();
  read(depth.region(place_.layer), [&](ByteView bytes) {
    sight.depth = depth_in(bytes, shape_of(depth.desc(), depth.region(0)).format);
    if (facts_->depth_format == DXGI_FORMAT_D16_UNORM)
      sight.depth = std::round(sight.depth * UINT16_MAX) / UINT16_MAX;
  });
  read(depth.region(place_.layer, 1), [&](ByteView stencil) { sight.fragments = stencil[0]; });
  Texel value{};
  if (colour != DXGI_FORMAT_UNKNOWN)
    read(scratch(colour).region(place_.layer),
         [&](ByteView bytes) { value = TexelDecoder::of(colour)->decode(bytes); });
  bench_.tape().submit();

  if (look.sieve < Sieve::Shader) {
    sight.front_facing = value[0] != 0;
    sight.primitive = static_cast<uint32_t>(value[1]);
  } else if (output() && value[0] != kUnwritten) {
    sight.output.assign(value.begin(), value.begin() + std::bit_width(output()->mask));
  }
  return sight;
}

Bytes TexelLens::blend(const Look& look, const Bytes& before) {
  const Scratch& target = scratch(place_.format);
  const Region region = target.region(place_.layer);
  const Shape shape = shape_of(target.desc(), region);
  Bytes all(shape.bytes());
  std::ranges::copy(
      before,
      all.begin() + (shape.texel(all, texel_.x, texel_.y, texel_.sample).data() - all.data()));
  bench_.write({{region, std::move(all)}});
  run(look, place_.format, /*blends=*/true);
  Bytes after;
  read(region, [&](ByteView bytes) { after.assign(bytes.begin(), bytes.end()); });
  bench_.tape().submit();
  return after;
}

}  // namespace fp::probe
