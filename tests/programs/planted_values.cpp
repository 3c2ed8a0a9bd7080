// Frames in which a wrong value lies close to the right one, for test_values.py and the viewer's
// tests. Each requires of the GPU what those tests expect to be shown.
#include <array>
#include <bit>

#include "kit.h"
#include "shaders/values.h"

namespace scenes {
namespace {

constexpr auto kDrawable = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;

void view_texture(Kit& kit, const Resource& texture, DXGI_FORMAT format) {
  const D3D12_SHADER_RESOURCE_VIEW_DESC desc{
      .Format = format,
      .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D,
      .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
      .Texture2D = {.MipLevels = 1}};
  kit.device->CreateShaderResourceView(texture.get(), &desc, kit.views.next().cpu);
}

// The three textures hold 9 until the frame writes them.
SCENE(inputs_that_transfers_wrote) {
  constexpr DXGI_FORMAT kBytes = DXGI_FORMAT_R8G8B8A8_UNORM;
  auto desc = texture_desc(kDrawable, kBytes);
  const Resource resolved = kit.texture("resolved", desc, D3D12_RESOURCE_STATE_RESOLVE_DEST, 9);
  const Resource copied = kit.texture("copied", desc, kCopyTo, 9);
  const Resource cleared = kit.texture("cleared", desc, kTarget, 9);
  const Resource source = kit.texture("source", desc, kCopyFrom, 102);
  desc.SampleDesc.Count = 4;
  const Resource samples = kit.make("samples", desc, kTarget);
  auto pipeline = kit.graphics_desc(shaders::scenes_paint_floats, kBytes);
  pipeline.SampleDesc.Count = 4;
  const Resource words = kit.buffer("words");
  const Slot table = kit.views.at(kit.views.used);
  for (const Resource& each : {resolved, copied, cleared}) view_texture(kit, each, kBytes);

  Kit::begin();
  List& list = kit.list();
  list.bind({samples, kit.rtv(samples)});
  list.draw(kit.pipeline(pipeline), std::bit_cast<uint32_t>(0.2F));
  list.barrier(samples, kTarget, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
  list->ResolveSubresource(resolved.get(), 0, samples.get(), 0, kBytes);
  list->CopyResource(copied.get(), source.get());
  const std::array colour{0.6F, 0.6F, 0.6F, 0.6F};
  list->ClearRenderTargetView(kit.rtv(cleared), colour.data(), 0, nullptr);
  list.barrier(resolved, D3D12_RESOURCE_STATE_RESOLVE_DEST, kRead);
  list.barrier(copied, kCopyTo, kRead);
  list.barrier(cleared, kTarget, kRead);
  list->SetComputeRootDescriptorTable(kSrvTable, table.gpu);
  list.dispatch(shaders::values_read_three, words);
  kit.run(list);
  kit.end();
  require_same(kit.read(words, kCommon), bytes_of({51, 102, 153, 0}));
}

SCENE(typeless_inputs) {
  const auto desc = texture_desc({}, DXGI_FORMAT_R32_TYPELESS);
  const Resource once = kit.texture("once", desc, kRead, 0x01);
  const Resource twice = kit.texture("twice", desc, kRead, 0x42);
  const Resource never = kit.texture("never", desc, kCopyFrom, 0x03);
  const Resource sink = kit.texture("sink", desc, kCopyTo);
  const Resource words = kit.buffer("words");
  const Slot table = kit.views.at(kit.views.used);
  view_texture(kit, once, DXGI_FORMAT_R32_UINT);
  view_texture(kit, twice, DXGI_FORMAT_R32_UINT);
  view_texture(kit, twice, DXGI_FORMAT_R32_FLOAT);

  Kit::begin();
  List& list = kit.list();
  list->CopyResource(sink.get(), never.get());
  list->SetComputeRootDescriptorTable(kSrvTable, table.gpu);
  list.dispatch(shaders::values_read_twice, words);
  kit.run(list);
  kit.end();
  require_same(kit.read(words, kCommon), bytes_of({0x01010101, 0x42424242, 48, 0}));
}

// Face N gets 10 + N. Seed 1 moves a view along the volume, and seed 2 maps a view's channels.
SCENE(parts_of_resources) {
  auto desc = texture_desc(kDrawable);
  desc.DepthOrArraySize = 6;
  desc.MipLevels = 2;
  const Resource cube = kit.make("cube", desc, kTarget);
  std::vector<D3D12_CPU_DESCRIPTOR_HANDLE> faces;
  for (UINT i = 0; i < 6; ++i) {
    const D3D12_RENDER_TARGET_VIEW_DESC face{
        .ViewDimension = D3D12_RTV_DIMENSION_TEXTURE2DARRAY,
        .Texture2DArray = {.FirstArraySlice = i, .ArraySize = 1}};
    faces.push_back(kit.rtv(cube, &face));
  }
  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  desc.MipLevels = 1;
  const Resource fog = kit.make("fog", desc, kTarget);
  const auto layer = [&](UINT first, UINT count) {
    const D3D12_RENDER_TARGET_VIEW_DESC view{.ViewDimension = D3D12_RTV_DIMENSION_TEXTURE3D,
                                             .Texture3D = {.FirstWSlice = first, .WSize = count}};
    return Target{fog, kit.rtv(fog, &view)};
  };
  List& blank = kit.list();
  blank->ClearRenderTargetView(layer(0, 6).view, std::array<float, 4>{}.data(), 0, nullptr);
  kit.run(blank);
  const Target depth = kit.depth_stencil("depth");
  const Resource words = kit.buffer("words");
  const Resource pool = kit.buffer("pool", Words(256));

  const Slot reads = kit.views.at(kit.views.used);
  const UINT usual = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING;
  const D3D12_SHADER_RESOURCE_VIEW_DESC third{
      .Format = DXGI_FORMAT_R32_UINT,
      .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY,
      .Shader4ComponentMapping =
          seed() == 2 ? UINT{D3D12_ENCODE_SHADER_4_COMPONENT_MAPPING(0, 0, 0, 5)} : usual,
      .Texture2DArray = {.MipLevels = 1, .FirstArraySlice = 3, .ArraySize = 1}};
  kit.device->CreateShaderResourceView(cube.get(), &third, kit.views.next().cpu);
  kit.device->CreateShaderResourceView(fog.get(), nullptr, kit.views.next().cpu);
  const D3D12_SHADER_RESOURCE_VIEW_DESC stencil{.Format = DXGI_FORMAT_X32_TYPELESS_G8X24_UINT,
                                                .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D,
                                                .Shader4ComponentMapping = usual,
                                                .Texture2D = {.MipLevels = 1, .PlaneSlice = 1}};
  kit.device->CreateShaderResourceView(depth.resource.get(), &stencil, kit.views.next().cpu);
  const Slot ranges = kit.views.at(kit.views.used);
  for (const uint32_t first : {0, 128}) kit.words_uav(kit.views.next(), pool, first);
  auto pair = kit.graphics_desc(shaders::values_paint_two);
  pair.NumRenderTargets = 2;
  pair.RTVFormats[1] = pair.RTVFormats[0];

  Kit::begin();
  List& list = kit.list();
  for (uint32_t i = 0; i < 4; ++i) {
    list.bind({cube, faces[i]});
    list.paint(10 + i);
  }
  list->OMSetRenderTargets(2, &faces[4], FALSE, nullptr);
  list.draw(kit.pipeline(pair), 0);
  list.bind(layer(seed() == 1 ? 3 : 2, 1));
  list.paint(20);
  list.bind(layer(5, 1));
  list.paint(50);
  list->OMSetRenderTargets(0, nullptr, FALSE, &depth.view);
  list->OMSetStencilRef(77);
  list.draw(kit.pipeline(kit.depth_desc()), 0, 0.5);
  list.barrier(cube, kTarget, kRead);
  list.barrier(fog, kTarget, kRead);
  list.barrier(depth.resource, kDepthWrite, kRead);
  list->SetComputeRootDescriptorTable(kSrvTable, reads.gpu);
  list.dispatch(shaders::values_read_face, words);
  list->SetComputeRootDescriptorTable(kUavTable, ranges.gpu);
  list.dispatch(shaders::values_write_two, {});
  kit.run(list);
  kit.end();
  require_same(kit.read(words, kCommon), bytes_of({13, seed() == 1 ? 0U : 20U, 77, 0}));
}

// Word N is N. Seed 1 changes word 100, which the shaders declare, and seed 2 the next one past
// them.
SCENE(long_constants_of_stripped_shaders) {
  Words ring(256);
  for (uint32_t i = 0; i < ring.size(); ++i) ring[i] = i;
  if (seed() != 0) ring[seed() == 1 ? 100 : 160] = 7;
  const Resource constants = kit.upload(ring);
  D3D12_FEATURE_DATA_SHADER_MODEL model{D3D_SHADER_MODEL_6_0};
  ok(kit.device->CheckFeatureSupport(D3D12_FEATURE_SHADER_MODEL, &model, sizeof model));
  const Resource words = kit.buffer("words");
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootConstantBufferView(kConstants, address(constants));
  list.dispatch(shaders::values_far_50, words);
  list.dispatch(shaders::values_far_51, words);
  if (model.HighestShaderModel >= D3D_SHADER_MODEL_6_0)
    list.dispatch(shaders::values_far_60, words);
  kit.run(list);
  kit.end();
  require_same(kit.read(words, kCommon), bytes_of({159, 0, 0, 0}));
}

// The same indices with no cut, a cut, a cut of the other width, and a base that takes one below 0.
SCENE(strips_with_and_without_cuts) {
  const Target target = kit.target("target");
  const Resource vertices = kit.upload(Words(size_t{2} * 0x10000));
  const Resource indices = kit.upload({0x00010000, 0xffff0002, 0x00050004});
  const D3D12_INPUT_ELEMENT_DESC position{.SemanticName = "POSITION",
                                          .Format = DXGI_FORMAT_R32G32_FLOAT};
  auto desc = kit.graphics_desc(shaders::scenes_paint);
  desc.VS = bytecode(shaders::values_place);
  desc.InputLayout = {&position, 1};
  const D3D12_VERTEX_BUFFER_VIEW vertex_view{address(vertices), 8 * 0x10000, 8};
  const D3D12_INDEX_BUFFER_VIEW index_view{address(indices), 12, DXGI_FORMAT_R16_UINT};

  Kit::begin();
  List& list = kit.list();
  list.bind(target);
  list->SetGraphicsRoot32BitConstant(kArguments, 1, 0);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
  list->IASetVertexBuffers(0, 1, &vertex_view);
  list->IASetIndexBuffer(&index_view);
  for (const auto cut :
       {D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_DISABLED, D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFF,
        D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_0xFFFFFFFF}) {
    desc.IBStripCutValue = cut;
    list->SetPipelineState(kit.pipeline(desc));
    list->DrawIndexedInstanced(6, 1, 0, 0, 0);
  }
  list->DrawIndexedInstanced(3, 1, 0, -1, 0);
  kit.run(list);
  kit.end();
}

// No thread runs, so none reads them.
SCENE(bindings_with_no_resource) {
  const Resource words = kit.buffer("words");
  const Slot table = kit.views.at(kit.views.used);
  view_texture(kit, {}, DXGI_FORMAT_R8G8B8A8_UNORM);
  kit.views.next();
  kit.words_uav(kit.views.next(), words);
  Kit::begin();
  List& list = kit.list();
  list->SetPipelineState(kit.compute(shaders::values_read_three));
  list->SetComputeRootDescriptorTable(kSrvTable, table.gpu);
  list->SetComputeRootUnorderedAccessView(kWords, address(words));
  list->Dispatch(0, 0, 0);
  kit.run(list);
  kit.end();
}

SCENE(buffer_with_two_names) {
  const Resource words = kit.buffer("early");
  Kit::begin();
  for (const char* name : {"early", "late"}) {
    set_name(words.get(), name);
    List& list = kit.list();
    list.dispatch(shaders::scenes_add, words, 1);
    kit.run(list);
  }
  kit.end();
}

void open_marker(auto* on, std::string_view name) {
  constexpr UINT kAnsi = 1;
  on->BeginEvent(kAnsi, name.data(), name.size() + 1);
}

// The queue's Level and a list's Scene are opened before the capture, and Gone is over by then.
SCENE(markers_from_before) {
  const Resource words = kit.buffer("words");
  const auto run_list = [&](auto add_markers) {
    List& list = kit.list();
    add_markers(list.list.get());
    list.dispatch(shaders::scenes_add, words, 1);
    kit.run(list);
  };
  open_marker(kit.queue.get(), "Level");
  run_list([](auto* list) { open_marker(list, "Gone"); });
  run_list([](auto* list) {
    list->EndEvent();
    open_marker(list, "Scene");
  });
  Kit::begin();
  run_list([](auto* list) { open_marker(list, "Near"); });
  run_list([](auto* list) {
    list->EndEvent();
    list->EndEvent();
  });
  kit.queue->EndEvent();
  run_list([](auto*) {});
  kit.end();
}

// A runtime with no tiled resources takes the calls, and does nothing.
SCENE(tiles_there_and_back) {
  constexpr uint64_t kTile = D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES;
  auto desc = texture_desc({});
  desc.Width = desc.Height = 256;
  Resource tiled;
  if (kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS>(D3D12_FEATURE_D3D12_OPTIONS)
          .TiledResourcesTier == D3D12_TILED_RESOURCES_TIER_NOT_SUPPORTED) {
    tiled = kit.texture("tiled", desc, kCopyTo);
  } else {
    desc.Layout = D3D12_TEXTURE_LAYOUT_64KB_UNDEFINED_SWIZZLE;
    ok(kit.device->CreateReservedResource(&desc, kCopyTo, nullptr, tiled.iid(), tiled.out()));
    set_name(tiled.get(), "tiled");
  }
  const Resource from = kit.upload(Words(kTile / 4));
  const Resource to = kit.buffer("to", Words(kTile / 4));
  const D3D12_TILED_RESOURCE_COORDINATE corner{};
  const D3D12_TILE_REGION_SIZE one{.NumTiles = 1};
  Kit::begin();
  List& list = kit.list();
  list->CopyTiles(tiled.get(), &corner, &one, from.get(), 0,
                  D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE);
  list.barrier(tiled, kCopyTo, kCopyFrom);
  list->CopyTiles(tiled.get(), &corner, &one, to.get(), 0,
                  D3D12_TILE_COPY_FLAG_SWIZZLED_TILED_RESOURCE_TO_LINEAR_BUFFER);
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
