#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "d3d12/api/calls.h"
#include "d3d12/api/com.h"
#include "d3d12/intercept/list_tape.h"
#include "d3d12/intercept/recognition.h"
#include "d3d12/intercept/wrappers.h"
#include "intercept/wrapped_device.h"

namespace fp::intercept {
namespace {

using Names = std::vector<std::string_view>;
using Pointers = std::vector<const void*>;
using Handle = D3D12_CPU_DESCRIPTOR_HANDLE;

class Taping : public WrappedDevice {
 protected:
  void SetUp() override {
    WrappedDevice::SetUp();
    allocator = make<ID3D12CommandAllocator>(&ID3D12Device::CreateCommandAllocator,
                                             D3D12_COMMAND_LIST_TYPE_DIRECT);
    list = make_list(nullptr);
  }

  void TearDown() override {
    list = {};
    allocator = {};
    WrappedDevice::TearDown();
  }

  Com<ID3D12GraphicsCommandList> make_list(ID3D12PipelineState* pipeline) {
    return make<ID3D12GraphicsCommandList>(&ID3D12Device::CreateCommandList, 0,
                                           D3D12_COMMAND_LIST_TYPE_DIRECT, allocator.get(),
                                           pipeline);
  }

  Com<ID3D12DescriptorHeap> make_target_heap(UINT slots = 8) {
    const D3D12_DESCRIPTOR_HEAP_DESC desc{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, slots};
    return make<ID3D12DescriptorHeap>(&ID3D12Device::CreateDescriptorHeap, &desc);
  }

  static Handle slot(const Com<ID3D12DescriptorHeap>& heap, size_t index) {
    Handle start{};
    return {heap->GetCPUDescriptorHandleForHeapStart(&start)->ptr + index * fake::kIncrement};
  }

  static std::shared_ptr<const Tape> tape_of(IUnknown* closed) {
    return wrapper_of(closed)->list_tape()->closed();
  }

  std::vector<api::Call> calls(const Tape& tape) {
    api::Translator untranslated;
    std::vector<api::Call> result;
    for (ByteReader in(tape.calls.view()); !in.done();) {
      result.push_back(api::decode(in, arena, untranslated));
    }
    return result;
  }

  Names names(const Tape& tape) {
    Names result;
    for (const api::Call& call : calls(tape)) result.push_back(api::call_name(call.id));
    return result;
  }

  void transition(ID3D12Resource* resource) {
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Transition = {resource, 0, D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_COPY_DEST};
    list->ResourceBarrier(1, &barrier);
    EXPECT_EQ(barrier.Transition.pResource, resource);
  }

