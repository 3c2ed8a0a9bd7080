// Work, states and queries that cross queues, threads and the start of a capture.
#include <atomic>
#include <thread>

#include "kit.h"

namespace scenes {
namespace {

List& add_source(Kit& kit, const Resource& sums, const Resource& source,
                 D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT) {
  List& list = kit.list(type);
  list->SetComputeRootShaderResourceView(kSource, source->GetGPUVirtualAddress());
  list.dispatch(shaders::scenes_add_source, sums);
  return list;
}

SCENE(multisampled_depth_from_an_earlier_frame) {
  const Target depth = kit.depth_stencil("depth", 4);
  const Resource sums = kit.buffer("sums");
  List& earlier = kit.list();
  earlier->OMSetRenderTargets(0, nullptr, FALSE, &depth.view);
  auto pipeline = kit.depth_desc(4);
  for (uint32_t sample = 0; sample < 4; ++sample) {
    pipeline.SampleMask = 1U << sample;
    earlier->OMSetStencilRef(5 + sample);
    earlier.draw(kit.pipeline(pipeline), 0, 0.25F * static_cast<float>(sample));
  }
  earlier.barrier(depth.resource, kDepthWrite, kRead);
  kit.run(earlier);
  D3D12_SHADER_RESOURCE_VIEW_DESC view{DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS,
                                       D3D12_SRV_DIMENSION_TEXTURE2DMS,
                                       D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  kit.device->CreateShaderResourceView(depth.resource.get(), &view, kit.views.at(1).cpu);
  view.Format = DXGI_FORMAT_X32_TYPELESS_G8X24_UINT;
  kit.device->CreateShaderResourceView(depth.resource.get(), &view, kit.views.at(2).cpu);
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kSrvTable, kit.views.at(0).gpu);
  list.dispatch(shaders::scenes_add_samples, sums);
  kit.run(list);
  kit.end();
  expect({"output", "sums", bytes_of({5000, 6025, 7050, 8075})});
}

SCENE(waiter_submitted_before_its_signaller) {
  const Resource first = kit.buffer("first");
  const Resource second = kit.buffer("second");
  const Resource source = kit.upload(Words(4, 0));
  const auto compute = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  const auto fence = kit.make_fence();
  Kit::begin();
  ok(kit.queue->Wait(fence.get(), 2));
  List& waiter = add_source(kit, second, first);
  kit.submit({&waiter});
  // A list may be reset as soon as it is submitted.
  List& spare = kit.list();
  spare.close();
  ok(waiter->Reset(spare.allocator.get(), nullptr));
  ok(compute->Wait(fence.get(), 1));
  kit.submit({&add_source(kit, first, source, D3D12_COMMAND_LIST_TYPE_COMPUTE)}, compute.get());
  ok(compute->Signal(fence.get(), 2));
  write(source, Words(4, 7));
  ok(fence->Signal(1));
  kit.end();
  expect({"output", "first", filled(7, 4)});
  expect({"output", "second", filled(7, 4)});
}

// Work from before the capture runs inside it, and its own last work runs after it.
SCENE(waits_across_both_ends_of_the_capture) {
  const Resource sums = kit.buffer("sums");
  const Resource other = kit.buffer("other");
  const Resource ones = kit.upload(Words(4, 1));
  const auto compute = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  const auto fence = kit.make_fence();
  const auto held_until = [&](uint64_t value) {
    ok(compute->Wait(fence.get(), value));
    kit.submit({&add_source(kit, other, ones, D3D12_COMMAND_LIST_TYPE_COMPUTE)}, compute.get());
  };
  held_until(1);
  Kit::begin();
  kit.run(add_source(kit, sums, ones));
  expect({"output", "sums", filled(1, 4)});
  ok(fence->Signal(1));
  kit.finish(compute.get());
  kit.run(add_source(kit, sums, other));
  expect({"output", "sums", filled(2, 4)});
  held_until(2);
  kit.end();
  ok(fence->Signal(2));
  kit.finish(compute.get());
  require(kit.read(other, kCommon) == filled(2, 4));
}

SCENE(polled_fence_past_32_bits) {
  const Resource sums = kit.buffer("sums");
  const Resource source = kit.upload(Words(4, 0));
  uint64_t value = 0xfffffffe;
  const auto fence = kit.make_fence(value);
  List& list = add_source(kit, sums, source);
  Kit::begin();
  uint32_t total = 0;
  for (const uint32_t added : {1, 10, 100}) {
    write(source, Words(4, added));
    ok(kit.queue->Wait(fence.get(), value));
    kit.submit({&list});
    ok(kit.queue->Signal(fence.get(), ++value));
    while (fence->GetCompletedValue() < value) std::this_thread::yield();
    expect({"output", "sums", filled(total += added, 4)});
  }
  write(source, Words(4, 0xdead));
  kit.end();
}

SCENE(states_pending_from_an_earlier_frame) {
  const Target source = kit.target("source");
  const Target splitting = kit.target("splitting");
  const Resource promoted = kit.make("promoted", texture_desc({}), kCommon);
  const Resource sums = kit.buffer("sums");
  List& earlier = kit.list();
  earlier.bind(source);
  earlier.paint(3);
  earlier.bind(splitting);
  earlier.paint(40);
  earlier.barrier(source.resource, kTarget, kCopyFrom);
  earlier->CopyResource(promoted.get(), source.resource.get());
  earlier.barrier(splitting.resource, kTarget, kRead, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  kit.run(earlier);
  Kit::begin();
  List& list = kit.list();
  list.barrier(promoted, kCopyTo, kRead);
  list.barrier(splitting.resource, kTarget, kRead, kAll, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  for (const Resource& texture : {promoted, splitting.resource}) {
    const Slot view = kit.views.next();
    kit.device->CreateShaderResourceView(texture.get(), nullptr, view.cpu);
    list->SetComputeRootDescriptorTable(kSrvTable, view.gpu);
    list.dispatch(shaders::scenes_add_texels, sums);
  }
  kit.run(list);
  kit.end();
  for (const uint32_t sum : {3, 43}) expect({"output", "sums", filled(sum, 4)});
}

SCENE(query_from_an_earlier_frame) {
  const Target seen = kit.target("seen");
  const Target hidden = kit.target("hidden");
  const Resource result = kit.buffer("result");
  const Resource copied = kit.buffer("copied");
  const Resource nines = kit.upload(Words(4, 9));
  const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_OCCLUSION, 1};
  Com<ID3D12QueryHeap> heap;
  ok(kit.device->CreateQueryHeap(&desc, heap.iid(), heap.out()));
  List& earlier = kit.list();
  earlier->BeginQuery(heap.get(), D3D12_QUERY_TYPE_BINARY_OCCLUSION, 0);
  kit.list().close();
  earlier.bind(seen);
  earlier.paint(1);
  earlier->EndQuery(heap.get(), D3D12_QUERY_TYPE_BINARY_OCCLUSION, 0);
  kit.run(earlier);

  Kit::begin();
  List& list = kit.list();
  list->ResolveQueryData(heap.get(), D3D12_QUERY_TYPE_BINARY_OCCLUSION, 0, 1, result.get(), 0);
  list.barrier(result, kCopyTo, D3D12_RESOURCE_STATE_PREDICATION);
  list->SetPredication(result.get(), 0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO);
  list.bind(hidden);
  list.paint(2);
  expect({"target", "hidden", filled(0, kTexels)});
  list->SetPredication(result.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  list.bind(seen);
  list.paint(2);
  expect({"target", "seen", filled(2, kTexels)});
  list->CopyResource(copied.get(), nines.get());
  expect({"transfer", "copied", filled(9, 4)});
  list.barrier(copied, kCopyTo, kUav);
  list.dispatch(shaders::scenes_add, copied, 1);
  expect({"output", "copied", filled(10, 4)});
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
}

// Each thread has its own queue, and makes and destroys all that it uses. Their work is in the
// capture, but the filter leaves one checkpoint whose place is certain.
SCENE(threads_while_a_capture_starts_and_ends, "--resource main") {
  const Resource words = kit.buffer("main");
  std::atomic<bool> stop{false};
  std::atomic<uint32_t> rounds{0};
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int i = 0; i < 3; ++i) {
    threads.emplace_back([&] {
      Kit own(kit.device);
      for (uint32_t value = 1; !stop; ++value, ++rounds) {
        const Resource sums = own.buffer("sums", Words(4, 1));
        const Resource source = own.upload(Words(4, value));
        own.run(add_source(own, sums, source));
        require(own.read(sums, kCommon) == filled(value + 1, 4));
        own.lists.clear();
      }
    });
  }
  const auto let_them_run = [&] {
    for (const uint32_t until = rounds + 9; rounds < until;) Sleep(1);
  };
  let_them_run();
  Kit::begin();
  let_them_run();
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 4);
  kit.run(list);
  let_them_run();
  kit.end();
  let_them_run();
  stop = true;
  expect({"output", "main", filled(4, 4)});
}

}  // namespace
}  // namespace scenes
