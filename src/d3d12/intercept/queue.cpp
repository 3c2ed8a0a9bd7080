// The wrapper of command queues.
#include "base/log.h"
#include "d3d12/intercept/classes.h"
#include "d3d12/intercept/com_bases.h"
#include "d3d12/intercept/list_tape.h"

namespace fp::intercept {
namespace {

struct NameById {
  static ObjectId object(IUnknown* named) { return id_of(named); }
};

// A list that is open, or failed to close, goes to the runtime as if it had no wrapper.
record::SubmittedList submitted(ID3D12CommandList* list) {
  record::SubmittedList result{.real = api::forward::unwrapped(list)};
  const Wrapper* const wrapper = wrapper_of(list);
  if (const ListTape* const tape = wrapper ? wrapper->list_tape() : nullptr) {
    result.tape = tape->closed();
    if (result.tape) result.object = wrapper->object();
  }
  return result;
}

bool execute_plain(record::Object& queue, std::span<ID3D12CommandList* const> lists) {
  constexpr size_t kMostLists = 128;
  if (lists.size() > kMostLists) return false;
  std::array<ID3D12CommandList*, kMostLists> real;
  std::array<ByteView, kMostLists> effects;
  // Other cores have recorded them.
  constexpr size_t kLine = 64;
  for (const ID3D12CommandList* list : lists) {
    for (size_t at = 0; at < 3 * kLine; at += kLine)
      __builtin_prefetch(reinterpret_cast<const char*>(list) + at);
  }
  for (size_t i = 0; i < lists.size(); ++i) {
    const Wrapper* const wrapper = wrapper_of(lists[i]);
    const ListTape* const tape = wrapper ? wrapper->list_tape() : nullptr;
    if (!tape || !tape->plain_effects()) return false;
    real[i] = static_cast<ID3D12CommandList*>(wrapper->real_unknown());
    effects[i] = *tape->plain_effects();
    for (size_t at = 0; at < std::min(effects[i].size(), 8 * kLine); at += kLine)
      __builtin_prefetch(&effects[i][at]);
  }
  return record::execute_plain(queue, std::span(real).first(lists.size()),
                               std::span(effects).first(lists.size()));
}

class Queue final : public Child<api::forward::CommandQueue, api::family::CommandQueue> {
 public:
  using DeviceChild::DeviceChild;

  void STDMETHODCALLTYPE ExecuteCommandLists(UINT count, ID3D12CommandList* const* given) override {
    const std::span lists(given, given ? count : 0);
    if (lists.empty() || std::ranges::contains(lists, nullptr)) {
      return DeviceChild::ExecuteCommandLists(count, given);
    }
    if (execute_plain(*object(), lists)) return;
    std::vector<record::SubmittedList> work;
    try {
      work.reserve(count);
    } catch (const std::exception&) {
      log_line("A submission was not recorded, because memory ran out.");
      return DeviceChild::ExecuteCommandLists(count, given);
    }
    for (ID3D12CommandList* list : lists) work.push_back(submitted(list));
    record::execute(*object(), std::move(work));
  }

  HRESULT STDMETHODCALLTYPE Signal(ID3D12Fence* fence, UINT64 value) override {
    const Wrapper* const wrapper = wrapper_of(fence);
    return wrapper ? record::queue_signal(*object(), *wrapper->object(), value)
                   : real()->Signal(fence, value);
  }

  HRESULT STDMETHODCALLTYPE Wait(ID3D12Fence* fence, UINT64 value) override {
    const Wrapper* const wrapper = wrapper_of(fence);
    return wrapper ? record::queue_wait(*object(), *wrapper->object(), value)
                   : real()->Wait(fence, value);
  }

  void STDMETHODCALLTYPE SetMarker(UINT metadata, const void* data, UINT size) override {
    note(api::queue::SetMarker{metadata, data, size});
    real()->SetMarker(metadata, data, size);
  }

  void STDMETHODCALLTYPE BeginEvent(UINT metadata, const void* data, UINT size) override {
    note(api::queue::BeginEvent{metadata, data, size});
    real()->BeginEvent(metadata, data, size);
  }

  void STDMETHODCALLTYPE EndEvent() override {
    note(api::queue::EndEvent{});
    real()->EndEvent();
  }

  void STDMETHODCALLTYPE UpdateTileMappings(ID3D12Resource* resource, UINT region_count,
                                            const D3D12_TILED_RESOURCE_COORDINATE* starts,
                                            const D3D12_TILE_REGION_SIZE* sizes, ID3D12Heap* heap,
                                            UINT range_count,
                                            const D3D12_TILE_RANGE_FLAGS* range_flags,
                                            const UINT* heap_offsets, const UINT* tile_counts,
                                            D3D12_TILE_MAPPING_FLAGS flags) override {
    note(api::queue::UpdateTileMappings{resource, region_count, starts, sizes, heap, range_count,
                                        range_flags, heap_offsets, tile_counts, flags});
    DeviceChild::UpdateTileMappings(resource, region_count, starts, sizes, heap, range_count,
                                    range_flags, heap_offsets, tile_counts, flags);
  }

  void STDMETHODCALLTYPE CopyTileMappings(ID3D12Resource* to,
                                          const D3D12_TILED_RESOURCE_COORDINATE* to_start,
                                          ID3D12Resource* from,
                                          const D3D12_TILED_RESOURCE_COORDINATE* from_start,
                                          const D3D12_TILE_REGION_SIZE* size,
                                          D3D12_TILE_MAPPING_FLAGS flags) override {
    note(api::queue::CopyTileMappings{to, to_start, from, from_start, size, flags});
    DeviceChild::CopyTileMappings(to, to_start, from, from_start, size, flags);
  }

 private:
  template <class Call>
  void note(const Call& call) noexcept {
    try {
      ByteWriter encoded;
      NameById policy;
      api::encode_live(encoded, call, policy);
      record::queue_call(*object(), encoded.view());
    } catch (const std::exception&) {
      log_line("A marker or tile mapping on a queue could not be recorded.");
    }
  }
};

}  // namespace

const WrapperClass kQueue = class_of<Queue>();

HRESULT wrap_back_buffer(IUnknown* queue_wrapper, REFIID iid, void** inout) noexcept {
  const auto* const queue = dynamic_cast<Queue*>(wrapper_of(queue_wrapper));
  if (!queue) return S_OK;
  const record::ObjectPtr& device = queue->device();
  return adopt<ID3D12Resource>({S_OK, iid, inout}, kResource, device, [&](ID3D12Resource* real) {
    return record::add_resource(device, real,
                                {.back_buffer = true, .state = D3D12_RESOURCE_STATE_PRESENT});
  });
}

}  // namespace fp::intercept