  Com<ID3D12CommandAllocator> allocator;
  Com<ID3D12GraphicsCommandList> list;
  api::Arena arena;
};

TEST_F(Taping, KeepsRootConstantsOfEveryLength) {
  std::vector<UINT> values(D3D12_MAX_ROOT_COST);
  std::iota(values.begin(), values.end(), 1);
  for (UINT count = 0; count <= values.size(); ++count)
    list->SetComputeRoot32BitConstants(0, count, values.data() + values.size() - count, 0);
  ASSERT_EQ(list->Close(), S_OK);

  const std::vector<api::Call> taped = calls(*tape_of(list.get()));
  ASSERT_EQ(taped.size(), values.size() + 3);
  for (UINT count = 0; count <= values.size(); ++count) {
    const auto* const call = taped[count + 1].as<api::list::SetComputeRoot32BitConstants>();
    const std::span found(static_cast<const UINT*>(call->pSrcData), call->Num32BitValuesToSet);
    EXPECT_TRUE(std::ranges::equal(found, std::span(values).last(count))) << count;
  }
}

TEST_F(Taping, NamesObjectsByIdAndGivesTheRuntimeItsOwn) {
  const auto texture = make_texture();
  list->DrawInstanced(3, 1, 0, 0);
  transition(texture.get());
  EXPECT_EQ(tape_of(list.get()), nullptr);
  ASSERT_EQ(list->Close(), S_OK);

  const auto tape = tape_of(list.get());
  ASSERT_EQ(names(*tape), (Names{"Reset", "DrawInstanced", "ResourceBarrier", "Close"}));
  EXPECT_FALSE(tape->incomplete);
  const api::Call barrier = calls(*tape)[2];
  EXPECT_EQ(api::id_of(barrier.as<api::list::ResourceBarrier>()->pBarriers->Transition.pResource),
            id(texture.get()));
  EXPECT_TRUE(std::ranges::equal(tape->effects.view(), barrier.bytes));
  EXPECT_EQ(fake::received, Pointers{unwrap(texture.get())});
}

TEST_F(Taping, AClosedTapeNeverChanges) {
  list->DrawInstanced(3, 1, 0, 0);
  ASSERT_EQ(list->Close(), S_OK);
  const auto first = tape_of(list.get());
  list->DrawInstanced(6, 1, 0, 0);
  EXPECT_EQ(list->Close(), E_FAIL);
  EXPECT_EQ(list->Reset(nullptr, nullptr), E_INVALIDARG);
  EXPECT_EQ(tape_of(list.get()), first);

  ASSERT_EQ(list->Reset(allocator.get(), nullptr), S_OK);
  ASSERT_EQ(list->Close(), S_OK);
  EXPECT_EQ(names(*first), (Names{"Reset", "DrawInstanced", "Close"}));
  EXPECT_EQ(names(*tape_of(list.get())), (Names{"Reset", "Close"}));
}

TEST_F(Taping, ATapeThatNothingHoldsIsReused) {
  transition(make_texture().get());
  ASSERT_EQ(list->Close(), S_OK);
  const uint8_t* const memory = tape_of(list.get())->calls.view().data();
  ASSERT_EQ(list->Reset(allocator.get(), nullptr), S_OK);
  ASSERT_EQ(list->Close(), S_OK);
  EXPECT_EQ(tape_of(list.get())->calls.view().data(), memory);
  EXPECT_EQ(tape_of(list.get())->effects.size(), 0U);
}

TEST_F(Taping, CreateCommandList1MakesAClosedEmptyTape) {
  ASSERT_EQ(query<ID3D12Device4>(device.get())
                ->CreateCommandList1(0, D3D12_COMMAND_LIST_TYPE_DIRECT,
                                     D3D12_COMMAND_LIST_FLAG_NONE, list.iid(), list.out()),
            S_OK);
  EXPECT_EQ(names(*tape_of(list.get())), (Names{"Reset", "Close"}));
}

TEST_F(Taping, TargetsAreReadWhenTheyAreBound) {
  const auto heap = make_target_heap();
  const std::array textures = {make_texture(), make_texture()};
  device->CreateRenderTargetView(textures[0].get(), nullptr, slot(heap, 1));
  device->CreateRenderTargetView(textures[1].get(), nullptr, slot(heap, 2));
  const Handle first = slot(heap, 1);
  const Handle depth{8};
  list->OMSetRenderTargets(2, &first, TRUE, &depth);
  device->CreateRenderTargetView(nullptr, nullptr, slot(heap, 1));
  ASSERT_EQ(list->Close(), S_OK);

  const auto taped = calls(*tape_of(list.get()));
  ASSERT_EQ(taped.size(), 6U);
  const auto& bind = *taped[4].as<api::list::OMSetRenderTargets>();
  EXPECT_FALSE(bind.RTsSingleHandleToDescriptorRange);
  for (size_t index = 0; index < textures.size(); ++index) {
    const auto& view = *taped[1 + index].as<api::View>();
    EXPECT_EQ(view.handle.ptr, slot(heap, 1 + index).ptr);
    EXPECT_EQ(view.descriptor.resource, id(textures[index].get()));
    EXPECT_EQ(bind.pRenderTargetDescriptors[index].ptr, view.handle.ptr);
  }
  EXPECT_EQ(taped[3].as<api::View>()->handle.ptr, depth.ptr);
  EXPECT_EQ(taped[3].as<api::View>()->descriptor.kind, DescriptorKind::Unwritten);
}

TEST_F(Taping, DescriptorsAreCopiedAcrossUnevenRanges) {
  const auto from = make_target_heap();
  const auto to = make_target_heap();
  const std::array textures = {make_texture(), make_texture(), make_texture()};
  const std::array sources = {slot(from, 5), slot(from, 0), slot(from, 3)};
  for (size_t index = 0; index < textures.size(); ++index) {
    device->CreateRenderTargetView(textures[index].get(), nullptr, sources[index]);
  }
  const std::array targets = {slot(to, 6), slot(to, 0), slot(to, 1)};
  const std::array<UINT, 3> sizes = {2, 0, 1};
  device->CopyDescriptors(3, targets.data(), sizes.data(), 3, sources.data(), nullptr,
                          D3D12_DESCRIPTOR_HEAP_TYPE_RTV);

  const auto held = [&](size_t index) {
    return record::read_descriptor(*recorded(device.get()), D3D12_DESCRIPTOR_HEAP_TYPE_RTV,
                                   slot(to, index))
        .resource;
  };
  EXPECT_EQ(held(6), id(textures[0].get()));
  EXPECT_EQ(held(7), id(textures[1].get()));
  EXPECT_EQ(held(0), ObjectId::None);
  EXPECT_EQ(held(1), id(textures[2].get()));
}

TEST_F(Taping, TablesAreGatheredFromHeapsOfAnySize) {
  constexpr auto kType = D3D12_DESCRIPTOR_HEAP_TYPE_RTV;
  const std::array<UINT, 3> slots{8, 1000, 3000};
  std::vector<Com<ID3D12DescriptorHeap>> from;
  const std::array textures = {make_texture(), make_texture(), make_texture(), make_texture(),
                               make_texture()};
  const auto texture_at = [&](size_t heap, size_t index) {
    return textures[(heap + index) % textures.size()].get();
  };
  for (size_t heap = 0; heap < slots.size(); ++heap) {
    from.push_back(make_target_heap(slots[heap]));
    for (size_t index = 0; index < slots[heap]; ++index)
      device->CreateRenderTargetView(texture_at(heap, index), nullptr, slot(from[heap], index));
  }
  const auto to = make_target_heap(1000);
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    // Ranges of none and of two make as many descriptors as ranges.
    const std::vector<UINT> sizes =
        round % 3 == 0 ? std::vector<UINT>{1, 2, 0, 1} : std::vector<UINT>(1 + random() % 9, 1);
    std::vector<Handle> sources;
    std::vector<ObjectId> wanted;
    for (const UINT size : sizes) {
      const size_t heap = round % 2 == 0 ? 1 + random() % 2 : random() % 3;
      const size_t first = random() % (slots[heap] - 1);
      sources.push_back(slot(from[heap], first));
      for (UINT i = 0; i < size; ++i) wanted.push_back(id(texture_at(heap, first + i)));
    }
    const auto count = static_cast<UINT>(sizes.size());
    const size_t first = random() % (1001 - count);
    const Handle table = slot(to, first);
    device->CopyDescriptors(1, &table, &count, count, sources.data(),
                            round % 3 == 1 ? nullptr : sizes.data(), kType);
    for (UINT i = 0; i < count; ++i) {
      ASSERT_EQ(
          record::read_descriptor(*recorded(device.get()), kType, slot(to, first + i)).resource,
          wanted[i]);
    }
  }
}

TEST_F(Taping, ABundleIsInlinedWithItsPipeline) {
  const auto root = make<ID3D12RootSignature>(&ID3D12Device::CreateRootSignature, 0, "blob", 4);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root.get(), {"code", 4}};
  const auto pipeline = make<ID3D12PipelineState>(&ID3D12Device::CreateComputePipelineState, &desc);
  const auto with = make_list(pipeline.get());
  const auto without = make_list(nullptr);
  for (const auto& bundle : {with, without}) {
    bundle->DrawInstanced(3, 1, 0, 0);
    ASSERT_EQ(bundle->Close(), S_OK);
    list->ExecuteBundle(bundle.get());
  }
  ASSERT_EQ(list->Close(), S_OK);

