// Memory that the host writes with no call to say so, and memory that resources share.
#include <algorithm>

#include "kit/kit.h"
#include "spirv/add.comp.h"

namespace scenes {
namespace {

constexpr uint32_t kPageWords = 1024;

SCENE(mapped_memory) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1), .mapped = true});
  Buffer& ring = kit.buffer("ring", {.words = series(100, 3 * kPageWords), .mapped = true});
  const auto add_from = [&](uint32_t first) {
    Commands& list = kit.commands();
    list.use(add_comp, kit.set({whole(kWords, words), sixteen_words(kSource, ring, first)}));
    list.dispatch({.value = 1});
    model_add(words, ring.range(first, 16), 1);
    kit.run(list);
    require(std::ranges::equal(words.words, std::span(words.mapped, 16)));
  };
  add_from(0);
  const Words at_the_start = words.words;
  Kit::begin();
  add_from(0);
  ring.write({7}, 3);
  ring.write(series(9000), 2 * kPageWords);
  // Once the GPU has changed them, these are the very bytes that the capture saw last.
  words.write(at_the_start);
  add_from(0);
  add_from(2 * kPageWords);

  // Mapped again from an offset, and unmapped by the time of the submission.
  void* page;
  vkUnmapMemory(kit.device, ring.memory);
  ok(vkMapMemory(kit.device, ring.memory, kPageWords * 4UL, 64, 0, &page));
  std::ranges::copy(series(5000), static_cast<uint32_t*>(page));
  vkUnmapMemory(kit.device, ring.memory);
  ring.mapped = nullptr;
  ring.model(series(5000), kPageWords);
  add_from(kPageWords);
  kit.end();
}

// Binds each buffer at its number of 256 bytes into one block.
void share_block(Kit& kit, const std::vector<std::pair<Buffer*, uint32_t>>& places, bool mapped) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(kit.device, *places[0].first, &needs);
  if (needs.alignment > 256) skip("the driver aligns buffers to more than 256 bytes");
  needs.size = 1 << 16;
  const VkDeviceMemory block = kit.allocate(needs, mapped);
  uint32_t* const start = mapped ? kit.map(block) : nullptr;
  for (const auto& [buffer, place] : places) {
    ok(vkBindBufferMemory(kit.device, *buffer, block, place * 256UL));
    if (mapped) buffer->mapped = start + size_t{place} * kAlignedWords;
  }
}

// The host writes one buffer, and the GPU its neighbour in the same page.
SCENE(suballocated_memory) {
  Kit kit;
  Buffer& source = kit.unbound_buffer("source");
  Buffer& words = kit.unbound_buffer("words");
  Buffer& far = kit.unbound_buffer("far");
  share_block(kit, {{&source, 1}, {&words, 2}, {&far, 100}}, /*mapped=*/true);
  words.write(series(1));
  far.write(series(50));
  Kit::begin();
  for (const uint32_t round : {1, 2}) {
    source.write(series(round * 100));
    Commands& list = kit.commands();
    list.add(words, source, round);
    list.add(far, words, round);
    kit.run(list);
  }
  kit.end();
}

// `inner` is the end of `outer`. What is written through one is read through the other.
SCENE(aliased_buffers) {
  Kit kit;
  Buffer& outer = kit.unbound_buffer("outer", {.words = Words(kAlignedWords + 16)});
  Buffer& inner = kit.unbound_buffer("inner");
  share_block(kit, {{&outer, 2}, {&inner, 3}}, /*mapped=*/false);
  const Buffer& source = kit.buffer("source", {.words = series(100, kAlignedWords + 16)});
  Buffer& result = kit.buffer("result");
  Commands& before = kit.commands();
  before.copy(outer, source, 0, 0, kAlignedWords + 16);
  inner.model(outer.range(kAlignedWords, 16));
  kit.run(before);
  Kit::begin();
  Commands& first = kit.commands();
  first.add(inner, source, 1);
  outer.model(inner.words, kAlignedWords);
  kit.run(first);
  Commands& second = kit.commands();
  second.copy(result, outer, 0, kAlignedWords - 8, 16);
  second.copy(outer, source, kAlignedWords, 0, 4);
  inner.model(source.range(0, 4));
  second.add(result, inner, 2);
  kit.run(second);
  kit.end();
}

// The image is still PREINITIALIZED when the capture starts.
SCENE(linear_image) {
  Kit kit;
  Image& linear = kit.image("linear", {.tiling = VK_IMAGE_TILING_LINEAR,
                                       .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                       .layout = VK_IMAGE_LAYOUT_PREINITIALIZED});
  Image& copy = kit.image("copy", {.layout = kCopyTo});
  const VkImageSubresource only{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
  VkSubresourceLayout rows;
  vkGetImageSubresourceLayout(kit.device, linear, &only, &rows);
  uint32_t* const mapped = kit.map(linear.memory);
  const auto write_rows = [&](uint32_t first, uint32_t count, uint32_t value) {
    for (size_t y = first; y < first + count; ++y) {
      const Words row = series(value + y * kSide);
      std::ranges::copy(row, mapped + (rows.offset + y * rows.rowPitch) / 4);
      std::ranges::copy(row, &linear.at()[y * kSide]);
    }
  };
  const auto copy_it = [&] {
    Commands& list = kit.commands();
    const VkImageCopy region{.srcSubresource = linear.layers(),
                             .dstSubresource = copy.layers(),
                             .extent = copy.extent(0)};
    list.move(linear, kGeneral);
    vkCmdCopyImage(list, linear, kGeneral, copy, kCopyTo, 1, &region);
    list.barrier();
    copy.at() = linear.at();
    copy.expect("transfer");
    kit.run(list);
  };
  write_rows(0, kSide, 100);
  Kit::begin();
  copy_it();
  write_rows(5, 2, 9000);
  copy_it();
  kit.end();
}

}  // namespace
}  // namespace scenes
