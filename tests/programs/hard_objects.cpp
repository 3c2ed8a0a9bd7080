// COM identity, reference counts, other ways to get objects, and invalid arguments.
#include <array>
#include <functional>
#include <thread>

#include "kit.h"

namespace scenes {
namespace {

constexpr GUID kInvented{0x1badcafe, 1, 2, {3, 4, 5, 6, 7, 8, 9, 10}};

// The capture must still work after whatever the scene did.
void capture_one_dispatch(Kit& kit) {
  const Resource words = kit.buffer("words", {1, 2, 3, 4});
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 10);
  Kit::begin();
  kit.run(list);
  kit.end();
  expect({"output", "words", bytes_of({11, 12, 13, 14})});
}

uint64_t count_of(IUnknown* object) {
  object->AddRef();
  return object->Release();
}

template <class... Interfaces>
std::vector<GUID> guids() {
  return {kInvented, __uuidof(Interfaces)...};
}

SCENE(every_interface_of_every_object) {
  const Resource buffer = kit.buffer("buffer");
  const auto fence = kit.make_fence();
  const List& list = kit.list();
  const std::vector<IUnknown*> objects{kit.device.get(),
                                       kit.queue.get(),
                                       kit.views.heap.get(),
                                       kit.root_signature.get(),
                                       kit.compute(shaders::scenes_add),
                                       buffer.get(),
                                       fence.get(),
                                       list.list.get(),
                                       list.allocator.get()};
  for (IUnknown* object : objects) {
    const auto identity = fp::query<IUnknown>(object);
    for (const GUID& iid :
         guids<IUnknown, ID3D12Object, ID3D12DeviceChild, ID3D12Pageable, ID3D12Device,
               ID3D12Device1, ID3D12Device5, ID3D12Device9, ID3D12Device10, ID3D12Device11,
               ID3D12CommandQueue, ID3D12DescriptorHeap, ID3D12RootSignature, ID3D12PipelineState,
               ID3D12Resource, ID3D12Resource1, ID3D12Resource2, ID3D12Fence, ID3D12Fence1,
               ID3D12CommandList, ID3D12GraphicsCommandList, ID3D12GraphicsCommandList4,
               ID3D12GraphicsCommandList7, ID3D12GraphicsCommandList8, ID3D12CommandAllocator,
               ID3D12Heap>()) {
      Com<IUnknown> found;
      report("QueryInterface", static_cast<uint32_t>(object->QueryInterface(iid, found.out())));
      require(!found || fp::query<IUnknown>(found.get()).get() == identity.get());
    }
    if (const auto child = fp::query<ID3D12DeviceChild>(object)) {
      Com<ID3D12Device> device;
      ok(child->GetDevice(device.iid(), device.out()));
      require(device.get() == kit.device.get());
    }
  }
  capture_one_dispatch(kit);
}

SCENE(the_same_object_twice) {
  Kit second;
  report("the same device", second.device.get() == kit.device.get());
  const Bytes bytes = kit.root_signature_bytes();
  std::array<Com<ID3D12RootSignature>, 8> made;
  {
    std::vector<std::jthread> threads;
    threads.reserve(made.size());
    for (auto& each : made) {
      threads.emplace_back([&] {
        for (int i = 0; i < 20; ++i)
          ok(second.device->CreateRootSignature(0, bytes.data(), bytes.size(), each.iid(),
                                                each.out()));
      });
    }
  }
  for (const auto& each : made)
    report("the same root signature", each.get() == second.root_signature.get());
  report("its references", count_of(made[7].get()));
  second.root_signature = made[7];
  capture_one_dispatch(second);
}

class OnRelease final : public IUnknown {
 public:
  explicit OnRelease(std::function<void()> action) : action_(std::move(action)) {}
  HRESULT QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return ++count_; }
  ULONG Release() override {
    if (--count_ == 0) action_();
    return count_;
  }

 private:
  std::function<void()> action_;
  ULONG count_ = 0;
};

// A runtime's own thread may hold a fence, and so the device, for a moment after the fence is done.
uint64_t settled_count_of(ID3D12Device* device) {
  uint64_t least = count_of(device);
  for (int i = 0; i < 20; ++i) {
    Sleep(5);
    least = std::min(least, count_of(device));
  }
  return least;
}

