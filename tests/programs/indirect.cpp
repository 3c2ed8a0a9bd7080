// ExecuteIndirect, with records that the GPU wrote and records that hold addresses.
#include "shaders/indirect.h"

#include "kit.h"

namespace scenes {
namespace {

using Argument = D3D12_INDIRECT_ARGUMENT_DESC;

constexpr State kIndirect = D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
constexpr Argument kValue{.Type = D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT,
                          .Constant = {kArguments, 0, 1}};
constexpr Argument kWordsView{.Type = D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW,
                              .UnorderedAccessView = {kWords}};
constexpr Argument kSourceView{.Type = D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW,
                               .ShaderResourceView = {kSource}};
constexpr Argument kConstantsView{.Type = D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW,
                                  .ConstantBufferView = {kConstants}};
constexpr Argument kDispatch{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
constexpr Argument kDraw{D3D12_INDIRECT_ARGUMENT_TYPE_DRAW};
constexpr D3D12_DISPATCH_ARGUMENTS kOneGroup{1, 1, 1};
constexpr uint32_t kGarbage = 0xdeadbeef;

// A runtime may take such a signature, and then ignore all of a record but its dispatch.
void need_records_that_change_state(Kit& kit) {
  const Resource probe = kit.buffer("probe");
  const Resource record = kit.upload(words_of(1, kOneGroup));
  const auto signature = kit.command_signature({kValue, kDispatch}, 16);
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, probe);
  list->ExecuteIndirect(signature.get(), 1, record.get(), 0, nullptr, 0);
  kit.run(list);
  if (kit.read(probe, kCommon) != filled(1, 4)) {
    skip("this runtime ignores indirect records that change state");
  }
}

SCENE(one_record_with_three_addresses_in_turn) {
  need_records_that_change_state(kit);
  const Resource first = kit.buffer("first");
  const Resource second = kit.buffer("second", Words(8, 100));
  const Resource record = kit.buffer("record", Words(6));
  const std::vector<Words> turns{words_of(address(first), 1, kOneGroup),
                                 words_of(address(second) + 16, 2, kOneGroup),
                                 words_of(address(first), 4, kOneGroup)};
  const Resource staged = kit.upload(words_of(turns[0], turns[1], turns[2]));
  constexpr uint32_t kStride = 24;
  const auto signature = kit.command_signature({kWordsView, kValue, kDispatch}, kStride);

  Kit::begin();
  List& list = kit.list();
  list->SetPipelineState(kit.compute(shaders::scenes_add));
  for (uint64_t turn = 0; turn < turns.size(); ++turn) {
    list->CopyBufferRegion(record.get(), 0, staged.get(), turn * kStride, kStride);
    list.barrier(record, kCopyTo, kIndirect);
    list->ExecuteIndirect(signature.get(), 1, record.get(), 0, nullptr, 0);
    list.barrier(record, kIndirect, kCopyTo);
    list.uav_barrier();
  }
  kit.run(list);
  kit.end();
  const auto expect_record = [](const Words& turn) {
    for (const char* kind : {"transfer", "input"}) expect({kind, "record", bytes_of(turn)});
  };
  expect_record(turns[0]);
  expect({"output", "first", filled(1, 4)});
  expect_record(turns[1]);
  expect({.kind = "output", .resource = "second", .bytes = filled(102, 4), .start = 16});
  expect_record(turns[2]);
  expect({"output", "first", filled(5, 4)});
  require_same(kit.read(first, kCommon), filled(5, 4));
  require_same(kit.read(second, kCommon), bytes_of(words_of(Words(4, 100), Words(4, 102))));
}

// The addresses follow one word, so they are not aligned to 8 bytes.
SCENE(records_with_every_kind_of_root_view) {
  need_records_that_change_state(kit);
  kit.need_shader_model(D3D_SHADER_MODEL_6_0);
  const Resource words = kit.buffer("words", Words(8));
  const Resource source = kit.buffer("source", {10, 20, 30, 40, 50, 60, 70, 80});
  const Resource constants = kit.upload(words_of(Words(64, 100), Words(64, 200)));
  const Words both = words_of(1, address(words), address(source) + 16, address(constants),
                              kOneGroup, kGarbage, kGarbage, 2, address(words) + 16,
                              address(source), address(constants) + 256, kOneGroup, 0, 0);
  const Resource records = kit.buffer("records", words_of(Words(4, kGarbage), both));
  const auto signature =
      kit.command_signature({kValue, kWordsView, kSourceView, kConstantsView, kDispatch}, 48);

  Kit::begin();
  List& list = kit.list();
  list->SetPipelineState(kit.compute(shaders::indirect_add_all));
  list->ExecuteIndirect(signature.get(), 2, records.get(), 16, nullptr, 0);
  kit.run(list);
  kit.end();
  const Words sums{151, 161, 171, 181, 212, 222, 232, 242};
  expect({.kind = "input", .resource = "records", .bytes = bytes_of(both), .start = 16});
  expect({"output", "words", bytes_of(sums)});
  expect({"output", "words", bytes_of({212, 222, 232, 242}), 0, 16});
  require_same(kit.read(words, kCommon), bytes_of(sums));
}

// Has a shader write `contents`, which are a count and from byte 16 on records, and runs at most
// two of them. The result must outlive the list.
Resource write_and_execute(Kit& kit, List& list, ID3D12PipelineState* pipeline,
                           const Com<ID3D12CommandSignature>& signature, uint32_t stride,
                           const Resource& into, const Words& contents) {
  Resource staged = kit.upload(contents);
  list.add_by_shader(into, staged, contents.size());
  list.barrier(into, kUav, kIndirect);
  list->SetPipelineState(pipeline);
  list->ExecuteIndirect(signature.get(), 2, into.get(), 16, into.get(), 0);
  list.uav_barrier();
  const Bytes bytes = bytes_of(contents);
  expect({"output", "commands", bytes});
  expect({"input", "commands", bytes_of({contents[0]})});
  expect({"input", "commands", {&bytes[16], &bytes[16 + 2 * stride]}, 0, 16});
  return staged;
}

SCENE(shader_writes_count_and_records_with_addresses) {
  need_records_that_change_state(kit);
  const Resource first = kit.buffer("first");
  const Resource second = kit.buffer("second");
  const Resource beyond = kit.buffer("beyond");
  constexpr uint32_t kStride = 24;
  const auto signature = kit.command_signature({kWordsView, kValue, kDispatch}, kStride);
  const auto record = [](const Resource& words, uint32_t value) {
    return words_of(address(words), value, kOneGroup);
  };
  const Words garbage(6, kGarbage);
  std::vector<Resource> kept;
  for (int each = 0; each < 3; ++each) kept.push_back(kit.buffer("commands", Words(24)));

  Kit::begin();
  List& list = kit.list();
  const auto execute = [&](size_t turn, uint32_t count, const Words& records) {
    kept.push_back(write_and_execute(kit, list, kit.compute(shaders::scenes_add), signature,
                                     kStride, kept[turn],
                                     words_of(count, Words(3), records, Words(2))));
  };
  execute(0, 0, words_of(record(beyond, 1), garbage, garbage));
  execute(1, 1, words_of(record(first, 2), garbage, garbage));
  expect({"output", "first", filled(2, 4)});
  execute(2, 3, words_of(record(first, 4), record(second, 8), record(beyond, 16)));
  expect({"output", "first", filled(6, 4)});
  expect({"output", "second", filled(8, 4)});
  kit.run(list);
  kit.end();
  require_same(kit.read(first, kCommon), filled(6, 4));
  require_same(kit.read(second, kCommon), filled(8, 4));
  require_same(kit.read(beyond, kCommon), filled(0, 4));
}

// Every runtime takes records that only draw.
SCENE(shader_writes_count_and_draws) {
  const Target colour = kit.target("colour");
  const Resource words = kit.buffer("words");
  const auto signature = kit.command_signature({kDraw}, sizeof(D3D12_DRAW_ARGUMENTS));
  const auto instances = [](uint32_t count) { return Words{3, count, 0, 0}; };
  const Words garbage(4, kGarbage);
  std::vector<Resource> kept;
  for (int each = 0; each < 3; ++each) kept.push_back(kit.buffer("commands", Words(16)));

  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->SetGraphicsRoot32BitConstants(kArguments, 3, Words{7, 0, 0}.data(), 0);
  list->SetGraphicsRootUnorderedAccessView(kWords, address(words));
  const auto execute = [&](size_t turn, uint32_t count, const Words& records, uint32_t drawn) {
    kept.push_back(write_and_execute(kit, list, kit.graphics(shaders::scenes_paint_and_count),
                                     signature, sizeof(D3D12_DRAW_ARGUMENTS), kept[turn],
                                     words_of(count, Words(3), records)));
    if (turn == 2) expect({"target", "colour", filled(7, kTexels)});
    expect({"output", "words", bytes_of({drawn * uint32_t{kTexels}, 0, 0, 0})});
  };
  execute(0, 0, words_of(instances(1), garbage, garbage), 0);
  execute(1, 1, words_of(instances(2), garbage, garbage), 2);
  execute(2, 3, words_of(instances(4), instances(8), instances(16)), 14);
  kit.run(list);
  kit.end();
  expect_passes({3});
  require_same(kit.read(words, kCommon), bytes_of({14 * kTexels, 0, 0, 0}));
}

// Four corners of the strip from `left` to `left` + 1, which is half of the target.
Words strip(float left, uint32_t shade) {
  return words_of(left, -1.0F, shade, left, 1.0F, shade, left + 1, -1.0F, shade, left + 1, 1.0F,
                  shade);
}

SCENE(records_with_vertex_and_index_buffers) {
  need_records_that_change_state(kit);
  kit.need_shader_model(D3D_SHADER_MODEL_6_0);
  const Target colour = kit.target("colour");
  const Resource left = kit.buffer("left", strip(-1, 10));
  const Resource right = kit.upload(words_of(strip(-1, 99), strip(0, 20)));
  const Resource long_indices = kit.buffer("long indices", {0, 1, 2, 2, 1, 3});
  const Resource short_indices = kit.upload({0, 0x10000, 0x20002, 0x30001});
  const D3D12_DRAW_INDEXED_ARGUMENTS two_triangles{6, 1};
  const Words both =
      words_of(D3D12_VERTEX_BUFFER_VIEW{address(left), 48, 12},
               D3D12_INDEX_BUFFER_VIEW{address(long_indices), 24, DXGI_FORMAT_R32_UINT}, 1,
               two_triangles, D3D12_VERTEX_BUFFER_VIEW{address(right) + 48, 48, 12},
               D3D12_INDEX_BUFFER_VIEW{address(short_indices) + 4, 12, DXGI_FORMAT_R16_UINT}, 2,
               two_triangles);
  const Resource records = kit.buffer("records", both);
  const auto signature = kit.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW},
                                                {D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW},
                                                kValue,
                                                {D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED}},
                                               56);
  const std::vector<D3D12_INPUT_ELEMENT_DESC> layout{{"POSITION", 0, DXGI_FORMAT_R32G32_FLOAT},
                                                     {"SHADE", 0, DXGI_FORMAT_R32_UINT, 0, 8}};
  auto pipeline = kit.graphics_desc(shaders::indirect_tint);
  pipeline.VS = bytecode(shaders::indirect_place);
  pipeline.InputLayout = {layout.data(), 2};

  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  const D3D12_VIEWPORT fitted{0, 0, 4, 4, 0, 1};
  list->RSSetViewports(1, &fitted);
  list->SetPipelineState(kit.pipeline(pipeline));
  list->ExecuteIndirect(signature.get(), 2, records.get(), 0, nullptr, 0);
  kit.run(list);
  kit.end();
  const Words row{11, 11, 22, 22};
  const Bytes image = bytes_of(words_of(row, row, row, row));
  expect({"input", "records", bytes_of(both)});
  expect({"target", "colour", image});
  expect_passes({1});
  require_same(kit.read(colour.resource, kTarget), image);
}

