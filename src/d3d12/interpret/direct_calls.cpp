#include "d3d12/interpret/direct_calls.h"

#include "d3d12/api/calls.h"
#include "d3d12/interpret/meanings.h"
#include "d3d12/interpret/subresources.h"

namespace fp {
namespace {

using namespace api::list;

template <class Graphics, class Compute>
Bytes root_call(bool draws, auto... arguments) {
  return draws ? encoded_call(Graphics{arguments...}) : encoded_call(Compute{arguments...});
}

Bytes call_of_argument(const D3D12_INDIRECT_ARGUMENT_DESC& argument, bool draws, ByteView bytes,
                       uint32_t number) {
  const auto address = value_in<uint64_t>(bytes);
  const uint32_t parameter = argument.ConstantBufferView.RootParameterIndex;
  const auto [x, y, z] = value_in<D3D12_DISPATCH_ARGUMENTS>(bytes);
  switch (argument.Type) {
    case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW: {
      const auto [vertices, instances, vertex, instance] = value_in<D3D12_DRAW_ARGUMENTS>(bytes);
      return encoded_call(DrawInstanced{vertices, instances, vertex, instance});
    }
    case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED: {
      const auto [indices, instances, index, vertex, instance] =
          value_in<D3D12_DRAW_INDEXED_ARGUMENTS>(bytes);
      return encoded_call(DrawIndexedInstanced{indices, instances, index, vertex, instance});
    }
    case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH: return encoded_call(Dispatch{x, y, z});
    case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH: return encoded_call(DispatchMesh{x, y, z});
    case D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW: {
      const auto view = value_in<D3D12_VERTEX_BUFFER_VIEW>(bytes);
      return encoded_call(IASetVertexBuffers{argument.VertexBuffer.Slot, 1, &view});
    }
    case D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW: {
      const auto view = value_in<D3D12_INDEX_BUFFER_VIEW>(bytes);
      return encoded_call(IASetIndexBuffer{bytes.empty() ? nullptr : &view});
    }
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT: {
      const auto words = value_in<std::array<uint32_t, D3D12_MAX_ROOT_COST>>(bytes);
      return root_call<SetGraphicsRoot32BitConstants, SetComputeRoot32BitConstants>(
          draws, parameter, std::min<UINT>(argument.Constant.Num32BitValuesToSet, words.size()),
          words.data(), argument.Constant.DestOffsetIn32BitValues);
    }
    case D3D12_INDIRECT_ARGUMENT_TYPE_INCREMENTING_CONSTANT:
      return root_call<SetGraphicsRoot32BitConstant, SetComputeRoot32BitConstant>(
          draws, parameter, number, argument.IncrementingConstant.DestOffsetIn32BitValues);
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW:
      return root_call<SetGraphicsRootConstantBufferView, SetComputeRootConstantBufferView>(
          draws, parameter, address);
    case D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW:
      return root_call<SetGraphicsRootShaderResourceView, SetComputeRootShaderResourceView>(
          draws, parameter, address);
    case D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW:
      return root_call<SetGraphicsRootUnorderedAccessView, SetComputeRootUnorderedAccessView>(
          draws, parameter, address);
    default: return {};
  }
}

bool does_the_work(const D3D12_INDIRECT_ARGUMENT_DESC& argument) {
  return argument.Type <= D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH ||
         argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH;
}

// A View's handle only has to match the call's.
D3D12_CPU_DESCRIPTOR_HANDLE put_view(ByteWriter& out, const Descriptor& view, size_t index = 0) {
  const D3D12_CPU_DESCRIPTOR_HANDLE handle{index + 1};
  api::encode(out, api::View{handle, view});
  return handle;
}

bool clears(const D3D12_RENDER_PASS_BEGINNING_ACCESS& access) {
  return access.Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR;
}

void add_resolve_calls(const D3D12_RENDER_PASS_ENDING_ACCESS& ending, uint32_t plane,
                       Objects& objects, std::vector<Bytes>& calls) {
  if (ending.Type != D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE) return;
  const auto& resolve = ending.Resolve;
  const auto in_plane = [&](ID3D12Resource* side, uint32_t subresource) {
    const TrackedResource* texture = objects.resource(api::id_of(side));
    if (!texture) return subresource;
    SubresourcePlace place = place_of(texture->info.desc, subresource);
    place.plane = plane;
    return subresource_at(texture->info.desc, place);
  };
  for (auto each : elements(resolve.pSubresourceParameters, resolve.SubresourceCount)) {
    const uint32_t to = in_plane(resolve.pDstResource, each.DstSubresource);
    const uint32_t from = in_plane(resolve.pSrcResource, each.SrcSubresource);
    const bool whole = each.SrcRect.right == each.SrcRect.left;
    calls.push_back(encoded_call(ResolveSubresourceRegion{
        resolve.pDstResource, to, each.DstX, each.DstY, resolve.pSrcResource, from,
        whole ? nullptr : &each.SrcRect, resolve.Format, resolve.ResolveMode}));
  }
}

}  // namespace

std::vector<Bytes> calls_of_command(const CommandSignatureInfo& signature, ByteView record,
                                    uint32_t number) {
  const bool unsets = record.empty();
  std::vector<Bytes> calls;
  for (const D3D12_INDIRECT_ARGUMENT_DESC& argument : signature.arguments) {
    const ByteView bytes = record.first(std::min<uint64_t>(bytes_of(argument), record.size()));
    record = record.subspan(bytes.size());
    // No shader may use a root view that is null, so the last one can stay.
    if (unsets && (does_the_work(argument) || root_view_type(argument))) continue;
    if (Bytes call = call_of_argument(argument, signature.draws, bytes, number); !call.empty())
      calls.push_back(std::move(call));
  }
  return calls;
}

Bytes call_that_binds(std::span<const Descriptor> targets) {
  ByteWriter out;
  std::vector<D3D12_CPU_DESCRIPTOR_HANDLE> handles;
  for (const Descriptor& view : targets) handles.push_back(put_view(out, view, handles.size()));
  const bool has_depth = !targets.empty() && targets.back().kind == DescriptorKind::Dsv;
  const auto colours = static_cast<UINT>(handles.size() - has_depth);
  api::encode(out, OMSetRenderTargets{colours, colours > 0 ? handles.data() : nullptr, FALSE,
                                      has_depth ? &handles.back() : nullptr});
  return out.copy();
}

Bytes call_that_clears(const Descriptor& view, const std::array<float, 4>& colour,
                       std::span<const D3D12_RECT> rects) {
  ByteWriter out;
  api::encode(out, ClearRenderTargetView{put_view(out, view), colour.data(),
                                         static_cast<UINT>(rects.size()), rects.data()});
  return out.copy();
}

Bytes call_that_clears(const Descriptor& view, D3D12_CLEAR_FLAGS planes,
                       D3D12_DEPTH_STENCIL_VALUE value, std::span<const D3D12_RECT> rects) {
  ByteWriter out;
  api::encode(out, ClearDepthStencilView{put_view(out, view), planes, value.Depth, value.Stencil,
                                         static_cast<UINT>(rects.size()), rects.data()});
  return out.copy();
}

std::vector<Bytes> clears_of_pass(const Action& begin) {
  const BeginRenderPass& pass = *begin.call.as<BeginRenderPass>();
  const auto colours = elements(pass.pRenderTargets, pass.NumRenderTargets);
  std::vector<Bytes> calls;
  if (!begin.begins_planes) return calls;
  for (const auto [view, colour] : std::views::zip(begin.views, colours)) {
    if (!clears(colour.BeginningAccess)) continue;
    calls.push_back(
        call_that_clears(view, std::to_array(colour.BeginningAccess.Clear.ClearValue.Color)));
  }
  if (!pass.pDepthStencil || begin.views.size() <= colours.size()) return calls;
  const auto add = [&](const D3D12_RENDER_PASS_BEGINNING_ACCESS& access, D3D12_CLEAR_FLAGS plane) {
    if (clears(access))
      calls.push_back(
          call_that_clears(begin.views.back(), plane, access.Clear.ClearValue.DepthStencil));
  };
  add(pass.pDepthStencil->DepthBeginningAccess, D3D12_CLEAR_FLAG_DEPTH);
  add(pass.pDepthStencil->StencilBeginningAccess, D3D12_CLEAR_FLAG_STENCIL);
  return calls;
}

std::vector<Bytes> resolves_of_pass(const Action& begin) {
  const BeginRenderPass& pass = *begin.call.as<BeginRenderPass>();
  std::vector<Bytes> calls;
  for (const auto& colour : elements(pass.pRenderTargets, pass.NumRenderTargets))
    add_resolve_calls(colour.EndingAccess, 0, begin.objects(), calls);
  if (const auto* both = pass.pDepthStencil) {
    add_resolve_calls(both->DepthEndingAccess, 0, begin.objects(), calls);
    add_resolve_calls(both->StencilEndingAccess, 1, begin.objects(), calls);
  }
  return calls;
}

}  // namespace fp