SCENE(reference_counts_and_private_data) {
  Resource words = kit.buffer("words");
  Resource companion = kit.buffer("companion");
  bool destroyed = false;
  OnRelease data([&] {
    companion = {};
    kit.finish();
    destroyed = true;
  });
  ok(words->SetPrivateDataInterface(kInvented, &data));
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 1);
  report("the device", settled_count_of(kit.device.get()));
  Kit::begin();
  kit.submit({&list});
  report("a buffer in use", count_of(words.get()));
  report("the queue", count_of(kit.queue.get()));
  kit.finish();
  words->AddRef();
  ID3D12Resource* last = std::exchange(words, {}).get();
  report("the last release", last->Release());
  kit.end();
  require(destroyed);
  report("the device", settled_count_of(kit.device.get()));
  expect({"output", "words", filled(1, 4)});
}

SCENE(device_from_a_factory) {
  const auto get_interface = reinterpret_cast<PFN_D3D12_GET_INTERFACE>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"d3d12.dll"), "D3D12GetInterface")));
  constexpr GUID kFactoryClass{
      0x114863bf, 0xc386, 0x4aee, {0xb3, 0x9d, 0x8f, 0x0b, 0xbb, 0x06, 0x29, 0x55}};
  Com<ID3D12DeviceFactory> factory;
  if (!get_interface || FAILED(get_interface(kFactoryClass, factory.iid(), factory.out()))) {
    skip("this runtime has no device factory");
  }
  Com<ID3D12Device> device;
  ok(factory->CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, device.iid(), device.out()));
  Kit made(device);
  report("the same device", device.get() == kit.device.get());
  capture_one_dispatch(made);
}

// A new texture, and the same one as it is opened from a handle.
std::pair<Resource, Resource> shared_texture(const Kit& kit) {
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_DEFAULT};
  const auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET |
                                 D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS);
  Resource original;
  Resource opened;
  HANDLE handle = nullptr;
  if (FAILED(kit.device->CreateCommittedResource(&memory, D3D12_HEAP_FLAG_SHARED, &desc, kCommon,
                                                 nullptr, original.iid(), original.out())) ||
      FAILED(
          kit.device->CreateSharedHandle(original.get(), nullptr, GENERIC_ALL, nullptr, &handle)) ||
      FAILED(kit.device->OpenSharedHandle(handle, opened.iid(), opened.out()))) {
    skip("this runtime cannot share a texture");
  }
  return {original, opened};
}

// A runtime whose driver lacks shared memory may crash here, so this has a process of its own.
SCENE(probe_of_sharing) { shared_texture(kit); }

SCENE(texture_from_a_shared_handle) {
  const auto [original, opened] = shared_texture(kit);
  set_name(original.get(), "original");
  const Resource sums = kit.buffer("sums");
  kit.device->CreateShaderResourceView(opened.get(), nullptr, kit.views.at(0).cpu);
  Kit::begin();
  uint32_t total = 0;
  for (const uint32_t value : {2, 30}) {
    List& write = kit.list();
    write.bind({original, kit.rtv(original)});
    write.paint(value);
    kit.run(write);
    expect({"target", "original", filled(value, kTexels)});
    List& read = kit.list();
    read->SetComputeRootDescriptorTable(kSrvTable, kit.views.at(0).gpu);
    read.dispatch(shaders::scenes_add_texels, sums);
    kit.run(read);
    expect({"output", "sums", filled(total += value, 4)});
  }
  kit.end();
  expect_passes({1, 1});
}

SCENE(invalid_arguments) {
  const auto answer = [](HRESULT result) {
    require(result != S_OK);
    report("the runtime's answer", static_cast<uint32_t>(result));
  };
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_UPLOAD};
  const auto texture = texture_desc({});
  const auto buffer = buffer_desc(16);
  const auto read = D3D12_RESOURCE_STATE_GENERIC_READ;
  Resource resource;
  answer(kit.device->CreateCommittedResource(&memory, {}, &texture, read, nullptr, resource.iid(),
                                             resource.out()));
  answer(kit.device->CreateCommittedResource(&memory, {}, &buffer, read, nullptr, kInvented,
                                             resource.out()));
  Com<ID3D12RootSignature> signature;
  answer(kit.device->CreateRootSignature(0, "nonsense", 8, signature.iid(), signature.out()));
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{kit.root_signature.get(), {"nonsense", 8}};
  Com<ID3D12PipelineState> pipeline;
  answer(kit.device->CreateComputePipelineState(&desc, pipeline.iid(), pipeline.out()));
  List& list = kit.list();
  answer(list->Reset(list.allocator.get(), nullptr));
  list.close();
  answer(list->Close());
  capture_one_dispatch(kit);
}

}  // namespace
}  // namespace scenes
