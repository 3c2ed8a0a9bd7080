#include "d3d12/seal/list_state.h"

#include "d3d12/api/calls.h"
#include "d3d12/api/enum_text.h"
#include "d3d12/api/json_writer.h"
#include "d3d12/timeline/render_pass.h"

namespace fp {
namespace {

// With no `words`, they become unknown.
void set_words(RootConstants& constants, uint32_t parameter, uint32_t first, uint32_t count,
               const void* words) {
  if (parameter >= constants.size() || uint64_t{first} + count > D3D12_MAX_ROOT_COST) return;
  auto& known = constants[parameter];
  known.resize(std::max<size_t>(known.size(), first + count));
  ByteReader in(view_bytes(words, words ? count * sizeof(uint32_t) : 0));
  for (uint32_t i = 0; i < count; ++i) {
    known[first + i] = words ? std::optional(in.get<uint32_t>()) : std::nullopt;
  }
}

template <class One, class Many>
void set_constants(RootConstants& constants, const api::Call& call) {
  if (const auto* one = call.as<One>()) {
    set_words(constants, one->RootParameterIndex, one->DestOffsetIn32BitValues, 1, &one->SrcData);
  } else if (const auto* many = call.as<Many>()) {
    set_words(constants, many->RootParameterIndex, many->DestOffsetIn32BitValues,
              many->Num32BitValuesToSet, many->pSrcData);
  }
}

template <class T>
std::vector<T> copy_of(const T* elements, uint32_t count) {
  return elements ? std::vector(elements, elements + count) : std::vector<T>();
}

}  // namespace

void ListState::apply(const api::Call& call, std::span<const Descriptor> views) {
  using namespace api::list;
  if (call.as<Reset>() || call.as<ClearState>()) *this = {};
  const ObjectId graphics = bound.graphics.signature;
  const ObjectId compute = bound.compute.signature;
  bound.apply(call);
  if (bound.graphics.signature != graphics) graphics_constants = {};
  if (bound.compute.signature != compute) compute_constants = {};
  set_constants<SetGraphicsRoot32BitConstant, SetGraphicsRoot32BitConstants>(graphics_constants,
                                                                             call);
  set_constants<SetComputeRoot32BitConstant, SetComputeRoot32BitConstants>(compute_constants, call);

  if (call.as<OMSetRenderTargets>() || call.as<EndRenderPass>()) {
    targets.assign(views.begin(), views.end());
  } else if (call.as<BeginRenderPass>()) {
    targets = bound_views(call, views);
  } else if (const auto* shape = call.as<IASetPrimitiveTopology>()) {
    topology = shape->PrimitiveTopology;
  } else if (const auto* ports = call.as<RSSetViewports>()) {
    viewports = copy_of(ports->pViewports, ports->NumViewports);
  } else if (const auto* rects = call.as<RSSetScissorRects>()) {
    scissors = copy_of(rects->pRects, rects->NumRects);
  } else if (const auto* blend = call.as<OMSetBlendFactor>()) {
    blend_factor.fill(1);
    if (blend->BlendFactor) std::copy_n(blend->BlendFactor, 4, blend_factor.begin());
  } else if (const auto* stencil = call.as<OMSetStencilRef>()) {
    stencil_reference = stencil->StencilRef;
  } else if (const auto* sides = call.as<OMSetFrontAndBackStencilRef>()) {
    stencil_reference = sides->FrontStencilRef;
  } else if (const auto* cut = call.as<IASetIndexBufferStripCutValue>()) {
    strip_cut = cut->IBStripCutValue;
  } else if (call.as<SetPipelineState>()) {
    strip_cut.reset();
  } else if (const auto* predicate = call.as<SetPredication>()) {
    predicated = predicate->pBuffer != nullptr;
  }
}

void ListState::forget(const D3D12_INDIRECT_ARGUMENT_DESC& argument, bool draws) {
  auto& arguments = (draws ? bound.graphics : bound.compute).arguments;
  const auto clear = [](auto& slots, uint32_t index) {
    if (index < slots.size()) slots[index] = {};
  };
  switch (argument.Type) {
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT:
      return set_words(draws ? graphics_constants : compute_constants,
                       argument.Constant.RootParameterIndex,
                       argument.Constant.DestOffsetIn32BitValues,
                       argument.Constant.Num32BitValuesToSet, nullptr);
    case D3D12_INDIRECT_ARGUMENT_TYPE_INCREMENTING_CONSTANT:
      return set_words(draws ? graphics_constants : compute_constants,
                       argument.IncrementingConstant.RootParameterIndex,
                       argument.IncrementingConstant.DestOffsetIn32BitValues, 1, nullptr);
    case D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW:
      return clear(bound.vertices, argument.VertexBuffer.Slot);
    case D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW: bound.indices = {}; return;
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW:
      return clear(arguments, argument.ConstantBufferView.RootParameterIndex);
    case D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW:
      return clear(arguments, argument.ShaderResourceView.RootParameterIndex);
    case D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW:
      return clear(arguments, argument.UnorderedAccessView.RootParameterIndex);
    default: return;
  }
}

std::string ListState::json() const {
  api::JsonWriter out;
  out.open('{');
  out.key("viewports").open('[');
  for (const D3D12_VIEWPORT& port : viewports) {
    out.open('{');
    out.key("x").real(port.TopLeftX);
    out.key("y").real(port.TopLeftY);
    out.key("width").real(port.Width);
    out.key("height").real(port.Height);
    out.key("min_depth").real(port.MinDepth);
    out.key("max_depth").real(port.MaxDepth);
    out.close('}');
  }
  out.close(']');
  out.key("scissors").open('[');
  for (const D3D12_RECT& rect : scissors) {
    out.open('{');
    out.key("left").literal(std::to_string(rect.left));
    out.key("top").literal(std::to_string(rect.top));
    out.key("right").literal(std::to_string(rect.right));
    out.key("bottom").literal(std::to_string(rect.bottom));
    out.close('}');
  }
  out.close(']');
  out.key("blend_factor").open('[');
  for (const float factor : blend_factor) out.real(factor);
  out.close(']');
  out.key("stencil_reference").literal(std::to_string(stencil_reference));
  if (strip_cut) out.key("strip_cut").string(api::enum_text(*strip_cut));
  out.close('}');
  return out.take();
}

std::string without_prefix(std::string name, std::string_view prefix) {
  for (size_t at = name.find(prefix); at != std::string::npos; at = name.find(prefix, at)) {
    name.erase(at, prefix.size());
  }
  return name;
}

}  // namespace fp
