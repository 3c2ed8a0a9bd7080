// Writes that no plain store through a descriptor shows.
#include "kit/kit.h"
#include "spirv/atomic.comp.h"
#include "spirv/pointer.comp.h"

namespace scenes {
namespace {

SCENE(image_atomics) {
  Kit kit;
  Image& counts =
      kit.image("counts", {.usage = kCopied | VK_IMAGE_USAGE_STORAGE_BIT, .layout = kGeneral});
  Kit::begin();
  Commands& list = kit.commands();
  list.use(atomic_comp, kit.set({viewed(kStorageImage, counts, kGeneral)}));
  for (const uint32_t value : {5, 600}) {
    list.dispatch({.value = value}, 1, 4, 4);
    model_atomic(counts, value);
  }
  kit.run(list);
  kit.end();
}

// No descriptor names either buffer, and both pointers lead into the middle of theirs.
SCENE(buffer_device_addresses) {
  struct Pointers {
    VkDeviceAddress words, source;
    uint32_t value, padding;
  };
  Kit kit({.features12 = {.bufferDeviceAddress = VK_TRUE}});
  Buffer& words = kit.buffer("words", {.words = series(1, 32), .addressed = true});
  Buffer& source =
      kit.buffer("source", {.words = series(100, 32), .mapped = true, .addressed = true});
  const auto address = [&](const Buffer& buffer, uint32_t first) {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = buffer};
    return vkGetBufferDeviceAddress(kit.device, &info) + first * 4UL;
  };
  const Pointers pointers{.words = address(words, 8), .source = address(source, 4), .value = 1};
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.compute(pointer_comp));
  vkCmdPushConstants(list, kit.usual.pipeline, kUsedStages, 0, sizeof pointers, &pointers);
  vkCmdDispatch(list, 1, 1, 1);
  list.barrier();
  Kit::begin();
  for (const uint32_t first : {200, 300}) {
    source.write(series(first, 8), 6);
    kit.run(list);
    model_add(words, source.range(4, 16), pointers.value, 8);
  }
  kit.end();
}

}  // namespace
}  // namespace scenes
