// What the tool's copies must not change: predication and queries.
#include <cstring>

#include "kit.h"

namespace scenes {
namespace {

SCENE(predication_skips_no_copy) {
  const Target a = kit.target("a");
  const Target b = kit.target("b");
  const Resource words = kit.buffer("words", {1, 1, 1, 1});
  const Resource predicate = kit.buffer("predicate");
  Kit::begin();
  List& list = kit.list();
  list.bind(a);
  list.paint(1);
  list->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  list.paint(2);
  expect({"target", "a", filled(1, kTexels)});
  list.dispatch(shaders::scenes_add, words, 5);
  expect({"output", "words", filled(1, 4)});
  list.dispatch(shaders::scenes_add, words, 5);
  expect({"output", "words", filled(1, 4)});
  list->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO);
  list.bind(b);
  list.paint(3);
  expect({"target", "b", filled(3, kTexels)});
  kit.run(list);
  kit.end();
  expect_passes({2, 1});
  require(kit.read(words, kCommon) == filled(1, 4));
}

// A copy changes the predicate, and a dispatch shows whether the runtime read it again.
void need_predicates_that_are_read_once(Kit& kit) {
  const Resource predicate = kit.buffer("probe's predicate");
  const Resource probe = kit.buffer("probe");
  const Resource ones = kit.upload({1, 1, 1, 1});
  List& list = kit.list();
  list->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO);
  list.barrier(predicate, D3D12_RESOURCE_STATE_PREDICATION, kCopyTo);
  list->CopyResource(predicate.get(), ones.get());
  list.barrier(predicate, kCopyTo, D3D12_RESOURCE_STATE_PREDICATION);
  list.dispatch(shaders::scenes_add, probe, 1);
  kit.run(list);
  if (kit.read(probe, kCommon) == filled(0, 4)) {
    skip("this runtime reads a predicate again at each call");
  }
}

SCENE(predication_keeps_its_first_value) {
  need_predicates_that_are_read_once(kit);
  const Resource predicate = kit.buffer("predicate");
  const Resource words = kit.buffer("words");
  Kit::begin();
  List& list = kit.list();
  list->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO);
  list.barrier(predicate, D3D12_RESOURCE_STATE_PREDICATION, kUav);
  list.dispatch(shaders::scenes_add, predicate, 1);
  expect({"output", "predicate", filled(1, 4)});
  list.dispatch(shaders::scenes_add, words, 5);
  expect({"output", "words", filled(5, 4)});
  kit.run(list);
  kit.end();
  require_same(kit.read(words, kCommon), filled(5, 4));
}

// A multisampled target is copied with a shader, which must run outside the queries.
SCENE(queries_count_none_of_our_work) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.SampleDesc.Count = 4;
  const Resource samples = kit.make("samples", desc, kTarget);
  const Target plain = kit.target("plain");
  const Resource results = kit.buffer("results", Words(32, 0));
  const auto occlusion = kit.query_heap(D3D12_QUERY_HEAP_TYPE_OCCLUSION);
  const auto statistics = kit.query_heap(D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS);
  auto pipeline = kit.graphics_desc(shaders::scenes_paint);
  pipeline.SampleDesc.Count = 4;
  Kit::begin();
  List& list = kit.list();
  list->BeginQuery(occlusion.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
  list->BeginQuery(statistics.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0);
  list.bind({samples, kit.rtv(samples)});
  list.draw(kit.pipeline(pipeline), 1);
  expect({"target", "samples", filled(1, 4 * kTexels)});
  list.bind(plain);
  list.paint(2);
  expect({"target", "plain", filled(2, kTexels)});
  list->EndQuery(statistics.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0);
  list->EndQuery(occlusion.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
  list->ResolveQueryData(occlusion.get(), D3D12_QUERY_TYPE_OCCLUSION, 0, 1, results.get(), 0);
  list->ResolveQueryData(statistics.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0, 1,
                         results.get(), 8);
  kit.run(list);
  kit.end();
  expect({"transfer", "results", bytes_of({5 * kTexels, 0})});
  expect_passes({1, 1});
  struct {
    uint64_t samples;
    D3D12_QUERY_DATA_PIPELINE_STATISTICS counts;
  } found;
  std::memcpy(&found, kit.read(results, kCommon).data(), sizeof found);
  require(found.samples == 5 * kTexels && found.counts.IAVertices == 6 &&
          found.counts.CSInvocations == 0);
}

// Timestamps differ in every run, so a replay goes on with the captured one.
SCENE(timestamp_feeds_a_shader) {
  const Resource time = kit.buffer("time");
  const Resource words = kit.buffer("words");
  const auto heap = kit.query_heap(D3D12_QUERY_HEAP_TYPE_TIMESTAMP);
  Kit::begin();
  List& list = kit.list();
  list->EndQuery(heap.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0);
  list->ResolveQueryData(heap.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0, 1, time.get(), 0);
  list.barrier(time, kCopyTo, kRead);
  list->SetComputeRootShaderResourceView(kSource, time->GetGPUVirtualAddress());
  list.dispatch(shaders::scenes_add_source, words);
  kit.run(list);
  kit.end();
  const Bytes stamp = kit.read(time, kCommon);
  require(stamp != filled(0, 4));
  expect({"output", "words", stamp});
}

}  // namespace
}  // namespace scenes
