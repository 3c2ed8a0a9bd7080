// Clears, copies and resolves, most of which nothing reads afterwards.
#include <array>

#include "kit.h"

namespace scenes {
namespace {

constexpr uint32_t kRowWords = D3D12_TEXTURE_DATA_PITCH_ALIGNMENT / 4;

Resource readback_with(const Kit& kit, const std::string& name, const Words& words) {
  Resource made = kit.make(name, buffer_desc(words.size() * 4), kCopyTo, D3D12_HEAP_TYPE_READBACK);
  write(made, words);
  return made;
}

D3D12_TEXTURE_COPY_LOCATION rows_in(const Resource& buffer, uint32_t width, uint32_t height) {
  return {buffer.get(),
          D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
          {{0, {DXGI_FORMAT_R32_UINT, width, height, 1, kRowWords * 4}}}};
}

Com<ID3D12QueryHeap> queries_of(const Kit& kit, D3D12_QUERY_HEAP_TYPE type) {
  const D3D12_QUERY_HEAP_DESC desc{type, 2};
  Com<ID3D12QueryHeap> heap;
  ok(kit.device->CreateQueryHeap(&desc, heap.iid(), heap.out()));
  return heap;
}

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

// Each call changes a resource of its own, so a runtime that loses any one of them must fail.
SCENE(every_kind_of_transfer) {
  constexpr auto kRenderTarget = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  auto floats = texture_desc(kRenderTarget, DXGI_FORMAT_R32_FLOAT);
  const Resource resolved = kit.texture("resolved", floats, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  floats.SampleDesc.Count = 4;
  const Resource samples = kit.make("samples", floats, kTarget);
  const Target depth = kit.depth_stencil("depth");
  const Resource part = kit.buffer("part", {1, 2, 3, 4});
  const Resource whole = kit.buffer("whole");
  const Resource source = kit.buffer("source", {5, 6, 7, 8});
  const Resource image = kit.texture("image", texture_desc({}), kCommon, 1);
  const Resource twin = kit.texture("twin", texture_desc({}), kCopyTo);
  const Resource nines = kit.upload(Words(2 * kRowWords, 9));

  Kit::begin();
  List& list = kit.list();
  list->ClearRenderTargetView(kit.rtv(samples), std::array<float, 4>{2}.data(), 0, nullptr);
  expect({"transfer", "samples", filled(bits_of(2), 4 * kTexels)});
  list.barrier(samples, kTarget, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
  list->ResolveSubresource(resolved.get(), 0, samples.get(), 0, floats.Format);
  expect({"transfer", "resolved", filled(bits_of(2), kTexels)});
  list->ClearDepthStencilView(depth.view, D3D12_CLEAR_FLAG_STENCIL, 0, 7, 0, nullptr);
  expect({"transfer", "depth", Bytes(kTexels, 7), 1});
  list->CopyBufferRegion(part.get(), 4, source.get(), 8, 8);
  expect({"transfer", "part", bytes_of({7, 8}), 0, 4});
  list->CopyResource(whole.get(), source.get());
  expect({"transfer", "whole", bytes_of({5, 6, 7, 8})});
  const D3D12_TEXTURE_COPY_LOCATION to{image.get()}, from = rows_in(nines, 2, 2);
  list->CopyTextureRegion(&to, 2, 0, 0, &from, nullptr);
  Words texels(kTexels, 0x01010101);
  for (const size_t texel : {2, 3, 6, 7}) texels[texel] = 9;
  expect({"transfer", "image", bytes_of(texels)});
  list.barrier(image, kCopyTo, kCopyFrom);
  list->CopyResource(twin.get(), image.get());
  expect({"transfer", "twin", bytes_of(texels)});
  kit.run(list);
  kit.end();
  require_same(kit.read(twin, kCopyTo), bytes_of(texels));
}

// The same for the calls that run shaders, and the state that they use.
SCENE(every_kind_of_shading) {
  const Target plain = kit.target("plain"), indexed = kit.target("indexed");
  const Target indirect = kit.target("indirect"), depth = kit.depth_stencil("depth");
  const Resource words = kit.buffer("words"), predicate = kit.buffer("predicate");
  const Resource indices = kit.upload({0, 1, 2, 2}), arguments = kit.upload({3, 1, 0, 0});
  const auto signature = kit.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_DRAW}}, 16);
  const Resource image = kit.texture(
      "image", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, DXGI_FORMAT_R32_FLOAT),
      kUav);
  const Slot visible = kit.views.next(), hidden = kit.cpu_views.next();
  for (const Slot slot : {visible, hidden})
    kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, slot.cpu);

  Kit::begin();
  List& list = kit.list();
  list.bind(plain);
  list.paint(6);
  expect({"target", "plain", filled(6, kTexels)});
  const D3D12_INDEX_BUFFER_VIEW view{address(indices), 12, DXGI_FORMAT_R32_UINT};
  list.bind(indexed);
  list->IASetIndexBuffer(&view);
  list->DrawIndexedInstanced(3, 1, 0, 0, 0);
  expect({"target", "indexed", filled(6, kTexels)});
  list.bind(indirect);
  list->ExecuteIndirect(signature.get(), 1, arguments.get(), 0, nullptr, 0);
  expect({"input", "upload", bytes_of({3, 1, 0, 0})});
  expect({"target", "indirect", filled(6, kTexels)});
  list->OMSetRenderTargets(0, nullptr, FALSE, &depth.view);
  list->OMSetStencilRef(4);
  list.draw(kit.pipeline(kit.depth_desc()), 0, 0.5F);
  expect({"target", "depth", filled(bits_of(0.5F), kTexels)});
  expect({"target", "depth", Bytes(kTexels, 4), 1});
  list->ClearUnorderedAccessViewUint(visible.gpu, hidden.cpu, image.get(), Words(4, 8).data(), 0,
                                     nullptr);
  expect({"output", "image", filled(8, kTexels)});
  list.uav_barrier();
  list->ClearUnorderedAccessViewFloat(visible.gpu, hidden.cpu, image.get(),
                                      std::array<float, 4>{1}.data(), 0, nullptr);
  expect({"output", "image", filled(bits_of(1), kTexels)});
  list.dispatch(shaders::scenes_add, words, 2);
  list->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  list.dispatch(shaders::scenes_add, words, 2);
  for (int each = 0; each < 2; ++each) expect({"output", "words", filled(2, 4)});
  kit.run(list);
  kit.end();
  expect_passes({1, 1, 1, 1});
}

