#include "debug_layer.h"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "hook.h"

namespace {

using fp::Com;
using List = ID3D12GraphicsCommandList;
using Queue = ID3D12InfoQueue1;

bool is_on = false;
std::vector<std::vector<D3D12_MESSAGE_SEVERITY>> denied{{}};
struct Callback {
  D3D12MessageFunc function = nullptr;
  D3D12_MESSAGE_CALLBACK_FLAGS flags{};
  void* context = nullptr;
} callback;

struct Debug : ID3D12Debug {
  HRESULT QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return 1; }
  ULONG Release() override { return 1; }
  void EnableDebugLayer() override { is_on = true; }
} debug;

void say(D3D12_MESSAGE_SEVERITY severity, int id, const char* text) {
  const bool is_stored = !std::ranges::contains(denied.back(), severity);
  if (is_stored) std::fprintf(stderr, "break: %s\n", text);
  if (callback.function &&
      (is_stored || (callback.flags & D3D12_MESSAGE_CALLBACK_IGNORE_FILTERS))) {
    callback.function(D3D12_MESSAGE_CATEGORY_EXECUTION, severity, static_cast<D3D12_MESSAGE_ID>(id),
                      text, callback.context);
  }
}

// Any other of its methods is null.
void* info_queue() {
  static std::array<void*, 64> methods;
  static void* object = static_cast<void*>(methods.data());
  const auto set = [](auto method, auto function) {
    methods.at(vtable_index(method)) = reinterpret_cast<void*>(+function);
  };
  set(&Queue::Release, [](Queue*) -> ULONG { return 1; });
  set(&Queue::PushStorageFilter, [](Queue*, D3D12_INFO_QUEUE_FILTER* filter) {
    const D3D12_INFO_QUEUE_FILTER_DESC& deny = filter->DenyList;
    denied.emplace_back(deny.pSeverityList, deny.pSeverityList + deny.NumSeverities);
    return S_OK;
  });
  set(&Queue::PopStorageFilter, [](Queue*) { denied.pop_back(); });
  set(&Queue::RegisterMessageCallback,
      [](Queue*, D3D12MessageFunc function, D3D12_MESSAGE_CALLBACK_FLAGS flags, void* context,
         DWORD* cookie) {
        callback = {function, flags, context};
        *cookie = 1;
        return S_OK;
      });
  set(&Queue::UnregisterMessageCallback, [](Queue*, DWORD) {
    callback = {};
    return S_OK;
  });
  return static_cast<void*>(&object);
}

}  // namespace

ID3D12Debug* debug_interface() { return &debug; }

void add_debug_layer(ID3D12Device* device, ID3D12CommandQueue* queue, List* list) {
  if (!is_on) return;
  using Query = Hook<static_cast<HRESULT (IUnknown::*)(REFIID, void**)>(&IUnknown::QueryInterface)>;
  Query::install(device, [](IUnknown* self, REFIID iid, void** out) {
    if (iid != Com<ID3D12InfoQueue>::iid() && iid != Com<Queue>::iid())
      return Query::real(self, iid, out);
    *out = info_queue();
    return S_OK;
  });
  using Draw = Hook<&List::DrawInstanced>;
  Draw::install(list, [](List* self, UINT vertices, UINT instances, auto... rest) {
    if (instances == 0) say(D3D12_MESSAGE_SEVERITY_WARNING, 1, "a draw of <no> instance");
    Draw::real(self, vertices, instances, rest...);
  });
  using Dispatch = Hook<&List::Dispatch>;
  Dispatch::install(list, [](List* self, UINT x, auto... rest) {
    if (x == 0) say(D3D12_MESSAGE_SEVERITY_ERROR, 2, "a dispatch of no group");
    say(D3D12_MESSAGE_SEVERITY_INFO, 3, "a dispatch");
    Dispatch::real(self, x, rest...);
  });
  using CopyBuffer = Hook<&List::CopyBufferRegion>;
  CopyBuffer::install(list, [](auto... all) {
    say(D3D12_MESSAGE_SEVERITY_ERROR, 4, "a copy of a buffer");
    CopyBuffer::real(all...);
  });
  using Execute = Hook<&ID3D12CommandQueue::ExecuteCommandLists>;
  Execute::install(queue, [](auto... all) {
    say(D3D12_MESSAGE_SEVERITY_ERROR, 5, "a submission");
    Execute::real(all...);
  });
}
