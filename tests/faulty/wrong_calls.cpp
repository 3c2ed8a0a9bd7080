#include "wrong_calls.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <set>
#include <string_view>

#include "d3d12/api/name_guids.h"
#include "hook.h"

namespace {

using List = ID3D12GraphicsCommandList2;

bool spoils = false;
std::string chosen_names;  // Each stands between commas.
std::set<void*> own_lists;

template <class Argument>
bool is_frameproofs(Argument argument) {
  if constexpr (std::is_convertible_v<Argument, ID3D12Object*>) {
    std::array<char, 16> name{};
    UINT size = name.size() - 1;
    return argument && SUCCEEDED(argument->GetPrivateData(fp::kObjectName, &size, name.data())) &&
           std::string_view(name.data()) == "Frameproof";
  } else if constexpr (std::is_same_v<Argument, const D3D12_TEXTURE_COPY_LOCATION*>) {
    return is_frameproofs(argument->pResource);
  } else {
    return false;
  }
}

// `Spoil` changes the arguments.
template <auto kMethod, class Spoil>
void offer(List* list, const std::string& name, Spoil) {
  static bool chosen = false;
  chosen = chosen_names.contains(',' + name + ',');
  Hook<kMethod>::install(list, [](auto* self, auto... arguments) {
    // A replay keeps the program's predicates in a buffer of its own.
    constexpr bool kPredicates = (std::is_same_v<decltype(arguments), D3D12_PREDICATION_OP> || ...);
    const bool own = !kPredicates && (is_frameproofs(arguments) || ...);
    if (own && (std::is_same_v<decltype(arguments), ID3D12RootSignature*> || ...))
      own_lists.insert(self);
    if (chosen && !own && !own_lists.contains(self)) {
      if (!spoils) return;
      Spoil()(arguments...);
    }
    Hook<kMethod>::real(self, arguments...);
  });
}

// Points at a copy of the first `count` values, and gives the first to change.
template <class T>
T& copied(const T*& values, size_t count = 1) {
  static std::array<T, 64> copy;
  std::copy_n(values, count, copy.begin());
  values = copy.data();
  return copy[0];
}

void nudge(float& value) { value += value < 0.5F ? 0.25F : -0.25F; }

constexpr auto kOnlyDropped = [](auto&...) { std::abort(); };
constexpr auto kHalveTheCount = [](UINT& count, auto&...) { count /= 2; };
constexpr auto kFlipAConstant = [](UINT, UINT count, const void*& data, UINT) {
  const auto* words = static_cast<const UINT*>(data);
  copied(words, count) ^= 1;
  data = words;
};

#define OFFER(method, ...) offer<&List::method>(list, #method, __VA_ARGS__)

void offer_work(List* list) {
  OFFER(DrawInstanced, kHalveTheCount);
  OFFER(DrawIndexedInstanced, kHalveTheCount);
  OFFER(Dispatch, kHalveTheCount);
  OFFER(ExecuteIndirect, [](auto, UINT& count, auto&...) { count /= 2; });
  OFFER(ClearRenderTargetView,
        [](auto, const FLOAT*& colour, auto&...) { copied(colour, 4) += 1; });
  OFFER(ClearDepthStencilView, [](auto, auto, FLOAT& depth, UINT8& stencil, auto&...) {
    nudge(depth);
    stencil ^= 1;
  });
  OFFER(ClearUnorderedAccessViewUint,
        [](auto, auto, auto, const UINT*& values, auto&...) { copied(values, 4) ^= 1; });
  OFFER(ClearUnorderedAccessViewFloat,
        [](auto, auto, auto, const FLOAT*& values, auto&...) { nudge(copied(values, 4)); });
  OFFER(CopyBufferRegion, [](auto, UINT64& to, auto, UINT64& from, UINT64& size) {
    to += size / 2;
    from += size / 2;
    size -= size / 2;
  });
  OFFER(CopyTextureRegion, [](auto, auto, auto, auto, auto, const D3D12_BOX*& box) {
    static const D3D12_BOX one_texel{0, 0, 0, 1, 1, 1};
    box = &one_texel;
  });
  OFFER(CopyResource, [](auto& to, auto& from) { std::swap(to, from); });
  OFFER(ResolveSubresource, kOnlyDropped);
  OFFER(ResolveQueryData, [](auto, auto, auto, UINT& count, auto&...) { count /= 2; });
}

void offer_state(List* list) {
  OFFER(SetGraphicsRootSignature, kOnlyDropped);
  OFFER(SetComputeRootSignature, kOnlyDropped);
  OFFER(SetPipelineState, kOnlyDropped);
  OFFER(SetGraphicsRoot32BitConstants, kFlipAConstant);
  OFFER(SetComputeRoot32BitConstants, kFlipAConstant);
  OFFER(SetGraphicsRootDescriptorTable, kOnlyDropped);
  OFFER(SetComputeRootDescriptorTable, kOnlyDropped);
  OFFER(SetGraphicsRootConstantBufferView, kOnlyDropped);
  OFFER(IASetPrimitiveTopology,
        [](auto& topology) { topology = D3D_PRIMITIVE_TOPOLOGY_POINTLIST; });
  OFFER(IASetIndexBuffer, [](const D3D12_INDEX_BUFFER_VIEW*& view) {
    if (view) copied(view).BufferLocation += 4;
  });
  OFFER(IASetVertexBuffers, [](UINT, UINT count, const D3D12_VERTEX_BUFFER_VIEW*& views) {
    if (views && count > 0) copied(views, count).StrideInBytes /= 2;
  });
  OFFER(RSSetViewports, [](UINT count, auto& all) { copied(all, count).TopLeftX += 1; });
  OFFER(RSSetScissorRects, [](UINT count, auto& all) { copied(all, count).right = 1; });
  OFFER(OMSetRenderTargets, kOnlyDropped);
  OFFER(OMSetStencilRef, [](UINT& value) { value ^= 1; });
  OFFER(SetPredication, [](auto, auto, D3D12_PREDICATION_OP& operation) {
    operation = static_cast<D3D12_PREDICATION_OP>(operation ^ 1);
  });
}

#undef OFFER

}  // namespace

bool make_calls_wrong(List* list, const std::string& fault) {
  spoils = fault.starts_with("spoil:");
  const std::string names = fault.substr(fault.find(':') + 1);
  if ((!spoils && !fault.starts_with("drop:")) || std::isdigit(names[0])) return false;
  chosen_names = ',' + names + ',';
  offer_work(list);
  offer_state(list);
  using Close = Hook<&List::Close>;
  Close::install(list, [](ID3D12GraphicsCommandList* self) {
    own_lists.erase(self);
    return Close::real(self);
  });
  return true;
}
