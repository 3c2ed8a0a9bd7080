#include <barrier>
#include <thread>

#include "d3d12/intercept/known_guids.h"
#include "d3d12/intercept/recognition.h"
#include "d3d12/record/hold.h"
#include "d3d12/record/registry.h"
#include "intercept/wrapped_device.h"

namespace fp::intercept {
namespace {

using Objects = WrappedDevice;
using Pointers = std::vector<const void*>;

std::weak_ptr<Wrapper> watch(IUnknown* object) { return wrapper_of(object)->weak_from_this(); }

TEST_F(Objects, EveryInterfaceLeadsToOneWrapper) {
  EXPECT_NE(device.get(), real_device);
  EXPECT_EQ(query<IUnknown>(device.get()).get(), device.get());
  EXPECT_EQ(query<ID3D12Object>(device.get()).get(), device.get());
  EXPECT_EQ(query<ID3D12Device4>(device.get()).get(), device.get());

  Com<ID3D12Device1> owner;
  ASSERT_EQ(make_fence()->GetDevice(owner.iid(), owner.out()), S_OK);
  EXPECT_EQ(owner.get(), device.get());
}

TEST_F(Objects, LackWhatTheRuntimeLacks) {
  EXPECT_FALSE(query<ID3D12Device5>(device.get()));
  EXPECT_FALSE(query<ID3D12Fence>(device.get()));
  EXPECT_EQ(device->QueryInterface(device.iid(), nullptr), E_POINTER);
}

TEST_F(Objects, HaveTheRuntimesCounts) {
  EXPECT_EQ(references(device.get()), 1U);
  const auto fence = make_fence();
  EXPECT_EQ(references(device.get()), 2U);
  const auto again = query<ID3D12Pageable>(fence.get());
  EXPECT_EQ(fence->AddRef(), 3U);
  EXPECT_EQ(fence->Release(), 2U);
}

TEST_F(Objects, AreNeverWrappedTwice) {
  for (ID3D12Device* given : {real_device, device.get()}) {
    given->AddRef();
    void* second = given;
    ASSERT_EQ(wrap_device(device.iid(), &second, "Fake"), S_OK);
    EXPECT_EQ(second, device.get());
    EXPECT_EQ(device->Release(), 1U);
  }
}

TEST_F(Objects, UnwrapLeavesOthersAlone) {
  EXPECT_EQ(unwrap(device.get()), real_device);
  EXPECT_EQ(unwrap(real_device), real_device);
  EXPECT_EQ(unwrap(nullptr), nullptr);
  EXPECT_EQ(id(real_device), id(device.get()));

  ID3D12Device* const foreign = fake::make_device();
  void* inout = foreign;
  EXPECT_EQ(rewrap(device.iid(), &inout), S_OK);
  EXPECT_EQ(inout, foreign);
  EXPECT_EQ(recorded(foreign), nullptr);
  EXPECT_EQ(foreign->Release(), 0U);
}

TEST_F(Objects, AWrapperLivesAsLongAsTheRuntimeHoldsItsObject) {
  const D3D12_HEAP_DESC desc{65536, {D3D12_HEAP_TYPE_DEFAULT}};
  auto heap = make<ID3D12Heap>(&ID3D12Device::CreateHeap, &desc);
  auto placed = make<ID3D12Resource>(&ID3D12Device::CreatePlacedResource, heap.get(), 0, &kTexture,
                                     D3D12_RESOURCE_STATE_COMMON, nullptr);
  ID3D12Heap* const face = heap.get();
  IUnknown* const real = unwrap(face);
  const auto wrapper = watch(face);
  heap = {};
  ASSERT_FALSE(wrapper.expired());

  void** const out = heap.out();
  ASSERT_EQ(real->QueryInterface(heap.iid(), out), S_OK);
  ASSERT_EQ(rewrap(heap.iid(), out), S_OK);
  EXPECT_EQ(heap.get(), face);
  heap = {};
  placed = {};
  EXPECT_TRUE(wrapper.expired());
}

TEST_F(Objects, AResourceThatOnlyTheToolHoldsIsDeadToACapture) {
  const D3D12_HEAP_DESC desc{65536, {D3D12_HEAP_TYPE_DEFAULT}};
  const auto heap = make<ID3D12Heap>(&ID3D12Device::CreateHeap, &desc);
  auto placed = make<ID3D12Resource>(&ID3D12Device::CreatePlacedResource, heap.get(), 0, &kTexture,
                                     D3D12_RESOURCE_STATE_COMMON, nullptr);
  const ObjectId known = id(placed.get());
  const auto wrapper = watch(placed.get());
  record::Hold hold(record::registry().find(known));
  ASSERT_TRUE(hold);

  placed = {};
  EXPECT_EQ(record::registry().find(known), nullptr);
  EXPECT_FALSE(wrapper.expired());
  hold = {};
  record::make_put_off_releases();
  EXPECT_TRUE(wrapper.expired());
}

TEST_F(Objects, ThreadsThatGetOneObjectGetOneWrapper) {
  for (int round = 0; round < 20; ++round) {
    std::array<Com<ID3D12RootSignature>, 8> made;
    {
      std::barrier start(made.size());
      std::vector<std::jthread> threads;
      threads.reserve(made.size());
      for (auto& signature : made) {
        threads.emplace_back([&] {
          start.arrive_and_wait();
          signature = make<ID3D12RootSignature>(&ID3D12Device::CreateRootSignature, 0, "blob", 4);
        });
      }
    }
    EXPECT_NE(unwrap(made[0].get()), made[0].get());
    for (const auto& signature : made) EXPECT_EQ(signature.get(), made[0].get());
    EXPECT_EQ(references(made[0].get()), made.size());
  }
}

TEST_F(Objects, PrivateDataMayCallDirect3DAsItsHolderDies) {
  struct Destructor : IUnknown {
    HRESULT QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
    ULONG AddRef() override { return 1; }
    ULONG Release() override {
      D3D12_HEAP_DESC desc{};
      size = dying->GetDesc(&desc)->SizeInBytes;
      Com<ID3D12Fence> fence;
      result = device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence.iid(), fence.out());
      return 0;
    }
    ID3D12Heap* dying = nullptr;
    ID3D12Device* device = nullptr;
    uint64_t size = 0;
    HRESULT result = E_FAIL;
  } data;

