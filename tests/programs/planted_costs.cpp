// The programs of tests/system/test_costs.py, whose calls can reach far more than they write.
#include <format>

#include "kit.h"
#include "shaders/costs.h"

namespace scenes {
namespace {

constexpr uint64_t kArenaBytes = 80 << 20;

// Dispatch N adds N to four words at N MiB, through a root view that reaches the buffer's end.
SCENE(root_views_into_an_arena) {
  const Resource arena = kit.make(
      "arena", buffer_desc(kArenaBytes, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  Kit::begin();
  List& list = kit.list();
  for (uint32_t number = 1; number <= 40; ++number) {
    list->SetComputeRootUnorderedAccessView(kWords, address(arena) + (uint64_t{number} << 20));
    list.dispatch(shaders::scenes_add, {}, number);
  }
  kit.run(list);
  kit.end();
}

std::vector<Resource> buffers_in_slots(Kit& kit, uint32_t count, uint32_t words) {
  std::vector<Resource> all;
  for (uint32_t i = 0; i < count; ++i) {
    all.push_back(kit.buffer(std::format("buffer {}", i), Words(words, 7)));
    kit.words_uav(kit.views.at(i), all.back(), 0, words);
  }
  return all;
}

void store(const List& list, Shader shader, uint32_t value, uint32_t index, uint32_t place) {
  list->SetComputeRootDescriptorTable(kAnyTable, list.kit->views.at(0).gpu);
  list->SetComputeRoot32BitConstant(kArguments, place, 2);
  list.dispatch(shader, {}, value, index);
}

// Dispatch N stores 1000 + N in word 500 N of buffer N mod 80. Each has 1 MiB of sevens.
SCENE(words_in_buffers_that_constants_name) {
  const std::vector<Resource> buffers = buffers_in_slots(kit, 80, 1 << 18);
  Kit::begin();
  List& list = kit.list();
  for (uint32_t number = 0; number < 400; ++number)
    store(list, shaders::costs_store_in_named, 1000 + number, number % 80, 500 * number);
  kit.run(list);
  kit.end();
}

// tests/system/test_costs.py has the same stores. Each call can reach more than 64 MiB.
void store_anywhere(Kit& kit, D3D12_COMMAND_LIST_TYPE type) {
  constexpr uint32_t kWordsInEach = 6'000'001;
  const std::vector<Resource> buffers = buffers_in_slots(kit, 3, kWordsInEach);
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  desc.Width = 37;
  const std::array images{kit.texture("image 3", desc, kUav, 7),
                          kit.texture("image 4", desc, kUav, 7)};
  for (uint32_t i = 0; i < images.size(); ++i)
    kit.device->CreateUnorderedAccessView(images[i].get(), nullptr, nullptr,
                                          kit.views.at(3 + i).cpu);
  const Resource zeroes = kit.buffer("zeroes");
  const auto queue = kit.make_queue(type);
  Kit::begin();
  List& list = kit.list(type);
  store(list, shaders::costs_store_in_any, 11, 0, 0);
  store(list, shaders::costs_store_in_any, 12, 1, kWordsInEach - 1);
  store(list, shaders::costs_store_in_any_image, 13, 4, 36);
  store(list, shaders::costs_store_in_any, 7, 2, 5);
  store(list, shaders::costs_store_in_any, 15, 0, 0);
  list->SetPredication(zeroes.get(), 0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO);
  store(list, shaders::costs_store_in_any_image, 16, 3, 0);
  list->SetPredication(zeroes.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  store(list, shaders::costs_store_in_any, 17, 2, 1024);
  list->SetPredication(nullptr, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  store(list, shaders::costs_store_in_any, 18, 2, 3'000'000);
  kit.run(list, queue.get());
  kit.end();
}

SCENE(stores_anywhere) { store_anywhere(kit, D3D12_COMMAND_LIST_TYPE_DIRECT); }
SCENE(stores_anywhere_on_a_compute_queue) { store_anywhere(kit, D3D12_COMMAND_LIST_TYPE_COMPUTE); }

// Submission N copies 100 + N from N MiB into a mapped ring, to N MiB and 128 KiB into the arena.
// By then the CPU has also changed the ring's last word, which no shader reads.
SCENE(root_views_at_places_that_constants_name) {
  constexpr uint32_t kRingWords = 2 << 20;
  const Resource ring = kit.upload(Words(kRingWords, 7));
  const Resource arena = kit.make(
      "arena", buffer_desc(kArenaBytes, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  Kit::begin();
  for (uint32_t number = 0; number < 4; ++number) {
    const uint64_t offset = uint64_t{number} << 20;
    write(ring, {100 + number}, offset + 4 * 16383);
    write(ring, {number}, 4 * (kRingWords - 1));
    List& list = kit.list();
    list->SetComputeRootShaderResourceView(kSource, address(ring) + offset);
    list->SetComputeRootUnorderedAccessView(kWords, address(arena) + offset);
    list->SetComputeRoot32BitConstant(kArguments, 32768, 2);
    list.dispatch(shaders::costs_copy_to_place, {}, 0, 16383);
    kit.run(list);
  }
  kit.end();
}

// An image of 65 MiB is cleared to 5. Then 1, 0 and 2 are added to its corner.
SCENE(image_past_the_default_limit) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  desc.Width = 4096;
  desc.Height = 4160;
  const Resource image = kit.make("image", desc, kUav);
  const Slot visible = kit.views.next(), hidden = kit.cpu_views.next();
  for (const Slot slot : {visible, hidden})
    kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, slot.cpu);
  Kit::begin();
  List& list = kit.list();
  list->ClearUnorderedAccessViewUint(visible.gpu, hidden.cpu, image.get(), Words(4, 5).data(), 0,
                                     nullptr);
  list.uav_barrier();
  list->SetComputeRootDescriptorTable(kUavTable, visible.gpu);
  for (const uint32_t value : {1, 0, 2}) list.dispatch(shaders::scenes_add_to_image, {}, value);
  kit.run(list);
  kit.end();
}

// Twenty passes, each in a submission of its own, which change a corner of a target of 4 MiB.
SCENE(small_changes_to_a_large_target) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.Width = desc.Height = 1024;
  const Resource image = kit.texture("image", desc, kTarget);
  const Target target{image, kit.rtv(image)};
  const D3D12_RECT corner{0, 0, 4, 4};
  Kit::begin();
  for (uint32_t pass = 1; pass <= 20; ++pass) {
    List& list = kit.list();
    list.bind(target);
    list->RSSetScissorRects(1, &corner);
    list.paint(pass);
    kit.run(list);
  }
  kit.end();
}

}  // namespace
}  // namespace scenes