  const auto tape = tape_of(list.get());
  ASSERT_EQ(names(*tape), (Names{"Reset", "ExecuteBundle", "SetPipelineState", "DrawInstanced",
                                 "Close", "ExecuteBundle", "DrawInstanced", "Close", "Close"}));
  EXPECT_EQ(api::id_of(calls(*tape)[2].as<api::list::SetPipelineState>()->pPipelineState),
            id(pipeline.get()));
  EXPECT_EQ(fake::received,
            (Pointers{unwrap(root.get()), unwrap(with.get()), unwrap(without.get())}));
}

TEST_F(Taping, AnUnknownInterfaceMakesEveryLaterTapeIncomplete) {
  void* vendor = nullptr;
  ASSERT_EQ(list->QueryInterface(fake::kVendorIid, &vendor), S_OK);
  release_unknown(vendor);
  for (int recording = 0; recording < 2; ++recording) {
    ASSERT_EQ(list->Close(), S_OK);
    EXPECT_TRUE(tape_of(list.get())->incomplete);
    ASSERT_EQ(list->Reset(allocator.get(), nullptr), S_OK);
  }
}

TEST_F(Taping, AnObjectWithNoWrapperMakesOneTapeIncomplete) {
  Com<ID3D12Resource> foreign;
  ASSERT_EQ(real_device->CreateCommittedResource(nullptr, D3D12_HEAP_FLAG_NONE, &kTexture,
                                                 D3D12_RESOURCE_STATE_COMMON, nullptr,
                                                 foreign.iid(), foreign.out()),
            S_OK);
  transition(foreign.get());
  ASSERT_EQ(list->Close(), S_OK);
  EXPECT_TRUE(tape_of(list.get())->incomplete);
  EXPECT_EQ(fake::received, Pointers{foreign.get()});

  ASSERT_EQ(list->Reset(allocator.get(), nullptr), S_OK);
  ASSERT_EQ(list->Close(), S_OK);
  EXPECT_FALSE(tape_of(list.get())->incomplete);
}

TEST_F(Taping, NullArraysLeaveATapeThatDecodes) {
  list->ResourceBarrier(0, nullptr);
  list->OMSetRenderTargets(2, nullptr, FALSE, nullptr);
  ASSERT_EQ(list->Close(), S_OK);
  EXPECT_EQ(names(*tape_of(list.get())),
            (Names{"Reset", "ResourceBarrier", "OMSetRenderTargets", "Close"}));
}

TEST_F(Taping, AQueuePassesOnTheRuntimesObjects) {
  const auto queue = make_queue();
  const auto fence = make_fence();
  ASSERT_EQ(list->Close(), S_OK);
  ID3D12CommandList* const submitted = list.get();
  queue->ExecuteCommandLists(1, &submitted);
  EXPECT_EQ(queue->Signal(fence.get(), 5), S_OK);
  EXPECT_EQ(fence->GetCompletedValue(), 5U);
  EXPECT_EQ(fake::received, (Pointers{unwrap(list.get()), unwrap(fence.get())}));
}

}  // namespace
}  // namespace fp::intercept
