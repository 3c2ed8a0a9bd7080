// The methods of PipelineEdit that read and change fixed state.
#include "d3d12/rewrite/pipeline_edit.h"

#define PART(name) D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_##name

namespace fp::edit {
namespace {

// What a stream that lacks the part gets.
constexpr D3D12_RASTERIZER_DESC kDefaultRasterizer{
    .FillMode = D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_BACK, .DepthClipEnable = TRUE};
constexpr D3D12_DEPTH_STENCILOP_DESC kKeepStencil{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                                  D3D12_STENCIL_OP_KEEP,
                                                  D3D12_COMPARISON_FUNC_ALWAYS};
constexpr D3D12_DEPTH_STENCIL_DESC kDefaultDepth{TRUE,
                                                 D3D12_DEPTH_WRITE_MASK_ALL,
                                                 D3D12_COMPARISON_FUNC_LESS,
                                                 FALSE,
                                                 D3D12_DEFAULT_STENCIL_READ_MASK,
                                                 D3D12_DEFAULT_STENCIL_WRITE_MASK,
                                                 kKeepStencil,
                                                 kKeepStencil};

void set_blend(D3D12_RENDER_TARGET_BLEND_DESC& target, Blend blend) {
  const D3D12_BLEND kept = blend == Blend::Off   ? D3D12_BLEND_ZERO
                           : blend == Blend::Add ? D3D12_BLEND_ONE
                                                 : D3D12_BLEND_INV_SRC_ALPHA;
  target = {blend != Blend::Off,
            FALSE,
            blend == Blend::Alpha ? D3D12_BLEND_SRC_ALPHA : D3D12_BLEND_ONE,
            kept,
            D3D12_BLEND_OP_ADD,
            D3D12_BLEND_ONE,
            kept,
            D3D12_BLEND_OP_ADD,
            D3D12_LOGIC_OP_NOOP,
            target.RenderTargetWriteMask};
}

void set_depth(auto& desc, const FixedState& state) {
  // While the test is off its other members may hold anything, and nothing is written.
  if (!desc.DepthEnable && (state.depth_test == true || state.depth_func || state.depth_write)) {
    desc.DepthEnable = TRUE;
    desc.DepthFunc =
        state.depth_test == true ? D3D12_COMPARISON_FUNC_LESS : D3D12_COMPARISON_FUNC_ALWAYS;
    desc.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
  }
  if (state.depth_func) {
    desc.DepthFunc = static_cast<D3D12_COMPARISON_FUNC>(D3D12_COMPARISON_FUNC_NEVER +
                                                        std::to_underlying(*state.depth_func));
  }
  if (state.depth_test == false) desc.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS;
  if (state.depth_write) {
    desc.DepthWriteMask =
        *state.depth_write ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO;
  }
  desc.StencilEnable = state.stencil_test.value_or(desc.StencilEnable);
  for (auto* face : {&desc.FrontFace, &desc.BackFace}) {
    if (!desc.StencilEnable || face->StencilFunc != 0) continue;
    face->StencilFailOp = face->StencilDepthFailOp = face->StencilPassOp = D3D12_STENCIL_OP_KEEP;
    face->StencilFunc = D3D12_COMPARISON_FUNC_ALWAYS;
  }
}

void copy_tests(const auto& from, auto& to) {
  to.DepthEnable = from.DepthEnable;
  to.DepthWriteMask = from.DepthWriteMask;
  to.DepthFunc = from.DepthFunc;
  to.StencilEnable = from.StencilEnable;
  if constexpr (requires { to.DepthBoundsTestEnable = from.DepthBoundsTestEnable; })
    to.DepthBoundsTestEnable = from.DepthBoundsTestEnable;
  // In the older forms, the faces share their masks.
  const auto masks = [](auto& desc, auto& face) {
    if constexpr (requires { face.StencilReadMask; }) {
      return std::tie(face.StencilReadMask, face.StencilWriteMask);
    } else {
      return std::tie(desc.StencilReadMask, desc.StencilWriteMask);
    }
  };
  const auto copy_face = [&](const auto& source, auto& face) {
    face.StencilFailOp = source.StencilFailOp;
    face.StencilDepthFailOp = source.StencilDepthFailOp;
    face.StencilPassOp = source.StencilPassOp;
    face.StencilFunc = source.StencilFunc;
    masks(to, face) = masks(from, source);
  };
  copy_face(from.BackFace, to.BackFace);
  copy_face(from.FrontFace, to.FrontFace);
}

}  // namespace

void PipelineEdit::with_rasterizer(auto use) {
  if (auto* newest = find<D3D12_RASTERIZER_DESC2>(PART(RASTERIZER2))) return use(*newest);
  if (auto* newer = find<D3D12_RASTERIZER_DESC1>(PART(RASTERIZER1))) return use(*newer);
  use(find_or_add(PART(RASTERIZER), kDefaultRasterizer));
}

void PipelineEdit::with_depth_stencil(auto use) {
  if (auto* newest = find<D3D12_DEPTH_STENCIL_DESC2>(PART(DEPTH_STENCIL2))) return use(*newest);
  if (auto* newer = find<D3D12_DEPTH_STENCIL_DESC1>(PART(DEPTH_STENCIL1))) return use(*newer);
  use(find_or_add(PART(DEPTH_STENCIL), kDefaultDepth));
}

D3D12_RASTERIZER_DESC2 PipelineEdit::rasterizer() {
  D3D12_RASTERIZER_DESC2 found{};
  with_rasterizer([&](const auto& desc) {
    found = {desc.FillMode,
             desc.CullMode,
             desc.FrontCounterClockwise,
             static_cast<float>(desc.DepthBias),
             desc.DepthBiasClamp,
             desc.SlopeScaledDepthBias,
             desc.DepthClipEnable,
             D3D12_LINE_RASTERIZATION_MODE_ALIASED,
             desc.ForcedSampleCount,
             desc.ConservativeRaster};
    if constexpr (requires { desc.LineRasterizationMode; }) {
      found.LineRasterizationMode = desc.LineRasterizationMode;
    } else if (desc.MultisampleEnable || desc.AntialiasedLineEnable) {
      found.LineRasterizationMode = desc.MultisampleEnable
                                        ? D3D12_LINE_RASTERIZATION_MODE_QUADRILATERAL_WIDE
                                        : D3D12_LINE_RASTERIZATION_MODE_ALPHA_ANTIALIASED;
    }
  });
  return found;
}

D3D12_INPUT_LAYOUT_DESC PipelineEdit::input_layout() {
  const auto* found = find<D3D12_INPUT_LAYOUT_DESC>(PART(INPUT_LAYOUT));
  return found ? *found : D3D12_INPUT_LAYOUT_DESC{};
}

D3D12_VIEW_INSTANCING_DESC PipelineEdit::view_instancing() {
  const auto* found = find<D3D12_VIEW_INSTANCING_DESC>(PART(VIEW_INSTANCING));
  return found ? *found : D3D12_VIEW_INSTANCING_DESC{};
}

uint32_t PipelineEdit::samples() {
  const auto* found = find<DXGI_SAMPLE_DESC>(PART(SAMPLE_DESC));
  return found ? found->Count : 1;
}

void PipelineEdit::scale_depth_bias(int factor) {
  with_rasterizer([&](auto& desc) { desc.DepthBias *= factor; });
}

D3D12_DEPTH_STENCIL_DESC2 PipelineEdit::given_tests() {
  D3D12_DEPTH_STENCIL_DESC2 found{};
  with_depth_stencil([&](const auto& desc) { copy_tests(desc, found); });
  return found;
}

void PipelineEdit::set_tests(const D3D12_DEPTH_STENCIL_DESC2& tests) {
  with_depth_stencil([&](auto& desc) { copy_tests(tests, desc); });
}

D3D12_BLEND_DESC& PipelineEdit::blend() {
  D3D12_BLEND_DESC initial{};
  for (D3D12_RENDER_TARGET_BLEND_DESC& target : initial.RenderTarget) {
    target.RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
    set_blend(target, Blend::Off);
  }
  return find_or_add(PART(BLEND), initial);
}

UINT& PipelineEdit::sample_mask() {
  return find_or_add<UINT>(PART(SAMPLE_MASK), D3D12_DEFAULT_SAMPLE_MASK);
}

D3D12_PRIMITIVE_TOPOLOGY_TYPE& PipelineEdit::topology_type() {
  return find_or_add(PART(PRIMITIVE_TOPOLOGY), D3D12_PRIMITIVE_TOPOLOGY_TYPE_UNDEFINED);
}

D3D12_INDEX_BUFFER_STRIP_CUT_VALUE& PipelineEdit::strip_cut() {
  return find_or_add(PART(IB_STRIP_CUT_VALUE), D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_DISABLED);
}

D3D12_STREAM_OUTPUT_DESC& PipelineEdit::stream_output() {
  return find_or_add(PART(STREAM_OUTPUT), D3D12_STREAM_OUTPUT_DESC{});
}

void PipelineEdit::set_state(const FixedState& state) {
  if (state.cull || state.wireframe || state.depth_clip) {
    with_rasterizer([&](auto& desc) {
      if (state.cull) {
        desc.CullMode = state.cull == Cull::None    ? D3D12_CULL_MODE_NONE
                        : state.cull == Cull::Front ? D3D12_CULL_MODE_FRONT
                                                    : D3D12_CULL_MODE_BACK;
      }
      if (state.wireframe)
        desc.FillMode = *state.wireframe ? D3D12_FILL_MODE_WIREFRAME : D3D12_FILL_MODE_SOLID;
      desc.DepthClipEnable = state.depth_clip.value_or(desc.DepthClipEnable);
    });
  }
  if (depth_format() != DXGI_FORMAT_UNKNOWN &&
      (state.depth_test || state.depth_write || state.depth_func || state.stencil_test)) {
    with_depth_stencil([&](auto& desc) { set_depth(desc, state); });
  }
  if (!state.blend && !state.write_mask) return;
  for (D3D12_RENDER_TARGET_BLEND_DESC& target : blend().RenderTarget) {
    if (state.blend) set_blend(target, *state.blend);
    target.RenderTargetWriteMask = state.write_mask.value_or(target.RenderTargetWriteMask);
  }
}

void PipelineEdit::write_plainly() {
  set_state({.blend = Blend::Off});
  blend().AlphaToCoverageEnable = FALSE;
}

}  // namespace fp::edit
