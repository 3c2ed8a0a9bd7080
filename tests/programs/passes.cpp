// Where a pass ends, and which subresources it leaves.
#include <array>
#include <bit>

#include "format/texel_format.h"
#include "kit.h"

namespace scenes {
namespace {

void expect_target(const char* name, uint32_t value) {
  expect({"target", name, filled(value, kTexels)});
}

SCENE(pass_ends) {
  const Target a = kit.target("a");
  const Target b = kit.target("b");
  const Target a_again{a.resource, kit.rtv(a.resource)};
  Kit::begin();
  List& list = kit.list();
  list.bind(a);
  list.paint(1);
  list.bind(a_again);
  list.paint(2);
  expect_target("a", 2);
  list.bind(b);
  list.paint(3);
  expect_target("b", 3);
  const std::array<float, 4> nine{9, 9, 9, 9};
  list->ClearRenderTargetView(a.view, nine.data(), 0, nullptr);
  list->ClearRenderTargetView(b.view, nine.data(), 0, nullptr);
  for (const char* name : {"a", "b"}) expect({"transfer", name, filled(9, kTexels)});
  list.paint(4);
  expect_target("b", 4);
  list->DiscardResource(b.resource.get(), nullptr);
  list.paint(5);
  expect_target("b", 5);
  kit.run(list);
  List& next = kit.list();
  next.bind(b);
  next.paint(6);
  expect_target("b", 6);
  kit.run(next);
  kit.end();
  expect_passes({2, 1, 1, 1, 1});
  require(kit.read(a.resource, kTarget) == filled(9, kTexels));
}

SCENE(barriers_leave_a_target_bound) {
  const Target a = kit.target("a", kRead);
  const Resource sums = kit.buffer("sums");
  const Slot table = kit.views.next();
  kit.device->CreateShaderResourceView(a.resource.get(), nullptr, table.cpu);
  Kit::begin();
  List& list = kit.list();
  list.bind(a);
  list->SetComputeRootDescriptorTable(kSrvTable, table.gpu);
  for (const uint32_t value : {5, 7}) {
    list.barrier(a.resource, kRead, kTarget);
    list.paint(value);
    expect_target("a", value);
    list.barrier(a.resource, kTarget, kRead);
    list.dispatch(shaders::scenes_add_texels, sums);
    expect({"output", "sums", filled(value == 5 ? 5 : 12, 4)});
  }
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
  require(kit.read(sums, kCommon) == filled(12, 4));
}

SCENE(pass_over_fifteen_lists) {
  const Target a = kit.target("a", kPixelRead);
  const Target other = kit.target("other", kCopyFrom);
  Kit::begin();
  std::vector<List*> lists;
  for (uint32_t i = 1; i <= 17; ++i) {
    List& list = *lists.emplace_back(&kit.list());
    if (i == 16) {
      list.barrier(a.resource, kPixelRead, kCopyTo);
      list->CopyResource(a.resource.get(), other.resource.get());
      list.barrier(a.resource, kCopyTo, kPixelRead);
    }
    list.barrier(a.resource, kPixelRead, kTarget);
    list.bind(a);
    list.paint(i);
    list.barrier(a.resource, kTarget, kPixelRead);
  }
  kit.submit(lists);
  kit.end();
  expect_target("a", 15);
  expect({"transfer", "a", filled(0, kTexels)});
  expect_target("a", 17);
  expect_passes({15, 2});
}

SCENE(target_that_may_not_wait) {
  const Resource a = kit.make("a",
                              texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET |
                                           D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS),
                              kTarget);
  const Resource shared = kit.make("shared",
                                   texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET |
                                                D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS),
                                   kCommon);
  const Slot table = kit.views.next();
  kit.device->CreateUnorderedAccessView(a.get(), nullptr, nullptr, table.cpu);
  Kit::begin();
  List& list = kit.list();
  list.bind({a, kit.rtv(a)});
  list.paint(1);
  expect_target("a", 1);
  list.barrier(a, kTarget, kUav, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  list.bind({shared, kit.rtv(shared)});
  list.paint(2);
  expect_target("shared", 2);
  list.barrier(a, kTarget, kUav, kAll, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  list->SetComputeRootDescriptorTable(kUavTable, table.gpu);
  list.dispatch(shaders::scenes_add_to_image, {}, 10);
  expect({"output", "a", filled(11, kTexels)});
  list.barrier(shared, kTarget, kPixelRead);
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
}

SCENE(read_only_depth_or_stencil) {
  const Target buffer = kit.depth_stencil("depth");
  Kit::begin();
  List& list = kit.list();
  const auto draw = [&](D3D12_DSV_FLAGS flags, float depth, uint32_t stencil) {
    auto desc = kit.depth_desc();
    if (flags & D3D12_DSV_FLAG_READ_ONLY_DEPTH)
      desc.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
    if (flags & D3D12_DSV_FLAG_READ_ONLY_STENCIL) desc.DepthStencilState.StencilWriteMask = 0;
    const auto view = kit.dsv(buffer.resource, flags);
    list->OMSetRenderTargets(0, nullptr, FALSE, &view);
    list->OMSetStencilRef(stencil);
    list.draw(kit.pipeline(desc), 0, depth);
  };
  const auto expect_depth = [](float depth) {
    expect_target("depth", std::bit_cast<uint32_t>(depth));
  };
  draw(D3D12_DSV_FLAG_NONE, 0.5F, 1);
  expect_depth(0.5F);
  expect({"target", "depth", Bytes(kTexels, 1), 1});
  list.barrier(buffer.resource, kDepthWrite, kDepthRead, 0);
  draw(D3D12_DSV_FLAG_READ_ONLY_DEPTH, 0.1F, 2);
  expect({"target", "depth", Bytes(kTexels, 2), 1});
  list.barrier(buffer.resource, kDepthWrite, kDepthRead, 1);
  draw(D3D12_DSV_FLAG_READ_ONLY_DEPTH | D3D12_DSV_FLAG_READ_ONLY_STENCIL, 0.2F, 3);
  list.barrier(buffer.resource, kDepthRead, kDepthWrite, 0);
  draw(D3D12_DSV_FLAG_READ_ONLY_STENCIL, 0.25F, 4);
  expect_depth(0.25F);
  kit.run(list);
  kit.end();
  expect_passes({1, 1, 1, 1});
}

SCENE(mips_slices_and_volumes) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, DXGI_FORMAT_R32_TYPELESS);
  desc.Width = desc.Height = 8;
  desc.DepthOrArraySize = 8;
  desc.MipLevels = 2;
  const Resource array = kit.make("array", desc, kTarget);
  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  const Resource volume = kit.make("volume", desc, kTarget);
  const D3D12_RENDER_TARGET_VIEW_DESC slices{.Format = DXGI_FORMAT_R32_UINT,
                                             .ViewDimension = D3D12_RTV_DIMENSION_TEXTURE2DARRAY,
                                             .Texture2DArray = {1, 2, 2}};
  const D3D12_RENDER_TARGET_VIEW_DESC layers{.Format = DXGI_FORMAT_R32_UINT,
                                             .ViewDimension = D3D12_RTV_DIMENSION_TEXTURE3D,
                                             .Texture3D = {1, 1, 2}};
  Kit::begin();
  List& list = kit.list();
  // A draw reaches the first slice of its view, and a clear all of them.
  for (const Target& target :
       {Target{array, kit.rtv(array, &slices)}, Target{volume, kit.rtv(volume, &layers)}}) {
    const std::array<float, 4> three{3, 3, 3, 3};
    list->ClearRenderTargetView(target.view, three.data(), 0, nullptr);
    list.bind(target);
    list.paint(8);
  }
  kit.run(list);
  kit.end();
  for (const uint32_t slice : {5, 7}) expect({"transfer", "array", filled(3, kTexels), slice});
  expect({"target", "array", filled(8, kTexels), 5});
  expect({"target", "array", filled(3, kTexels), 7});
  expect({"transfer", "volume", filled(3, 2 * kTexels), 1, 1});
  Words both(kTexels, 8);
  both.resize(2 * kTexels, 3);
  expect({"target", "volume", bytes_of(both), 1, 1});
  expect_passes({1, 1});
}

