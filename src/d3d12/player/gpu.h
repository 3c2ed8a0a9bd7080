// A device, and the objects that the tool makes on it for its own work.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "base/bytes.h"
#include "base/hash.h"
#include "d3d12/api/com.h"
#include "d3d12/api/name_guids.h"

namespace fp {

// Counts the references that the tool's objects hold on a device, so that the program's AddRef and
// Release can leave them out. Each child of a device holds one.
using HiddenReferences = std::atomic<uint32_t>;

// An object that the tool made, counted for as long as it lives.
template <class T>
using Owned = std::shared_ptr<T>;

D3D12_RESOURCE_DESC buffer_desc(uint64_t size, D3D12_RESOURCE_FLAGS flags);

constexpr std::string_view kOwnName = "Frameproof";

class Gpu {
 public:
  // Takes no reference on the device. Both must outlive this and all that it makes.
  Gpu(ID3D12Device* device, HiddenReferences& hidden) : device_(device), hidden_(&hidden) {}

  ID3D12Device* device() const { return device_; }

  // `create(iid, out)` calls the device. Failure throws an Error that names `what`.
  template <class T>
  Owned<T> make(std::string_view what, auto create) const {
    T* object = nullptr;
    check(create(Com<T>::iid(), reinterpret_cast<void**>(&object)), what);
    // The debug layer's messages then tell it from the program's objects.
    object->SetPrivateData(kObjectName, kOwnName.size(), kOwnName.data());
    ++*hidden_;
    return Owned<T>(object, [hidden = hidden_](T* dying) {
      --*hidden;
      dying->Release();
    });
  }

  // A committed resource.
  Owned<ID3D12Resource> make_resource(std::string_view what, D3D12_HEAP_TYPE heap,
                                      const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES state,
                                      D3D12_HEAP_FLAGS flags = D3D12_HEAP_FLAG_NONE) const;

  // In the state that its heap demands, or COMMON.
  Owned<ID3D12Resource> make_buffer(D3D12_HEAP_TYPE heap, uint64_t size,
                                    D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_NONE) const;

  // The same for one that is filled before it is read, and so need not be zeroed first.
  Owned<ID3D12Resource> make_staging_buffer(D3D12_HEAP_TYPE heap, uint64_t size) const;

  Owned<ID3D12DescriptorHeap> make_descriptor_heap(const D3D12_DESCRIPTOR_HEAP_DESC& desc) const;

 private:
  ID3D12Device* device_;
  HiddenReferences* hidden_;
};

// An open command list with an allocator of its own.
struct OwnList {
  OwnList(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type);

  Owned<ID3D12CommandAllocator> allocator;
  Owned<ID3D12GraphicsCommandList> list;
};

// `read` is as Map takes it.
uint8_t* map_buffer(ID3D12Resource* buffer, const D3D12_RANGE* read);
constexpr D3D12_RANGE kNoBytes{};

Bytes read_mapped(ID3D12Resource* buffer, uint64_t offset, uint64_t size);

// Sleeps until the fence reaches the value. False if the time ran out first.
bool wait_for_fence(ID3D12Fence* fence, uint64_t value, std::chrono::milliseconds limit);

}  // namespace fp
