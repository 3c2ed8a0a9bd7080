#include <array>
#include <atomic>
#include <thread>

#include "base/text.h"
#include "d3d12/api/com.h"
#include "d3d12/plan/steps.h"
#include "d3d12/record/recorder.h"
#include "format/spool_reader.h"
#include "intercept/wrapped_device.h"

namespace fp::intercept {
namespace {

namespace fs = std::filesystem;

class ManyThreads : public WrappedDevice {
 protected:
  // Makes a buffer, clears it through a new list and descriptor, and destroys all three.
  void feed(ID3D12CommandQueue* queue, uint32_t slot) {
    const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_DEFAULT};
    const D3D12_RESOURCE_DESC desc{D3D12_RESOURCE_DIMENSION_BUFFER, 0, 64, 1, 1, 1, {}, {1, 0}};
    const auto buffer =
        make<ID3D12Resource>(&ID3D12Device::CreateCommittedResource, &memory, D3D12_HEAP_FLAG_NONE,
                             &desc, D3D12_RESOURCE_STATE_COMMON, nullptr);
    const auto type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    const auto allocator =
        make<ID3D12CommandAllocator>(&ID3D12Device::CreateCommandAllocator, type);
    const auto list = make<ID3D12GraphicsCommandList>(&ID3D12Device::CreateCommandList, 0, type,
                                                      allocator.get(), nullptr);
    ID3D12DescriptorHeap* const bound = heap.get();
    D3D12_CPU_DESCRIPTOR_HANDLE view;
    bound->GetCPUDescriptorHandleForHeapStart(&view)->ptr += size_t{slot} * fake::kIncrement;
    device->CreateUnorderedAccessView(buffer.get(), nullptr, nullptr, view);
    const D3D12_RESOURCE_BARRIER barrier{.Transition = {buffer.get(), 0,
                                                        D3D12_RESOURCE_STATE_COMMON,
                                                        D3D12_RESOURCE_STATE_UNORDERED_ACCESS}};
    const std::array<UINT, 4> zeroes{};
    list->SetDescriptorHeaps(1, &bound);
    list->ResourceBarrier(1, &barrier);
    list->ClearUnorderedAccessViewUint({view.ptr}, view, buffer.get(), zeroes.data(), 0, nullptr);
    // A long list goes to the runtime from another thread.
    const bool is_long = slot % 2 == 1;
    for (UINT value = 0; is_long && value < 500; ++value) list->OMSetStencilRef(value);
    list->Close();

    // Other work stands behind a wait that this thread meets only afterwards.
    const auto fence = make_fence();
    ID3D12CommandList* const closed = list.get();
    if (!is_long) queue->Wait(fence.get(), 1);
    queue->ExecuteCommandLists(1, &closed);
    buffer->SetName(u"buffer");
    fence->Signal(1);
    fake::received.clear();
  }

  Com<ID3D12DescriptorHeap> heap;
};

TEST_F(ManyThreads, FeedQueuesWhileCapturesStartAndEnd) {
  constexpr uint32_t kThreads = 4;
  constexpr size_t kCaptures = 12;
  const fs::path folder = fs::path(testing::TempDir()) / text("threads-{}", getpid());
  fs::create_directories(folder);
  record::start({.folder = folder.string()});
  const D3D12_DESCRIPTOR_HEAP_DESC desc{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, kThreads,
                                        D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
  heap = make<ID3D12DescriptorHeap>(&ID3D12Device::CreateDescriptorHeap, &desc);
  {
    std::atomic<uint32_t> rounds = 0;
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (uint32_t slot = 0; slot < kThreads; ++slot) {
      threads.emplace_back([&, slot](const std::stop_token& stop) {
        for (const auto queue = make_queue(); !stop.stop_requested(); ++rounds)
          feed(queue.get(), slot);
      });
    }
    for (size_t i = 0; i < 2 * kCaptures; ++i) {
      for (const uint32_t until = rounds + 4 * kThreads; rounds < until;) std::this_thread::yield();
      EXPECT_TRUE(i % 2 == 0 ? record::begin_capture() : record::end_capture());
    }
  }
  record::end_capture();  // Lets the recorder finish what waited for the other threads.
  heap = {};

  size_t whole = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    size_t planned = 0;
    size_t found = 0;
    for (SpoolReader spool(file); const auto chunk = spool.next();) {
      const auto kind = static_cast<steps::Kind>(chunk->kind);
      EXPECT_NE(kind, steps::Kind::Missed) << unpacked<steps::Missed>(chunk->bytes).gap.reason;
      if (kind == steps::Kind::Submission)
        planned += unpacked<steps::Submission>(chunk->bytes).plan.copies.size();
      if (kind == steps::Kind::Data) {
        const auto data = unpacked<steps::Data>(chunk->bytes);
        found += data.checkpoint && data.failure.empty();
      }
      whole += kind == steps::Kind::End;
    }
    EXPECT_GT(planned, 0U);
    EXPECT_EQ(found, planned);
  }
  EXPECT_EQ(whole, kCaptures);
  fs::remove_all(folder);
}

}  // namespace
}  // namespace fp::intercept