// Bytes that a later call writes again belong to that call, and the program wipes what it has read.
SCENE(copies_to_a_readback_heap) {
  const Resource source = kit.buffer("source", {5, 6, 7, 8});
  const Resource image = kit.texture("image", texture_desc({}), kCopyFrom, 2);
  const Resource words = readback_with(kit, "words", {1, 1, 1, 1, 1, 1});
  const Resource rows = readback_with(kit, "rows", Words(4 * kRowWords, 3));

  Kit::begin();
  List& list = kit.list();
  list->CopyBufferRegion(words.get(), 4, source.get(), 0, 16);
  expect({"transfer", "words", bytes_of({5}), 0, 4});
  expect({"transfer", "words", bytes_of({7, 8}), 0, 12});
  list.barrier(source, kCopyFrom, kUav);
  list.barrier(source, kUav, kCopyFrom);
  list->CopyBufferRegion(words.get(), 8, source.get(), 12, 4);
  expect({"transfer", "words", bytes_of({8}), 0, 8});
  const D3D12_TEXTURE_COPY_LOCATION to = rows_in(rows, 4, 4), from{image.get()};
  list->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  Words padded(3 * kRowWords + 4, 3);
  for (size_t row = 0; row < 4; ++row) std::fill_n(&padded[row * kRowWords], 4, 0x02020202);
  expect({"transfer", "rows", bytes_of(padded)});
  kit.run(list);
  require_same(mapped_bytes(words), bytes_of({1, 5, 8, 7, 8, 1}));
  write(words, Words(6));
  kit.end();
}

