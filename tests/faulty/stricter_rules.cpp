#include "stricter_rules.h"

#include <cstdio>
#include <map>
#include <span>
#include <vector>

#include "hook.h"

namespace {

bool allows_experimental_shaders = false;

void keep_to_tier_1(ID3D12Device* device) {
  using Check = Hook<&ID3D12Device::CheckFeatureSupport>;
  Check::install(device, [](auto* self, D3D12_FEATURE feature, void* data, UINT size) {
    const HRESULT result = Check::real(self, feature, data, size);
    if (feature == D3D12_FEATURE_D3D12_OPTIONS) {
      static_cast<D3D12_FEATURE_DATA_D3D12_OPTIONS*>(data)->ResourceHeapTier =
          D3D12_RESOURCE_HEAP_TIER_1;
    }
    return result;
  });
  using Create = Hook<&ID3D12Device::CreateHeap>;
  Create::install(device, [](auto* self, const D3D12_HEAP_DESC* desc, REFIID iid, void** out) {
    const uint32_t denied =
        desc->Flags & (D3D12_HEAP_FLAG_DENY_BUFFERS | D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS);
    return std::popcount(denied) == 2 ? Create::real(self, desc, iid, out) : E_INVALIDARG;
  });
}

void refuse_shaders(ID3D12Device* device) {
  using Create = Hook<&ID3D12Device::CreateComputePipelineState>;
  Create::install(device, [](auto* self, const auto* desc, REFIID iid, void** out) {
    return allows_experimental_shaders ? Create::real(self, desc, iid, out) : E_INVALIDARG;
  });
}

void print_positions(ID3D12GraphicsCommandList1* list) {
  static std::map<void*, int> first_x;
  Hook<&ID3D12GraphicsCommandList1::SetSamplePositions>::install(
      list, [](auto* self, UINT samples, UINT, D3D12_SAMPLE_POSITION* positions) {
        first_x[self] = samples == 0 ? 0 : positions[0].X;
      });
  using Close = Hook<&ID3D12GraphicsCommandList::Close>;
  Close::install(list, [](auto* self) {
    first_x.erase(self);
    return Close::real(self);
  });
  using Barrier = Hook<&ID3D12GraphicsCommandList::ResourceBarrier>;
  Barrier::install(list, [](auto* self, UINT count, const D3D12_RESOURCE_BARRIER* barriers) {
    for (const D3D12_RESOURCE_BARRIER& each : std::span(barriers, count)) {
      D3D12_RESOURCE_DESC desc{};
      if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION)
        each.Transition.pResource->GetDesc(&desc);
      if (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL)
        std::fprintf(stderr, "barrier on depth with position %d\n", first_x[self]);
    }
    Barrier::real(self, count, barriers);
  });
}

void offer_gpu_upload(ID3D12Device* device) {
  static std::map<ID3D12Resource*, int> mappings;
  using Properties = Hook<&ID3D12Resource::GetHeapProperties>;
  static const auto properties = [](ID3D12Resource* self, D3D12_HEAP_PROPERTIES* memory,
                                    D3D12_HEAP_FLAGS* flags) {
    const HRESULT result = Properties::real(self, memory, flags);
    if (memory && mappings.contains(self)) *memory = {D3D12_HEAP_TYPE_GPU_UPLOAD};
    return result;
  };
  using Map = Hook<&ID3D12Resource::Map>;
  static const auto map = [](ID3D12Resource* self, UINT part, const D3D12_RANGE* read, void** out) {
    static std::vector<uint8_t> other_bytes(1 << 20, 0xcd);
    const HRESULT result = Map::real(self, part, read, out);
    if (mappings.contains(self) && mappings[self]++ > 0) *out = other_bytes.data();
    return result;
  };
  using Create = Hook<&ID3D12Device::CreateCommittedResource>;
  Create::install(
      device, [](auto* self, const D3D12_HEAP_PROPERTIES* memory, auto flags, const auto* desc,
                 auto state, const auto* clear, REFIID iid, void** out) {
        const D3D12_HEAP_PROPERTIES custom{
            D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_COMBINE, D3D12_MEMORY_POOL_L0};
        const bool is_offered = memory->Type == D3D12_HEAP_TYPE_GPU_UPLOAD;
        const HRESULT result =
            Create::real(self, is_offered ? &custom : memory, flags, desc, state, clear, iid, out);
        if (FAILED(result) || !out) return result;
        auto* const made = static_cast<ID3D12Resource*>(*out);
        is_offered ? void(mappings[made] = 0) : void(mappings.erase(made));
        Properties::install(made, properties);
        Map::install(made, map);
        return result;
      });
}

}  // namespace

bool make_rules_stricter(ID3D12Device* device, ID3D12GraphicsCommandList1* list,
                         const std::string& fault) {
  if (fault == "tier-1") {
    keep_to_tier_1(device);
  } else if (fault == "experimental") {
    refuse_shaders(device);
  } else if (fault == "positions") {
    print_positions(list);
  } else if (fault == "gpu-upload") {
    offer_gpu_upload(device);
  } else {
    return false;
  }
  return true;
}

void allow_experimental_shaders() { allows_experimental_shaders = true; }