  const D3D12_HEAP_DESC desc{65536, {D3D12_HEAP_TYPE_DEFAULT}};
  auto heap = make<ID3D12Heap>(&ID3D12Device::CreateHeap, &desc);
  auto placed = make<ID3D12Resource>(&ID3D12Device::CreatePlacedResource, heap.get(), 0, &kTexture,
                                     D3D12_RESOURCE_STATE_COMMON, nullptr);
  data.dying = heap.get();
  data.device = device.get();
  ASSERT_EQ(heap->SetPrivateDataInterface(fake::kVendorIid, &data), S_OK);
  heap = {};
  placed = {};
  EXPECT_EQ(data.size, desc.SizeInBytes);
  EXPECT_EQ(data.result, S_OK);
}

TEST_F(Objects, InvalidArgumentsGetTheRuntimesAnswer) {
  const auto create = [&](const D3D12_RESOURCE_DESC* desc, REFIID iid, void** out) {
    return device->CreateCommittedResource(nullptr, D3D12_HEAP_FLAG_NONE, desc,
                                           D3D12_RESOURCE_STATE_COMMON, nullptr, iid, out);
  };
  void* out = &out;
  EXPECT_EQ(create(&kTexture, __uuidof(ID3D12Resource), nullptr), S_FALSE);
  EXPECT_EQ(create(nullptr, __uuidof(ID3D12Resource), &out), E_INVALIDARG);
  EXPECT_EQ(out, &out);
  EXPECT_EQ(create(&kTexture, __uuidof(ID3D12Fence), &out), E_NOINTERFACE);
  EXPECT_EQ(device->SetName(nullptr), E_INVALIDARG);
  EXPECT_EQ(make_queue()->Signal(nullptr, 1), E_INVALIDARG);
}

TEST_F(Objects, AnUnknownInterfaceWorksAndLeadsBack) {
  const auto fence = make_fence();
  void* vendor = nullptr;
  ASSERT_EQ(device->QueryInterface(fake::kVendorIid, &vendor), S_OK);
  EXPECT_EQ(references(device.get()), 3U);
  EXPECT_EQ(call_method<double>(vendor, 3, 1, 0.5F, 2, 0.25, 4, 8, 16, 32), 63.75);
  call_method<void>(vendor, 4, fence.get());
  EXPECT_EQ(fake::received, Pointers{unwrap(fence.get())});

  Com<IUnknown> identity;
  ASSERT_EQ(call_method<HRESULT>(vendor, 0, &identity.iid(), identity.out()), S_OK);
  EXPECT_EQ(identity.get(), device.get());
  EXPECT_EQ(release_unknown(vendor), 3U);
}

TEST_F(Objects, AnUnknownInterfaceOutlivesItsLastReference) {
  auto fence = make_fence();
  const auto wrapper = watch(fence.get());
  void* vendor = nullptr;
  ASSERT_EQ(fence->QueryInterface(fake::kVendorIid, &vendor), S_OK);
  release_unknown(vendor);
  EXPECT_EQ(call_method<double>(vendor, 3, 1, 0.5F, 2, 0.25, 4, 8, 16, 32), 63.75);
  fence = {};
  EXPECT_TRUE(wrapper.expired());
}

TEST_F(Objects, WhatCannotBeRecordedIsRefused) {
  for (const IID& iid : kRefusedInterfaces) {
    real_device->AddRef();
    void* given = real_device;
    EXPECT_EQ(wrap_device(iid, &given, "Fake"), E_NOINTERFACE);
    EXPECT_EQ(given, nullptr);
  }
  EXPECT_EQ(references(device.get()), 1U);
}

TEST_F(Objects, MemoryThatIsMadeEvictedIsResidentOnlyOnRequest) {
  const D3D12_HEAP_DESC desc{
      65536, {D3D12_HEAP_TYPE_DEFAULT}, 0, D3D12_HEAP_FLAG_CREATE_NOT_RESIDENT};
  const auto heap = make<ID3D12Heap>(&ID3D12Device::CreateHeap, &desc);
  const auto texture =
      make<ID3D12Resource>(&ID3D12Device::CreateCommittedResource, &desc.Properties, desc.Flags,
                           &kTexture, D3D12_RESOURCE_STATE_COMMON, nullptr);
  EXPECT_EQ(recorded(heap.get())->residency, 0);
  EXPECT_EQ(recorded(texture.get())->residency, 0);
  EXPECT_EQ(recorded(make_texture().get())->residency, 1);
}

TEST_F(Objects, TheHandlesOfTwoHeapsMayBeInterleaved) {
  constexpr auto kType = D3D12_DESCRIPTOR_HEAP_TYPE_RTV;
  const D3D12_DESCRIPTOR_HEAP_DESC desc{kType, 4};
  std::vector<std::pair<Com<ID3D12DescriptorHeap>, Com<ID3D12Resource>>> made;
  for (const size_t start : {5, 6}) {
    fake::next_heap_start = start;
    made.emplace_back(make<ID3D12DescriptorHeap>(&ID3D12Device::CreateDescriptorHeap, &desc),
                      make_texture());
  }
  const auto third_slot = [](size_t heap) {
    return D3D12_CPU_DESCRIPTOR_HANDLE{5 + heap + 2 * size_t{fake::kIncrement}};
  };
  for (const size_t heap : {0, 1})
    device->CreateRenderTargetView(made[heap].second.get(), nullptr, third_slot(heap));
  for (const size_t heap : {0, 1}) {
    EXPECT_EQ(record::read_descriptor(*recorded(device.get()), kType, third_slot(heap)).resource,
              id(made[heap].second.get()));
  }
}

TEST_F(Objects, ANewerVersionKeepsTheWrappersMethods) {
  constexpr size_t kGetDevice = 7;
  void* fence = nullptr;
  ASSERT_EQ(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fake::kFutureIid, &fence), S_OK);
  EXPECT_EQ(wrapper_of(static_cast<IUnknown*>(fence))->method_count(), 12U);
  Com<ID3D12Device> owner;
  ASSERT_EQ(call_method<HRESULT>(fence, kGetDevice, &owner.iid(), owner.out()), S_OK);
  EXPECT_EQ(owner.get(), device.get());
  EXPECT_EQ(release_unknown(fence), 0U);
}

