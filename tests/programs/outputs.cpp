// What draws, dispatches and UAV clears can write.
#include <array>
#include <bit>

#include "kit.h"

namespace scenes {
namespace {

SCENE(root_uavs) {
  const Resource words = kit.buffer("words", {1, 2, 3, 4, 5, 6, 7, 8});
  const Target colour = kit.target("colour");
  Kit::begin();
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 10);
  expect({"output", "words", bytes_of({11, 12, 13, 14, 5, 6, 7, 8})});
  list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress() + 16);
  list.dispatch(shaders::scenes_add, {}, 100);
  expect({"output", "words", bytes_of({105, 106, 107, 108}), 0, 16});
  list.bind(colour);
  list->SetGraphicsRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress() + 16);
  list.draw(kit.graphics(shaders::scenes_paint_and_count), 1);
  expect({"output", "words", bytes_of({121, 106, 107, 108}), 0, 16});
  list.paint(2);  // The view is still bound, but this shader has no use for it.
  expect({"target", "colour", filled(2, kTexels)});
  // The buffer was promoted, and our copies must leave this barrier right.
  list.barrier(words, kUav, kRead);
  kit.run(list);
  kit.end();
  expect_passes({2});
  require(kit.read(words, kCommon) == bytes_of({11, 12, 13, 14, 121, 106, 107, 108}));
}

SCENE(tables_as_they_stand) {
  const Resource early = kit.buffer("early");
  const Resource late = kit.buffer("late", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  const Resource only_read = kit.buffer("only read", {100, 100, 100, 100});
  const Resource undeclared =
      kit.make("undeclared", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kUav);
  kit.device->CreateUnorderedAccessView(undeclared.get(), nullptr, nullptr, kit.views.at(0).cpu);
  kit.words_uav(kit.views.at(1), early);
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(0).gpu);
  list.dispatch(shaders::scenes_add_to_table, only_read, 1);
  list.close();
  Kit::begin();
  kit.words_uav(kit.views.at(1), late, 4, 4);
  kit.run(list);
  expect({"output", "late", bytes_of({106, 107, 108, 109}), 0, 16});
  kit.words_uav(kit.views.at(1), early);
  kit.run(list);
  expect({"output", "early", filled(101, 4)});
  kit.end();
}

SCENE(uav_counter) {
  const Resource items = kit.buffer("items");
  const Resource counter = kit.buffer("counter", {1, 77, 77, 77});
  kit.words_uav(kit.views.at(1), items, 0, 4, counter);
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(0).gpu);
  list.dispatch(shaders::scenes_append, {}, 9);
  kit.run(list);
  kit.end();
  expect({.kind = "output",
          .resource = "items",
          .bytes = bytes_of({0, 9, 0, 0}),
          .order_dependent = true});
  expect(
      {.kind = "output", .resource = "counter", .bytes = bytes_of({2}), .order_dependent = true});
}

SCENE(tickets) {
  const Resource words = kit.buffer("words", {5, 0, 0, 0});
  Kit::begin();
  List& list = kit.list();
  list.dispatch(shaders::scenes_take_tickets, words, 100);
  expect({.kind = "output",
          .resource = "words",
          .bytes = bytes_of({6, 105, 0, 0}),
          .order_dependent = true});
  list.dispatch(shaders::scenes_add, words, 1);
  expect({"output", "words", bytes_of({7, 106, 1, 1})});
  kit.run(list);
  kit.end();
}

SCENE(stream_output) {
  const Resource vertices = kit.buffer("vertices", Words(16, 0));
  const Resource size = kit.buffer("size");
  auto desc = kit.graphics_desc({}, DXGI_FORMAT_UNKNOWN);
  const D3D12_SO_DECLARATION_ENTRY entry{0, "SV_Position", 0, 0, 4, 0};
  const UINT stride = 16;
  desc.VS = {shaders::scenes_stream, sizeof shaders::scenes_stream};
  desc.StreamOutput = {&entry, 1, &stride, 1, D3D12_SO_NO_RASTERIZED_STREAM};
  Kit::begin();
  List& list = kit.list();
  list.barrier(vertices, kCommon, D3D12_RESOURCE_STATE_STREAM_OUT);
  list.barrier(size, kCommon, D3D12_RESOURCE_STATE_STREAM_OUT);
  const D3D12_STREAM_OUTPUT_BUFFER_VIEW view{vertices->GetGPUVirtualAddress(), 48,
                                             size->GetGPUVirtualAddress()};
  list->SOSetTargets(0, 1, &view);
  list.draw(kit.pipeline(desc), 2);
  kit.run(list);
  kit.end();
  Words expected;
  for (const float each : {0.F, 2.F, 0.F, 1.F, 1.F, 2.F, 0.F, 1.F, 2.F, 2.F, 0.F, 1.F}) {
    expected.push_back(std::bit_cast<uint32_t>(each));
  }
  expect({"output", "vertices", bytes_of(expected)});
  expect({"output", "size", bytes_of({48})});
  expect_passes({1});
}

