#include "d3d12/rewrite/pipeline_edit.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/shader/read_module.h"

#define PART(name) D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_##name

namespace fp::edit {
namespace {

using namespace api::device;

// In the order of Stage.
constexpr std::array kShaderParts{PART(VS), PART(HS), PART(DS), PART(GS),
                                  PART(PS), PART(CS), PART(AS), PART(MS)};

}  // namespace

PipelineEdit::PipelineEdit(ByteView call, std::function<Bytes(Hash)> shader)
    : source_(std::move(shader)) {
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
              {PART(STREAM_OUTPUT), &desc.StreamOutput},
              {PART(SAMPLE_MASK), &desc.SampleMask},
              {PART(SAMPLE_DESC), &desc.SampleDesc},
              {PART(INPUT_LAYOUT), &desc.InputLayout},
              {PART(IB_STRIP_CUT_VALUE), &desc.IBStripCutValue},
              {PART(PRIMITIVE_TOPOLOGY), &desc.PrimitiveTopologyType},
              {PART(BLEND), &desc.BlendState},
              {PART(RASTERIZER), &desc.RasterizerState},
              {PART(DEPTH_STENCIL), &desc.DepthStencilState},
              {PART(DEPTH_STENCIL_FORMAT), &desc.DSVFormat},
              {PART(RENDER_TARGET_FORMATS), formats}};
  } else {
    bad_input("the capture is damaged: a draw's pipeline has no description");
  }
}

ByteView PipelineEdit::shader(Hash hash) { return shaders_.emplace_back(source_(hash)); }

ByteView PipelineEdit::bytecode(Stage stage) {
  const auto* found = find<D3D12_SHADER_BYTECODE>(kShaderParts.at(std::to_underlying(stage)));
  return found ? view_bytes(found->pShaderBytecode, found->BytecodeLength) : ByteView();
}

Dialect PipelineEdit::dialect() {
  Dialect all;
  for (size_t stage = 0; stage < kShaderParts.size(); ++stage) {
    if (!has_shader(static_cast<Stage>(stage))) continue;
    const Container shader(bytecode(static_cast<Stage>(stage)));
    all.dxil_model = std::max(all.dxil_model, dxil_model(shader));
    if (const auto features = shader.part("SFI0"))
      all.has_16_bit_types |=
          (ByteReader(*features).get<uint64_t>() & D3D_SHADER_FEATURE_NATIVE_16BIT_OPS) != 0;
  }
  return all;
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

DXGI_FORMAT PipelineEdit::depth_format() {
  const auto* format = find<DXGI_FORMAT>(PART(DEPTH_STENCIL_FORMAT));
  return format ? *format : DXGI_FORMAT_UNKNOWN;
}

void PipelineEdit::set_targets(std::span<const DXGI_FORMAT> colours, DXGI_FORMAT depth) {
  D3D12_RT_FORMAT_ARRAY& array = find_or_add(PART(RENDER_TARGET_FORMATS), D3D12_RT_FORMAT_ARRAY{});
  array = {.NumRenderTargets = static_cast<UINT>(colours.size())};
  std::ranges::copy(colours, array.RTFormats);
  find_or_add(PART(DEPTH_STENCIL_FORMAT), depth) = depth;
}

Bytes PipelineEdit::encoded() {
  ByteWriter out;
  if (const auto* compute = call_.as<CreateComputePipelineState>()) {
    api::encode(out, *compute);
  } else if (const auto* graphics = call_.as<CreateGraphicsPipelineState>()) {
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = *graphics->pDesc;
    const auto& formats = *find<D3D12_RT_FORMAT_ARRAY>(PART(RENDER_TARGET_FORMATS));
    desc.NumRenderTargets = formats.NumRenderTargets;
    std::ranges::copy(formats.RTFormats, desc.RTVFormats);
    api::encode(out, CreateGraphicsPipelineState{&desc});
  } else {
    Bytes stream(api::stream_size(parts_));
    api::join_stream(parts_, stream.data());
    const D3D12_PIPELINE_STATE_STREAM_DESC desc{stream.size(), stream.data()};
    api::encode(out, CreatePipelineState{&desc});
  }
  return out.copy();
}

}  // namespace fp::edit