TEST_F(Objects, ASharedHandleIsWrappedAsWhatItIs) {
  const auto opened = make<IUnknown>(&ID3D12Device::OpenSharedHandle, nullptr);
  ASSERT_NE(recorded(opened.get()), nullptr);
  EXPECT_EQ(query<ID3D12Fence>(opened.get()).get(), opened.get());
}

TEST_F(Objects, ABackBufferIsWrappedOnlyForOurQueues) {
  Com<ID3D12Resource> buffer;
  void** const out = buffer.out();
  ASSERT_EQ(real_device->CreateCommittedResource(nullptr, D3D12_HEAP_FLAG_NONE, &kTexture,
                                                 D3D12_RESOURCE_STATE_PRESENT, nullptr,
                                                 buffer.iid(), out),
            S_OK);
  ID3D12Resource* const real = buffer.get();
  EXPECT_EQ(wrap_back_buffer(device.get(), buffer.iid(), out), S_OK);
  EXPECT_EQ(buffer.get(), real);
  EXPECT_EQ(wrap_back_buffer(make_queue().get(), buffer.iid(), out), S_OK);
  EXPECT_NE(buffer.get(), real);
  EXPECT_EQ(unwrap(buffer.get()), real);
}

TEST_F(Objects, AFactoryMakesWrappedDevices) {
  static uint32_t described = 0;
  describe_adapter = [](IUnknown*, ID3D12Device* made) -> std::string {
    LUID luid{};
    made->GetAdapterLuid(&luid);
    described = luid.LowPart;
    return "Made by a factory";
  };
  Com<ID3D12DeviceFactory> factory;
  void** const out = factory.out();
  *out = fake::make_factory();
  ASSERT_EQ(wrap_factory(factory.iid(), out), S_OK);

  Com<ID3D12Device> made;
  EXPECT_EQ(factory->CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, made.iid(), nullptr), S_FALSE);
  ASSERT_EQ(factory->CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, made.iid(), made.out()), S_OK);
  EXPECT_NE(unwrap(made.get()), made.get());
  EXPECT_EQ(described, 7U);
}

}  // namespace
}  // namespace fp::intercept
