// The readback budget, the limit on one output, and filters.
#include <cstring>

#include "kit.h"

namespace scenes {
namespace {

constexpr size_t kWordsInAQuarterMiB = 65536;

Bytes large_with(uint32_t first_four) {
  Words words(4, first_four);
  words.resize(kWordsInAQuarterMiB);
  return bytes_of(words);
}

// Bindings, predication and the states of buffers must all survive each cut.
SCENE(ten_times_the_budget, "--budget 1MiB") {
  const Resource large = kit.buffer("large", Words(kWordsInAQuarterMiB));
  const Resource source = kit.buffer("source", {1, 1, 1, 1});
  const Resource predicate = kit.buffer("predicate");
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.Width = desc.Height = 256;
  const Resource image = kit.make("image", desc, kTarget);
  Kit::begin();
  List& list = kit.list();
  list.barrier(large, kCommon, kUav);
  list.barrier(source, kCommon, kRead);
  list->SetComputeRootUnorderedAccessView(kWords, large->GetGPUVirtualAddress());
  list->SetComputeRootShaderResourceView(kSource, source->GetGPUVirtualAddress());
  list.bind({image, kit.rtv(image)});
  for (uint32_t i = 1; i <= 20; ++i) {
    if (i == 16) list->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
    list.dispatch(shaders::scenes_add_source, {});
    expect({"output", "large", large_with(std::min(i, 15U))});
    list.paint(i);
    expect({"target", "image", filled(std::min(i, 15U), kWordsInAQuarterMiB)});
    list.barrier(image, kTarget, kPixelRead);
    list.barrier(image, kPixelRead, kTarget);
  }
  list.barrier(large, kUav, kRead);
  list.barrier(source, kRead, kUav);
  kit.run(list);
  kit.end();
  expect_passes(Words(20, 1));
  require(kit.read(large, kCommon) == large_with(15));
}

SCENE(output_past_the_limit, "--output-limit 1KiB") {
  const Resource fits = kit.buffer("fits", Words(256));
  const Resource too_large = kit.buffer("too large", Words(257));
  Kit::begin();
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, fits, 0);
  expect({"output", "fits", filled(0, 256)});
  list.dispatch(shaders::scenes_add, too_large, 0);
  expect_gap("output_limit", "too large");
  kit.run(list);
  kit.end();
}

// Leaves a target "Lit scene" of 1, an output "Particles" of 2, then "Overlay" and "Particles"
// of 3.
void marked_frame(Kit& kit) {
  const Target scene = kit.target("Lit scene");
  const Target overlay = kit.target("Overlay");
  const Resource particles = kit.buffer("Particles");
  Kit::begin();
  List& list = kit.list();
  const auto begin = [&](const char* name) { list->BeginEvent(1, name, std::strlen(name) + 1); };
  begin("World");
  begin("Opaque");
  list.bind(scene);
  list.paint(1);
  list->EndEvent();
  list.dispatch(shaders::scenes_add, particles, 2);
  list->EndEvent();
  list.bind(overlay);
  list.paint(3);
  list.dispatch(shaders::scenes_add, particles, 1);
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
}

SCENE(filter_by_kind, "--kind output") {
  marked_frame(kit);
  expect({"output", "Particles", filled(2, 4)});
  expect({"output", "Particles", filled(3, 4)});
}

SCENE(filter_by_marker, "--marker world") {
  marked_frame(kit);
  expect({"target", "Lit scene", filled(1, kTexels)});
  expect({"output", "Particles", filled(2, 4)});
}

SCENE(filter_by_resource, "--resource SCENE --resource over") {
  marked_frame(kit);
  expect({"target", "Lit scene", filled(1, kTexels)});
  expect({"target", "Overlay", filled(3, kTexels)});
}

}  // namespace
}  // namespace scenes