// Only the indirect draw writes the rows that the last draw leaves alone.
SCENE(records_with_addresses_before_a_plain_draw) {
  need_records_that_change_state(kit);
  const Target picture = kit.target("picture");
  const Target other = kit.target("other");
  const Resource vertices = kit.upload(Words(4));
  const Words record =
      words_of(D3D12_VERTEX_BUFFER_VIEW{address(vertices), 16, 4}, 3, D3D12_DRAW_ARGUMENTS{3, 1});
  const Resource records = kit.buffer("records", record);
  const auto signature =
      kit.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW}, kValue, kDraw}, 36);

  Kit::begin();
  List& list = kit.list();
  list.bind(picture);
  list.paint(1);
  expect({"target", "picture", filled(1, kTexels)});
  list.bind(other);
  list.paint(2);
  expect({"target", "other", filled(2, kTexels)});
  list.bind(picture);
  list->ExecuteIndirect(signature.get(), 1, records.get(), 0, nullptr, 0);
  expect({"input", "records", bytes_of(record)});
  const D3D12_RECT first_row{0, 0, 4, 1};
  list->RSSetScissorRects(1, &first_row);
  list.paint(4);
  expect({"target", "picture", bytes_of(words_of(Words(4, 4), Words(12, 3)))});
  kit.run(list);
  kit.end();
  expect_passes({1, 1, 2});
}

