#include "d3d12/edit/pipeline_edit.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/shader/container.h"

#define PART(name) D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_##name

namespace fp::edit {
namespace {

using namespace api::device;

// In the order of Stage.
constexpr std::array kShaderParts{PART(VS), PART(HS), PART(DS), PART(GS),
                                  PART(PS), PART(CS), PART(AS), PART(MS)};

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

// Each is false if there is no such part.
bool set_rasterizer(auto* desc, const FixedState& state) {
  if (!desc) return false;
  desc->CullMode = state.cull.value_or(desc->CullMode);
  desc->FillMode = state.fill.value_or(desc->FillMode);
  desc->DepthClipEnable = state.depth_clip.value_or(desc->DepthClipEnable);
  return true;
}

bool set_depth(auto* desc, const FixedState& state) {
  if (!desc) return false;
  // While the test is off its other members may hold anything, and nothing is written.
  if (!desc->DepthEnable && (state.depth_test == true || state.depth_func || state.depth_write)) {
    desc->DepthEnable = TRUE;
    desc->DepthFunc =
        state.depth_test == true ? D3D12_COMPARISON_FUNC_LESS : D3D12_COMPARISON_FUNC_ALWAYS;
    desc->DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
  }
  desc->DepthFunc = state.depth_func.value_or(desc->DepthFunc);
  if (state.depth_test == false) desc->DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS;
  if (state.depth_write) {
    desc->DepthWriteMask =
        *state.depth_write ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO;
  }
  desc->StencilEnable = state.stencil_test.value_or(desc->StencilEnable);
  for (auto* face : {&desc->FrontFace, &desc->BackFace}) {
    if (!desc->StencilEnable || face->StencilFunc != 0) continue;
    face->StencilFailOp = face->StencilDepthFailOp = face->StencilPassOp = D3D12_STENCIL_OP_KEEP;
    face->StencilFunc = D3D12_COMPARISON_FUNC_ALWAYS;
  }
  return true;
}

}  // namespace

PipelineEdit::PipelineEdit(ByteView call, StepSource& shaders) : source_(shaders) {
  ByteReader in(call);
  call_ = api::decode(in, arena_, *this);
  if (const auto* stream = call_.as<CreatePipelineState>(); stream && stream->pDesc) {
    parts_ = api::split_stream(*stream->pDesc);
  } else if (const auto* compute = call_.as<CreateComputePipelineState>();
             compute && compute->pDesc) {
    parts_ = {{PART(ROOT_SIGNATURE), &compute->pDesc->pRootSignature},
              {PART(CS), &compute->pDesc->CS}};
  } else if (const auto* graphics = call_.as<CreateGraphicsPipelineState>();
             graphics && graphics->pDesc) {
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc = *graphics->pDesc;
    auto* formats = std::pmr::polymorphic_allocator<>(&arena_).new_object<D3D12_RT_FORMAT_ARRAY>();
    std::ranges::copy(desc.RTVFormats, formats->RTFormats);
    formats->NumRenderTargets = desc.NumRenderTargets;
    parts_ = {{PART(ROOT_SIGNATURE), &desc.pRootSignature},
              {PART(VS), &desc.VS},
              {PART(HS), &desc.HS},
              {PART(DS), &desc.DS},
              {PART(GS), &desc.GS},
              {PART(PS), &desc.PS},
              {PART(BLEND), &desc.BlendState},
              {PART(RASTERIZER), &desc.RasterizerState},
              {PART(DEPTH_STENCIL), &desc.DepthStencilState},
              {PART(DEPTH_STENCIL_FORMAT), &desc.DSVFormat},
              {PART(RENDER_TARGET_FORMATS), formats}};
  } else {
    bad_input("the capture is damaged: a draw's pipeline has no description");
  }
}

ByteView PipelineEdit::shader(Hash hash) { return shaders_.emplace_back(source_.shader(hash)); }

template <class T>
T* PipelineEdit::find(Type type) {
  const auto found = std::ranges::find(parts_, type, &api::StreamSubobject::Type);
  // The arena holds it, and is this object's own.
  return found == parts_.end() ? nullptr : static_cast<T*>(const_cast<void*>(found->pDesc));
}

template <class T>
T& PipelineEdit::find_or_add(Type type, const T& initial) {
  if (T* found = find<T>(type)) return *found;
  T* added = std::pmr::polymorphic_allocator<>(&arena_).new_object<T>(initial);
  parts_.insert(parts_.begin(), {type, added});
  return *added;
}

D3D12_BLEND_DESC& PipelineEdit::blend() {
  D3D12_BLEND_DESC initial{};
  for (D3D12_RENDER_TARGET_BLEND_DESC& target : initial.RenderTarget) {
    target.RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
    set_blend(target, Blend::Off);
  }
  return find_or_add(PART(BLEND), initial);
}

bool PipelineEdit::has_shader(Stage stage) {
  const auto* found = find<D3D12_SHADER_BYTECODE>(kShaderParts.at(std::to_underlying(stage)));
  return found && found->BytecodeLength != 0;
}

bool PipelineEdit::mixes_dxbc_and_dxil() {
  bool seen[2]{};
  for (const Type type : kShaderParts) {
    const auto* found = find<D3D12_SHADER_BYTECODE>(type);
    if (!found || found->BytecodeLength == 0) continue;
    const Container container(view_bytes(found->pShaderBytecode, found->BytecodeLength));
    seen[container.part("DXIL").has_value()] = true;
  }
  return seen[0] && seen[1];
}

std::vector<DXGI_FORMAT> PipelineEdit::targets() {
  const auto* array = find<D3D12_RT_FORMAT_ARRAY>(PART(RENDER_TARGET_FORMATS));
  if (!array) return {};
  std::vector<DXGI_FORMAT> formats(std::begin(array->RTFormats), std::end(array->RTFormats));
  formats.resize(std::min<size_t>(array->NumRenderTargets, formats.size()));
  while (!formats.empty() && formats.back() == DXGI_FORMAT_UNKNOWN) formats.pop_back();
  return formats;
}

void PipelineEdit::set_root_signature(ObjectId signature) {
  find_or_add<ID3D12RootSignature*>(PART(ROOT_SIGNATURE), nullptr) =
      api::pointer_for<ID3D12RootSignature>(signature);
}

void PipelineEdit::set_shader(Stage stage, ByteView bytecode) {
  find_or_add(kShaderParts.at(std::to_underlying(stage)), D3D12_SHADER_BYTECODE{}) = {
      bytecode.data(), bytecode.size()};
}

void PipelineEdit::set_state(const FixedState& state) {
  if ((state.cull || state.fill || state.depth_clip) &&
      !set_rasterizer(find<D3D12_RASTERIZER_DESC2>(PART(RASTERIZER2)), state) &&
      !set_rasterizer(find<D3D12_RASTERIZER_DESC1>(PART(RASTERIZER1)), state)) {
    set_rasterizer(&find_or_add(PART(RASTERIZER), kDefaultRasterizer), state);
  }
  const auto* depth_format = find<DXGI_FORMAT>(PART(DEPTH_STENCIL_FORMAT));
  if (depth_format && *depth_format != DXGI_FORMAT_UNKNOWN &&
      (state.depth_test || state.depth_write || state.depth_func || state.stencil_test) &&
      !set_depth(find<D3D12_DEPTH_STENCIL_DESC2>(PART(DEPTH_STENCIL2)), state) &&
      !set_depth(find<D3D12_DEPTH_STENCIL_DESC1>(PART(DEPTH_STENCIL1)), state)) {
    set_depth(&find_or_add(PART(DEPTH_STENCIL), kDefaultDepth), state);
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

Bytes PipelineEdit::encoded() const {
  ByteWriter out;
  if (const auto* compute = call_.as<CreateComputePipelineState>()) {
    api::encode(out, *compute);
  } else if (const auto* graphics = call_.as<CreateGraphicsPipelineState>()) {
    api::encode(out, *graphics);
  } else {
    Bytes stream(api::stream_size(parts_));
    api::join_stream(parts_, stream.data());
    const D3D12_PIPELINE_STATE_STREAM_DESC desc{stream.size(), stream.data()};
    api::encode(out, CreatePipelineState{&desc});
  }
  return out.copy();
}

}  // namespace fp::edit