SCENE(copies_on_a_copy_queue) {
  const auto queue = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COPY);
  const Resource image = kit.texture("image", texture_desc({}), kCommon);
  const Resource words = kit.buffer("words");
  const Resource nines = kit.upload(Words(4 * kRowWords, 9));

  Kit::begin();
  List& list = kit.list(D3D12_COMMAND_LIST_TYPE_COPY);
  const D3D12_TEXTURE_COPY_LOCATION to{image.get()}, from = rows_in(nines, 4, 4);
  list->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  expect({"transfer", "image", filled(9, kTexels)});
  for (const uint64_t start : {0, 8}) {
    list->CopyBufferRegion(words.get(), start, nines.get(), 0, 8);
    expect({"transfer", "words", filled(9, 2), 0, start});
  }
  kit.run(list, queue.get());
  kit.end();
  require_same(kit.read(image, kCommon), filled(9, kTexels));
}

// Only the samples that were counted in the capture can be compared.
SCENE(results_of_queries) {
  constexpr auto kOcclusion = D3D12_QUERY_TYPE_OCCLUSION;
  const Target colour = kit.target("colour");
  const Resource on_gpu = kit.buffer("on the GPU");
  const Resource on_cpu = readback_with(kit, "on the CPU", Words(6));
  const auto occlusion = queries_of(kit, D3D12_QUERY_HEAP_TYPE_OCCLUSION);
  const auto clock = queries_of(kit, D3D12_QUERY_HEAP_TYPE_TIMESTAMP);
  const auto count_samples = [&](uint32_t index) {
    List& list = kit.list();
    list->BeginQuery(occlusion.get(), kOcclusion, index);
    list.bind(colour);
    list.paint(index);
    list->EndQuery(occlusion.get(), kOcclusion, index);
    kit.run(list);
  };
  count_samples(0);

  Kit::begin();
  count_samples(1);
  expect({"target", "colour", filled(1, kTexels)});
  List& list = kit.list();
  list->EndQuery(clock.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0);
  list->ResolveQueryData(occlusion.get(), kOcclusion, 1, 1, on_gpu.get(), 8);
  expect({"transfer", "on the GPU", bytes_of({kTexels, 0}), 0, 8});
  list->ResolveQueryData(occlusion.get(), kOcclusion, 1, 1, on_cpu.get(), 0);
  expect({"transfer", "on the CPU", bytes_of({kTexels, 0})});
  list->ResolveQueryData(occlusion.get(), kOcclusion, 0, 1, on_cpu.get(), 8);
  list->ResolveQueryData(clock.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0, 1, on_cpu.get(), 16);
  kit.run(list);
  kit.end();
  expect_passes({1});
}

SCENE(render_pass_with_no_draw) {
  kit.need_render_passes();
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, DXGI_FORMAT_R32_FLOAT);
  const Resource resolved = kit.texture("resolved", desc, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  const Resource cleared = kit.texture("cleared", desc, kTarget);
  desc.SampleDesc.Count = 4;
  const Resource samples = kit.make("samples", desc, kTarget);
  const D3D12_RENDER_PASS_BEGINNING_ACCESS clear{
      .Type = D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR,
      .Clear = {{.Format = desc.Format, .Color = {3}}}};
  const D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_SUBRESOURCE_PARAMETERS whole{
      .SrcRect = {0, 0, 4, 4}};
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC passes[] = {
      {kit.rtv(cleared), clear, {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}},
      {kit.rtv(samples),
       clear,
       {.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE,
        .Resolve = {samples.get(), resolved.get(), 1, &whole, desc.Format,
                    D3D12_RESOLVE_MODE_AVERAGE, FALSE}}}};

  Kit::begin();
  List& list = kit.list();
  for (const auto& target : passes) {
    list.newer()->BeginRenderPass(1, &target, nullptr, D3D12_RENDER_PASS_FLAG_NONE);
    list.newer()->EndRenderPass();
  }
  expect({"transfer", "cleared", filled(bits_of(3), kTexels)});
  expect({"transfer", "resolved", filled(bits_of(3), kTexels)});
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