// Statistics are counted over the whole list, and each draw's record is written right before it:
// the first by a copy, the second by a shader, inside a split barrier.
SCENE(records_that_are_written_in_an_open_query) {
  need_records_that_change_state(kit);
  const Target colour = kit.target("colour");
  const Resource vertices = kit.upload(Words(4));
  const auto record = [&](uint32_t value) {
    return words_of(D3D12_VERTEX_BUFFER_VIEW{address(vertices), 16, 4}, value,
                    D3D12_DRAW_ARGUMENTS{3, 1}, Words(3));
  };
  const Resource staged[]{kit.upload(record(5)), kit.upload(record(6))};
  const Resource copied = kit.buffer("copied", Words(12));
  const Resource computed = kit.buffer("computed", Words(12));
  const Resource bystander = kit.buffer("bystander");
  const Resource totals = kit.buffer("totals", Words(22));
  const auto signature =
      kit.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW}, kValue, kDraw}, 48);
  const auto heap = kit.query_heap(D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS);
  constexpr auto kType = D3D12_QUERY_TYPE_PIPELINE_STATISTICS;

  Kit::begin();
  List& list = kit.list();
  const auto execute = [&](const Resource& records, State written_in) {
    list.barrier(records, written_in, kIndirect);
    list->SetPipelineState(kit.graphics(shaders::scenes_paint));
    list->ExecuteIndirect(signature.get(), 1, records.get(), 0, nullptr, 0);
  };
  list->BeginQuery(heap.get(), kType, 0);
  list.bind(colour);
  list.paint(1);
  list->CopyBufferRegion(copied.get(), 0, staged[0].get(), 0, 48);
  execute(copied, kCopyTo);
  list.barrier(bystander, kCommon, kRead, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  list.add_by_shader(computed, staged[1], 12);
  execute(computed, kUav);
  list.barrier(bystander, kCommon, kRead, kAll, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  list->EndQuery(heap.get(), kType, 0);
  list->ResolveQueryData(heap.get(), kType, 0, 1, totals.get(), 0);
  kit.run(list);
  kit.end();
  for (const char* kind : {"transfer", "input"}) expect({kind, "copied", bytes_of(record(5))});
  for (const char* kind : {"output", "input"}) expect({kind, "computed", bytes_of(record(6))});
  expect({"target", "colour", filled(6, kTexels)});
  expect_passes({3});
  D3D12_QUERY_DATA_PIPELINE_STATISTICS found;
  std::memcpy(&found, kit.read(totals, kCommon).data(), sizeof found);
  require(found.IAVertices == 9);
}

// Draws two records inside a render pass; each counts its pixels in `words`.
void execute_in_render_pass(Kit& kit, const Resource& words, const std::vector<Argument>& arguments,
                            const Words& both, uint32_t last_value) {
  kit.need_render_passes();
  const Target colour = kit.target("colour");
  const Resource count = kit.buffer("count", {2});
  const Resource records = kit.buffer("records", both);
  const auto signature = kit.command_signature(arguments, both.size() * sizeof(uint32_t) / 2);
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC target{
      colour.view,
      {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE},
      {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};

  Kit::begin();
  List& list = kit.list();
  list->SetPipelineState(kit.graphics(shaders::scenes_paint_and_count));
  list->SetGraphicsRoot32BitConstants(kArguments, 3, Words{7, 0, 0}.data(), 0);
  if (arguments.size() == 1) list->SetGraphicsRootUnorderedAccessView(kWords, address(words));
  list.newer()->BeginRenderPass(1, &target, nullptr, D3D12_RENDER_PASS_FLAG_ALLOW_UAV_WRITES);
  list->ExecuteIndirect(signature.get(), 2, records.get(), 0, count.get(), 0);
  list.newer()->EndRenderPass();
  kit.run(list);
  kit.end();
  const Bytes counted = bytes_of({3 * kTexels, 0, 0, 0});
  expect({"target", "colour", filled(last_value, kTexels)});
  expect({"output", "words", counted});
  expect({"input", "count", bytes_of({2})});
  expect({"input", "records", bytes_of(both)});
  expect_passes({1});
  require_same(kit.read(colour.resource, kTarget), filled(last_value, kTexels));
  require_same(kit.read(words, kCommon), counted);
}

SCENE(indirect_draws_in_a_render_pass) {
  execute_in_render_pass(kit, kit.buffer("words"), {kDraw}, {3, 1, 0, 0, 3, 2, 0, 0}, 7);
}

SCENE(records_with_addresses_in_a_render_pass) {
  need_records_that_change_state(kit);
  const Resource words = kit.buffer("words");
  const Words both = words_of(address(words), 8, D3D12_DRAW_ARGUMENTS{3, 1}, 0,  //
                              address(words), 9, D3D12_DRAW_ARGUMENTS{3, 2}, 0);
  execute_in_render_pass(kit, words, {kWordsView, kValue, kDraw}, both, 9);
}

}  // namespace
}  // namespace scenes
