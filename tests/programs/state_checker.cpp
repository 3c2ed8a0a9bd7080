#include "state_checker.h"

// clang-format off
#define CINTERFACE
#include <windows.h>
#include <unknwn.h>
#include <initguid.h>
#include <directx/d3d12.h>
// clang-format on

#include <functional>
#include <mutex>
#include <span>

#include "state_model.h"

namespace scenes {
namespace {

using CheckedList = ID3D12GraphicsCommandList;
constexpr UINT kEverySubresource = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;

struct Recording {
  std::vector<std::function<void()>> steps;
  std::vector<std::pair<ID3D12Resource*, UINT>> targets;
  int open_queries = 0;
};

struct Checker {
  std::recursive_mutex mutex;
  StateModel model;
  std::map<const void*, Recording> lists;
  std::map<SIZE_T, std::pair<ID3D12Resource*, UINT>> target_views;
  std::map<SIZE_T, ID3D12Resource*> viewed;  // By a target or depth view of any part.
  unsigned accepted = 0;
};

Checker& checker() {
  static auto* const only = new Checker;
  return *only;
}

// Calls `watch` with a method's arguments, after the runtime has run it.
template <class Watch, class Result, class... Args>
void hook(Result (*&method)(Args...), Watch) {
  static Result (*const original)(Args...) = method;
  DWORD protection = 0;
  VirtualProtect(static_cast<void*>(&method), sizeof method, PAGE_READWRITE, &protection);
  method = [](Args... args) -> Result {
    struct After {
      std::function<void()> run;
      ~After() { run(); }
    } const after{[&] {
      const std::lock_guard lock(checker().mutex);
      Watch{}(args...);
    }};
    return original(args...);
  };
}

void add_resource(const D3D12_RESOURCE_DESC& desc, UINT state, void** out) {
  if (!out || !*out) return;
  auto* resource = static_cast<ID3D12Resource*>(*out);
  D3D12_HEAP_PROPERTIES heap{};
  resource->lpVtbl->GetHeapProperties(resource, &heap, nullptr);
  D3D12_RESOURCE_DESC made;
  resource->lpVtbl->GetDesc(resource, &made);
  const bool buffer = desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
  const bool fixed = heap.Type == D3D12_HEAP_TYPE_UPLOAD || heap.Type == D3D12_HEAP_TYPE_READBACK;
  const bool two_planes = (desc.Format >= DXGI_FORMAT_R32G8X24_TYPELESS &&
                           desc.Format <= DXGI_FORMAT_X32_TYPELESS_G8X24_UINT) ||
                          (desc.Format >= DXGI_FORMAT_R24G8_TYPELESS &&
                           desc.Format <= DXGI_FORMAT_X24_TYPELESS_G8_UINT);
  const UINT slices =
      desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D ? 1 : desc.DepthOrArraySize;
  using enum StateModel::Sort;
  const bool simultaneous = buffer || (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS);
  checker().model.add(resource,
                      fixed          ? Fixed
                      : simultaneous ? BufferOrSimultaneous
                                     : Texture,
                      made.MipLevels * slices * (two_planes ? 2 : 1), buffer && !fixed ? 0 : state);
}

void use(CheckedList* list, ID3D12Resource* resource, UINT subresource, UINT state) {
  checker().lists[list].steps.emplace_back(
      [=] { checker().model.use(resource, subresource, state); });
}

void copy(CheckedList* list, ID3D12Resource* to, UINT to_part, ID3D12Resource* from,
          UINT from_part) {
  use(list, from, from_part, D3D12_RESOURCE_STATE_COPY_SOURCE);
  use(list, to, to_part, D3D12_RESOURCE_STATE_COPY_DEST);
}

void fill(CheckedList* list, ID3D12Resource* resource) {
  checker().lists[list].steps.emplace_back([=] { checker().model.set_filled(resource, true); });
}

void check_side(const D3D12_TEXTURE_COPY_LOCATION& side, bool is_whole) {
  if (side.Type == D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT) {
    const auto& [offset, footprint] = side.PlacedFootprint;
    insist(offset % D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT == 0 &&
               footprint.RowPitch % D3D12_TEXTURE_DATA_PITCH_ALIGNMENT == 0,
           "a footprint that is not aligned", offset, footprint.RowPitch);
    return;
  }
  D3D12_RESOURCE_DESC desc;
  side.pResource->lpVtbl->GetDesc(side.pResource, &desc);
  insist(
      is_whole ||
          (desc.SampleDesc.Count == 1 && !(desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL)),
      "a copy of a part of depth or of a multisampled texture", desc.Flags, desc.SampleDesc.Count);
}

void change_residency(UINT count, ID3D12Pageable* const* objects, int change) {
  for (const ID3D12Pageable* object : std::span(objects, count))
    checker().model.change_residency(object, change);
}

void hook_device(ID3D12DeviceVtbl& device) {
  hook(device.CreateCommittedResource,
       [](auto, auto, auto flags, auto desc, auto state, auto, auto&, auto out) {
         if (desc) add_resource(*desc, state, out);
         if (out && (flags & D3D12_HEAP_FLAG_CREATE_NOT_RESIDENT))
           checker().model.change_residency(*out, -1);
       });
  hook(device.CreatePlacedResource, [](auto, auto heap, auto, auto desc, auto state, auto, auto&,
                                       auto out) {
    if (!desc || !out || !*out) return;
    add_resource(*desc, state, out);
    checker().model.place(*out, heap);
    checker().model.set_filled(*out, !(desc->Flags & (D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET |
                                                      D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL)));
  });
  hook(device.CreateHeap, [](auto, auto desc, auto&, auto out) {
    if (!desc || !out) return;
    checker().model.change_residency(*out, 0);
    if (desc->Flags & D3D12_HEAP_FLAG_CREATE_NOT_RESIDENT)
      checker().model.change_residency(*out, -1);
  });
  hook(device.MakeResident,
       [](auto, UINT count, auto objects) { change_residency(count, objects, 1); });
  hook(device.Evict, [](auto, UINT count, auto objects) { change_residency(count, objects, -1); });
  hook(device.CreateDepthStencilView,
       [](auto, auto resource, auto, auto slot) { checker().viewed[slot.ptr] = resource; });
  hook(device.CreateReservedResource, [](auto, auto desc, auto state, auto, auto&, auto out) {
    if (desc) add_resource(*desc, state, out);
  });
  hook(device.CreateCommandList, [](auto, auto, auto, auto, auto, auto&, auto out) {
    if (out) checker().lists.erase(*out);
  });
  // Only a view with no description is followed: it has the first subresource.
  hook(device.CreateRenderTargetView, [](auto, auto resource, auto desc, auto slot) {
    checker().target_views[slot.ptr] = {desc ? nullptr : resource, 0};
    checker().viewed[slot.ptr] = resource;
  });
}

void hook_list(ID3D12GraphicsCommandListVtbl& methods) {
  hook(methods.Reset, [](auto list, auto, auto) { checker().lists.erase(list); });
  hook(methods.ResourceBarrier, [](auto list, UINT count, auto barriers) {
    for (const D3D12_RESOURCE_BARRIER& barrier : std::span(barriers, count)) {
      if (barrier.Type != D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) continue;
      checker().lists[list].steps.emplace_back([barrier] {
        const auto& [resource, subresource, from, to] = barrier.Transition;
        checker().model.transition(resource, subresource, from, to, barrier.Flags);
      });
    }
  });
  hook(methods.CopyResource, [](auto list, auto to, auto from) {
    copy(list, to, kEverySubresource, from, kEverySubresource);
  });
  hook(methods.CopyBufferRegion,
       [](auto list, auto to, auto, auto from, auto, auto) { copy(list, to, 0, from, 0); });
  hook(methods.CopyTextureRegion, [](auto list, auto to, UINT x, UINT y, UINT z, auto from,
                                     auto box) {
    for (const auto* side : {to, from}) check_side(*side, !box && (x | y | z) == 0);
    const auto part = [](auto side) {
      return side->Type == D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX ? side->SubresourceIndex : 0;
    };
    copy(list, to->pResource, part(to), from->pResource, part(from));
  });
  hook(methods.ClearRenderTargetView, [](auto list, auto view, auto, UINT rectangles, auto) {
    if (rectangles == 0) fill(list, checker().viewed[view.ptr]);
  });
  hook(methods.ClearDepthStencilView,
       [](auto list, auto view, auto, auto, auto, UINT rectangles, auto) {
         if (rectangles == 0) fill(list, checker().viewed[view.ptr]);
       });
  hook(methods.DiscardResource, [](auto list, auto resource, auto) { fill(list, resource); });
  hook(methods.BeginQuery,
       [](auto list, auto, auto, auto) { ++checker().lists[list].open_queries; });
  hook(methods.EndQuery, [](auto list, auto, auto type, auto) {
    checker().lists[list].open_queries -= type != D3D12_QUERY_TYPE_TIMESTAMP;
  });
  hook(methods.Close, [](auto list) {
    const int open = checker().lists[list].open_queries;
    insist(open == 0, "a list that is closed with a query open", open, 0);
  });
  hook(methods.SetPredication, [](auto list, auto buffer, auto, auto) {
    use(list, buffer, 0, D3D12_RESOURCE_STATE_PREDICATION);
  });
  hook(methods.OMSetRenderTargets, [](auto list, UINT count, auto views, BOOL is_range, auto) {
    auto& targets = checker().lists[list].targets = {};
    for (UINT i = 0; i < count && (i == 0 || !is_range); ++i)
      targets.push_back(checker().target_views[views[i].ptr]);
  });
  hook(methods.DrawInstanced, [](auto list, auto, auto, auto, auto) {
    for (const auto& [resource, subresource] : checker().lists[list].targets) {
      use(list, resource, subresource, D3D12_RESOURCE_STATE_RENDER_TARGET);
    }
  });
}

void hook_queue(ID3D12CommandQueueVtbl& methods) {
  hook(methods.ExecuteCommandLists, [](ID3D12CommandQueue* queue, UINT count, auto lists) {
    D3D12_COMMAND_QUEUE_DESC desc;
    queue->lpVtbl->GetDesc(queue, &desc);
    checker().model.start_submission(desc.Type);
    for (ID3D12CommandList* list : std::span(lists, count)) {
      for (const auto& step : checker().lists[list].steps) step();
      ++checker().accepted;
    }
    checker().model.end_submission();
  });
}

template <class T>
void** out(T*& pointer) {
  return reinterpret_cast<void**>(&pointer);
}

// The tool's hook changes the loaded DLL's exports, so the function's place is read from the file.
PFN_D3D12_CREATE_DEVICE systems_own_create_device() {
  constexpr const wchar_t* kPath = L"C:\\windows\\system32\\d3d12.dll";
  constexpr DWORD kOrdinal = 101;
  const HANDLE file =
      CreateFileW(kPath, GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
  const HANDLE mapping =
      CreateFileMappingW(file, nullptr, PAGE_READONLY | SEC_IMAGE, 0, 0, nullptr);
  const auto* image = static_cast<const char*>(MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0));
  const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
      image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
  const auto* exports = reinterpret_cast<const IMAGE_EXPORT_DIRECTORY*>(
      image + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  const DWORD offset =
      reinterpret_cast<const DWORD*>(image + exports->AddressOfFunctions)[kOrdinal - exports->Base];
  return reinterpret_cast<PFN_D3D12_CREATE_DEVICE>(reinterpret_cast<char*>(LoadLibraryW(kPath)) +
                                                   offset);
}

}  // namespace

void start_state_checker() {
  if (GetEnvironmentVariableW(L"FRAMEPROOF_TEST_RUNTIME", nullptr, 0) > 0) return;
  const PFN_D3D12_CREATE_DEVICE create = systems_own_create_device();
  ID3D12Device* device = nullptr;
  ID3D12CommandQueue* queue = nullptr;
  ID3D12CommandAllocator* allocator = nullptr;
  CheckedList* list = nullptr;
  const D3D12_COMMAND_QUEUE_DESC desc{};
  if (FAILED(create(nullptr, D3D_FEATURE_LEVEL_11_0, IID_ID3D12Device, out(device)))) return;
  device->lpVtbl->CreateCommandQueue(device, &desc, IID_ID3D12CommandQueue, out(queue));
  device->lpVtbl->CreateCommandAllocator(device, desc.Type, IID_ID3D12CommandAllocator,
                                         out(allocator));
  device->lpVtbl->CreateCommandList(device, 0, desc.Type, allocator, nullptr,
                                    IID_ID3D12GraphicsCommandList, out(list));
  hook_device(*const_cast<ID3D12DeviceVtbl*>(device->lpVtbl));
  hook_list(*const_cast<ID3D12GraphicsCommandListVtbl*>(list->lpVtbl));
  hook_queue(*const_cast<ID3D12CommandQueueVtbl*>(queue->lpVtbl));
  list->lpVtbl->Release(list);
  allocator->lpVtbl->Release(allocator);
  queue->lpVtbl->Release(queue);
  device->lpVtbl->Release(device);
}

unsigned lists_accepted() { return checker().accepted; }

}  // namespace scenes