SCENE(uav_clear_on_a_compute_queue) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  desc.Width = desc.Height = 8;
  desc.MipLevels = 2;
  const Resource image = kit.make("image", desc, kUav);
  const D3D12_UNORDERED_ACCESS_VIEW_DESC view{.Format = DXGI_FORMAT_R32_UINT,
                                              .ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2D,
                                              .Texture2D = {1}};
  const Slot visible = kit.views.next();
  const Slot hidden = kit.cpu_views.next();
  for (const Slot& slot : {visible, hidden})
    kit.device->CreateUnorderedAccessView(image.get(), nullptr, &view, slot.cpu);
  const auto queue = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  List& list = kit.list(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  const std::array<UINT, 4> seven{7, 7, 7, 7};
  list->ClearUnorderedAccessViewUint(visible.gpu, hidden.cpu, image.get(), seven.data(), 0,
                                     nullptr);
  // The clear has read its CPU descriptor by now.
  kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, hidden.cpu);
  list.uav_barrier();
  list->SetComputeRootDescriptorTable(kUavTable, visible.gpu);
  list.dispatch(shaders::scenes_add_to_image, {}, 1);
  Kit::begin();
  kit.run(list, queue.get());
  kit.end();
  expect({"output", "image", filled(7, kTexels), 1});
  expect({"output", "image", filled(8, kTexels), 1});
}

SCENE(unbounded_table) {
  const Resource promoted = kit.buffer("promoted", {1, 1, 1, 1});
  const Resource read_only = kit.buffer("read-only");
  const Resource writable = kit.buffer("writable", {2, 2, 2, 2});
  const Resource zeroes = kit.upload({0, 0, 0, 0});
  kit.words_uav(kit.views.at(0), promoted);
  kit.words_uav(kit.views.at(1), read_only);
  kit.words_uav(kit.views.at(2), kit.buffer("dead"));
  kit.words_uav(kit.views.at(9), writable);
  Kit::begin();
  List& list = kit.list();
  list.barrier(read_only, kCommon, kRead);
  list.barrier(writable, kCommon, kUav);
  list->SetComputeRootDescriptorTable(kAnyTable, kit.views.at(0).gpu);
  list.dispatch(shaders::scenes_add_to_any, {}, 5, 9);
  // The shader never touched this one, so it is still free to be promoted.
  list->CopyResource(promoted.get(), zeroes.get());
  kit.run(list);
  kit.end();
  expect({.kind = "output", .resource = "promoted", .bytes = filled(1, 4), .inferred = true});
  expect({.kind = "output", .resource = "writable", .bytes = filled(7, 4), .inferred = true});
  expect({"transfer", "promoted", filled(0, 4)});
}

SCENE(indirect_dispatch) {
  const Resource words = kit.buffer("words", Words(12, 1));
  const Resource arguments = kit.buffer("arguments", {2, 1, 1, 0});
  const D3D12_INDIRECT_ARGUMENT_DESC dispatch{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
  const D3D12_COMMAND_SIGNATURE_DESC desc{12, 1, &dispatch};
  Com<ID3D12CommandSignature> signature;
  ok(kit.device->CreateCommandSignature(&desc, nullptr, signature.iid(), signature.out()));
  Kit::begin();
  List& list = kit.list();
  list->SetPipelineState(kit.compute(shaders::scenes_add));
  list->SetComputeRoot32BitConstant(kArguments, 4, 0);
  list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
  list->ExecuteIndirect(signature.get(), 1, arguments.get(), 0, nullptr, 0);
  kit.run(list);
  kit.end();
  expect({"input", "arguments", bytes_of({2, 1, 1})});
  expect({"output", "words", bytes_of({5, 5, 5, 5, 5, 5, 5, 5, 1, 1, 1, 1})});
}

// One of each thing that tests/system/test_verify.py changes in the file.
SCENE(chain) {
  const Resource words = kit.buffer("words");
  const Resource constants = kit.upload(Words(64, 0x600df00d));
  const Target colour = kit.target("colour");
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootConstantBufferView(kConstants, constants->GetGPUVirtualAddress());
  list.dispatch(shaders::scenes_add, words, 0x1badcafe);
  expect({"output", "words", filled(0x1badcafe, 4)});
  list.dispatch(shaders::scenes_add_constant, words);
  expect({"output", "words", filled(0x1badcafe + 0x600df00d, 4)});
  list.bind(colour);
  list.draw(kit.graphics(shaders::scenes_paint_samples), 3);
  expect({"target", "colour", filled(3, kTexels)});
  list.dispatch(shaders::scenes_add, words, 1);
  expect({"output", "words", filled(0x1badcafe + 0x600df00d + 1, 4)});
  kit.run(list);
  kit.end();
  expect_passes({1});
}

}  // namespace
}  // namespace scenes