// The program's own readback is the reference here; tests/transfers holds formats to hand values.
SCENE(every_target_format) {
  std::vector<std::tuple<std::string, Resource, State>> targets;
  Kit::begin();
  for (uint32_t number = 1; number <= DXGI_FORMAT_B4G4R4A4_UNORM; ++number) {
    D3D12_FEATURE_DATA_FORMAT_SUPPORT support{static_cast<DXGI_FORMAT>(number)};
    kit.device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_SUPPORT, &support, sizeof support);
    const DXGI_FORMAT format = support.Format;
    const bool depth = format == DXGI_FORMAT_D32_FLOAT || format == DXGI_FORMAT_D16_UNORM;
    if (!depth && !(support.Support1 & D3D12_FORMAT_SUPPORT1_RENDER_TARGET)) continue;
    if (fp::format_name(format).contains("TYPELESS") || fp::plane_count(format) > 1) continue;
    const std::string name = "format " + std::to_string(number);
    const State state = depth ? kDepthWrite : kTarget;
    const Resource texture = kit.make(name,
                                      texture_desc(depth ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL
                                                         : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
                                                   format),
                                      state);
    List& list = kit.list();
    if (depth) {
      const Slot view = kit.dsvs.next();
      kit.device->CreateDepthStencilView(texture.get(), nullptr, view.cpu);
      list->OMSetRenderTargets(0, nullptr, FALSE, &view.cpu);
      auto desc = kit.depth_desc();
      desc.DSVFormat = format;
      desc.DepthStencilState.StencilEnable = FALSE;
      list.draw(kit.pipeline(desc), 0, 0.3F);
    } else {
      list.bind({texture, kit.rtv(texture)});
      const bool fractional = !fp::format_name(format).ends_with("INT");
      const Shader pixel =
          fractional ? Shader(shaders::scenes_paint_floats) : shaders::scenes_paint;
      list.draw(kit.pipeline(kit.graphics_desc(pixel, format)),
                fractional ? std::bit_cast<uint32_t>(0.3F) : 3);
    }
    kit.run(list);
    targets.emplace_back(name, texture, state);
  }
  kit.end();
  for (const auto& [name, texture, state] : targets) {
    const Bytes drawn = kit.read(texture, state);
    require(drawn != Bytes(drawn.size()));
    expect({"target", name, drawn});
    expect_passes({1});
  }
}

