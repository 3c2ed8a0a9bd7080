// A seeded frame of transfers and dispatches over several submissions, worked out on the CPU.
#include <algorithm>
#include <random>

#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/atomic.comp.h"

namespace scenes {
namespace {

class RandomWork {
 public:
  RandomWork(Kit& kit, uint32_t seed) : kit_(kit), random_(seed) {
    for (uint32_t index = 0; index < 4; ++index) {
      buffers_.push_back(&kit.buffer("buffer " + std::to_string(index),
                                     {.words = series(random_(), kTexels), .mapped = index == 0}));
    }
    for (uint32_t index = 0; index < 2; ++index) {
      images_.push_back(
          &kit.image("image " + std::to_string(index),
                     {.usage = kCopied | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT}));
    }
  }

  void submit_some() {
    if (below(2)) {
      ok(vkQueueWaitIdle(kit_.queue.handle));
      const Words words = series(random_(), 1 + below(32));
      buffers_[0]->write(words, below(kTexels - 32));
    }
    std::vector<Commands*> lists(1 + below(3));
    for (Commands*& list : lists) {
      list = &kit_.commands();
      for (uint32_t calls = 1 + below(5); calls > 0; --calls) record_one(*list);
    }
    Kit::submit(lists);
  }

 private:
  // The standard fixes the generator's numbers, but not a distribution's.
  uint32_t below(size_t end) { return random_() % end; }

  void record_one(const Commands& list) {
    const uint32_t which = below(buffers_.size()), value = random_();
    Buffer& to = *buffers_[which];
    const Buffer& from = *buffers_[(which + 1 + below(buffers_.size() - 1)) % buffers_.size()];
    Image& image = *images_[below(images_.size())];
    const uint32_t count = 1 + below(64), first = below(kTexels - count),
                   from_first = below(kTexels - count);
    switch (below(7)) {
      case 0: list.copy(to, from, first, from_first, count); break;
      case 1:
        vkCmdFillBuffer(list, to, first * 4UL, count * 4UL, value);
        to.model(Words(count, value), first);
        to.expect("transfer", first, count);
        break;
      case 2:
        vkCmdUpdateBuffer(list, to, first * 4UL, count * 4UL, series(value, count).data());
        to.model(series(value, count), first);
        to.expect("transfer", first, count);
        break;
      case 3: add(list, to, first / kAlignedWords * kAlignedWords, from, value); break;
      case 4: copy_rows(list, image, first / kSide, from); break;
      case 5:
        list.move(image, kGeneral);
        list.use(atomic_comp, kit_.set({viewed(kStorageImage, image, kGeneral)}));
        list.dispatch({.value = value}, 1, 4, 4);
        model_atomic(image, value);
        break;
      default: list.move(image, below(2) ? kRead : kGeneral); list.sample(to, image);
    }
    list.barrier();
  }

  void add(const Commands& list, Buffer& to, uint32_t first, const Buffer& from, uint32_t value) {
    const uint32_t from_first = below(kTexels / kAlignedWords) * kAlignedWords;
    list.use(add_comp, kit_.set({sixteen_words(kWords, to, first),
                                 sixteen_words(kSource, from, from_first)}));
    list.dispatch({.value = value});
    model_add(to, from.range(from_first, 16), value, first);
  }

  void copy_rows(const Commands& list, Image& to, uint32_t top, const Buffer& from) {
    const uint32_t rows = 1 + below(kSide - top);
    const VkBufferImageCopy region{.imageSubresource = to.layers(),
                                   .imageOffset = {0, static_cast<int32_t>(top), 0},
                                   .imageExtent = {kSide, rows, 1}};
    list.move(to, kCopyTo);
    vkCmdCopyBufferToImage(list, from, to, kCopyTo, 1, &region);
    std::copy_n(from.words.begin(), rows * kSide, &to.at()[size_t{top} * kSide]);
    to.expect("transfer");
  }

  Kit& kit_;
  std::mt19937 random_;
  std::vector<Buffer*> buffers_;  // The first is mapped.
  std::vector<Image*> images_;
};

// Its argument is the seed.
SCENE(random_frame) {
  Kit kit;
  RandomWork work(kit, std::stoul(argument(0, "1")));
  work.submit_some();
  Kit::begin();
  for (int submission = 0; submission < 6; ++submission) work.submit_some();
  kit.end();
}

}  // namespace
}  // namespace scenes
