// Submissions that must be split inside an open query or a split barrier.
#include "kit.h"

namespace scenes {
namespace {

constexpr size_t kQuarterMiB = 65536;  // In words.
constexpr auto kOcclusion = D3D12_QUERY_TYPE_OCCLUSION;
constexpr auto kStatistics = D3D12_QUERY_TYPE_PIPELINE_STATISTICS;

// Under a budget of 1 MiB, only two of its outputs fit between two splits.
struct Filler {
  explicit Filler(Kit& kit) : large(kit.buffer("large", Words(kQuarterMiB))) {}

  void dispatch(List& list, uint32_t times) {
    for (uint32_t i = 0; i < times; ++i) {
      list.dispatch(shaders::scenes_add, large, 1);
      expect({"output", "large", bytes_of(words_of(Words(4, ++count), Words(kQuarterMiB - 4)))});
    }
  }

  Resource large;
  uint32_t count = 0;
};

Bytes counts(const std::vector<uint64_t>& values) {
  Words words;
  for (const uint64_t value : values) words = words_of(words, value);
  return bytes_of(words);
}

SCENE(queries_that_are_split_count_all_their_work, "--budget 1MiB") {
  Filler filler(kit);
  const Target colour = kit.target("colour");
  const Resource results = kit.buffer("results", Words(6));
  const Resource totals = kit.buffer("totals", Words(22));
  const auto occlusion = kit.query_heap(D3D12_QUERY_HEAP_TYPE_OCCLUSION, 3);
  const auto statistics = kit.query_heap(D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS);
  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->BeginQuery(statistics.get(), kStatistics, 0);
  for (uint32_t query = 0; query < 3; ++query) {
    list->BeginQuery(occlusion.get(), kOcclusion, query);
    list.paint(1);
    if (query == 1) filler.dispatch(list, 5);
    for (uint32_t more = 0; more < query; ++more) list.paint(2);
    // Each of its parts has a dispatch, without which Mesa 25's lavapipe would crash.
    if (query == 1) list->EndQuery(statistics.get(), kStatistics, 0);
    list->EndQuery(occlusion.get(), kOcclusion, query);
  }
  expect({"target", "colour", filled(2, kTexels)});
  list->ResolveQueryData(occlusion.get(), kOcclusion, 0, 3, results.get(), 0);
  list->ResolveQueryData(statistics.get(), kStatistics, 0, 1, totals.get(), 0);
  kit.run(list);
  kit.end();
  const Bytes samples = counts({kTexels, 2 * kTexels, 3 * kTexels});
  expect({"transfer", "results", samples});
  expect_passes({6});
  require_same(kit.read(results, kCommon), samples);
  D3D12_QUERY_DATA_PIPELINE_STATISTICS found;
  std::memcpy(&found, kit.read(totals, kCommon).data(), sizeof found);
  require(found.IAVertices == 9 && found.IAPrimitives == 3);
  report("threads", found.CSInvocations);
}

SCENE(query_that_was_split_is_resolved_later, "--budget 1MiB") {
  Filler filler(kit);
  const Target colour = kit.target("colour");
  const Resource results = kit.buffer("results", Words(6));
  const Resource skip_all = kit.buffer("predicate");
  const auto heap = kit.query_heap(D3D12_QUERY_HEAP_TYPE_OCCLUSION);
  const auto resolve_to = [&](uint64_t offset) {
    List& list = kit.list();
    list->SetPredication(skip_all.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
    list->ResolveQueryData(heap.get(), kOcclusion, 0, 1, results.get(), offset);
    kit.run(list);
  };
  const auto count_draws = [&](uint32_t dispatches) {
    List& list = kit.list();
    list.bind(colour);
    list->BeginQuery(heap.get(), kOcclusion, 0);
    list.paint(1);
    filler.dispatch(list, dispatches);
    if (dispatches > 0) list.paint(2);
    list->EndQuery(heap.get(), kOcclusion, 0);
    kit.run(list);
  };
  Kit::begin();
  count_draws(3);
  expect({"target", "colour", filled(2, kTexels)});
  resolve_to(0);
  expect({"transfer", "results", counts({2 * kTexels})});
  kit.end();
  resolve_to(8);
  count_draws(0);
  resolve_to(16);
  expect_passes({2});
  require_same(kit.read(results, kCommon), counts({2 * kTexels, 2 * kTexels, kTexels}));
}

SCENE(binary_query_that_is_split_stays_binary, "--budget 1MiB") {
  Filler filler(kit);
  const Target colour = kit.target("colour");
  const Resource words = kit.buffer("words");
  const Resource result = kit.buffer("result", Words(2));
  const auto heap = kit.query_heap(D3D12_QUERY_HEAP_TYPE_OCCLUSION);
  constexpr auto kBinary = D3D12_QUERY_TYPE_BINARY_OCCLUSION;
  const D3D12_RECT one_texel{0, 0, 1, 1};
  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->RSSetScissorRects(1, &one_texel);
  list->BeginQuery(heap.get(), kBinary, 0);
  list.paint(1);
  filler.dispatch(list, 3);
  list.paint(2);
  expect({"target", "colour", bytes_of(words_of(2, Words(kTexels - 1)))});
  filler.dispatch(list, 2);
  list->EndQuery(heap.get(), kBinary, 0);
  list->ResolveQueryData(heap.get(), kBinary, 0, 1, result.get(), 0);
  expect({"transfer", "result", counts({1})});
  list.barrier(result, kCopyTo, D3D12_RESOURCE_STATE_PREDICATION);
  list->SetPredication(result.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  list.dispatch(shaders::scenes_add, words, 7);
  expect({"output", "words", filled(7, 4)});
  kit.run(list);
  kit.end();
  expect_passes({2});
}

SCENE(split_barriers_go_on_across_a_split, "--budget 1MiB") {
  Filler filler(kit);
  const Resource source = kit.buffer("source");
  const Resource words = kit.buffer("words");
  const Target colour = kit.target("colour");
  const auto both_halves = [&](List& list, D3D12_RESOURCE_BARRIER_FLAGS half) {
    list.barrier(source, kUav, kRead, kAll, half);
    list.barrier(colour.resource, kTarget, kPixelRead, kAll, half);
  };
  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list.paint(3);
  expect({"target", "colour", filled(3, kTexels)});
  list.dispatch(shaders::scenes_add, source, 5);
  expect({"output", "source", filled(5, 4)});
  both_halves(list, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  filler.dispatch(list, 5);
  both_halves(list, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  list.add_by_shader(words, source, 4);
  expect({"output", "words", filled(5, 4)});
  kit.run(list);
  kit.end();
  expect_passes({1});
  require_same(kit.read(colour.resource, kPixelRead), filled(3, kTexels));
}

}  // namespace
}  // namespace scenes