SCENE(every_sample) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.SampleDesc.Count = 4;
  const Resource integers = kit.make("integers", desc, kTarget);
  desc.Format = DXGI_FORMAT_R32_FLOAT;
  const Resource floats = kit.make("floats", desc, kTarget);
  const Target depth = kit.depth_stencil("depth", 4);
  Kit::begin();
  List& list = kit.list();
  Words expected;

  auto pipeline = kit.graphics_desc(shaders::scenes_paint_samples);
  pipeline.SampleDesc.Count = 4;
  list.bind({integers, kit.rtv(integers)});
  list.draw(kit.pipeline(pipeline), 0xfffffff0);
  for (uint32_t sample = 0; sample < 4; ++sample)
    expected.resize((sample + 1) * kTexels, 0xfffffff0 + sample);
  expect({"target", "integers", bytes_of(std::exchange(expected, {}))});

  pipeline = kit.graphics_desc(shaders::scenes_paint_floats, DXGI_FORMAT_R32_FLOAT);
  pipeline.SampleDesc.Count = 4;
  pipeline.SampleMask = 1;
  list.bind({floats, kit.rtv(floats)});
  // A NaN with a payload, negative zero, infinity and one.
  for (const uint32_t bits : {0x7fc12345U, 0x80000000U, 0x7f800000U, 0x3f800000U}) {
    list.draw(kit.pipeline(pipeline), bits);
    expected.resize(expected.size() + kTexels, bits);
    pipeline.SampleMask <<= 1;
  }
  expect({"target", "floats", bytes_of(std::exchange(expected, {}))});

  pipeline = kit.depth_desc(4);
  list->OMSetRenderTargets(0, nullptr, FALSE, &depth.view);
  Bytes stencil;
  for (uint8_t sample = 0; sample < 4; ++sample) {
    const float distance = 0.125F * static_cast<float>(sample + 1);
    pipeline.SampleMask = 1U << sample;
    list->OMSetStencilRef(200 + sample);
    list.draw(kit.pipeline(pipeline), 0, distance);
    expected.resize(expected.size() + kTexels, std::bit_cast<uint32_t>(distance));
    stencil.resize(stencil.size() + kTexels, 200 + sample);
  }
  expect({"target", "depth", bytes_of(expected)});
  expect({"target", "depth", stencil, 1});
  kit.run(list);
  kit.end();
  expect_passes({1, 4, 4});
}

}  // namespace
}  // namespace scenes
