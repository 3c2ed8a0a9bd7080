// Each way in which a descriptor gets to a shader.
#include <cstddef>

#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/indexed.comp.h"
#include "spirv/sample.comp.h"
#include "spirv/texels.comp.h"
#include "spirv/uniform.comp.h"

namespace scenes {
namespace {

// From a pool of its own.
VkDescriptorSet set_from_pool(Kit& kit, const Layout& layout,
                              const std::vector<VkDescriptorPoolSize>& sizes,
                              VkDescriptorPoolCreateFlags flags, const void* for_pool,
                              const void* for_set) {
  const VkDescriptorPool pool = kit.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .pNext = for_pool,
                                          .flags = flags,
                                          .maxSets = 1,
                                          .poolSizeCount = count_of(sizes),
                                          .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .pNext = for_set,
                                         .descriptorPool = pool,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout.set};
  VkDescriptorSet made;
  ok(vkAllocateDescriptorSets(kit.device, &info, &made));
  return made;
}

Descriptor element(uint32_t index, const Buffer& buffer) {
  return {.binding = 2,
          .element = index,
          .type = kStorageBuffer,
          .buffer = {.buffer = buffer, .range = VK_WHOLE_SIZE}};
}

// Most slots are never written, and one names a buffer that is gone.
SCENE(descriptor_indexing) {
  Kit kit({.features12 = {.shaderStorageBufferArrayNonUniformIndexing = VK_TRUE,
                          .descriptorBindingStorageBufferUpdateAfterBind = VK_TRUE,
                          .descriptorBindingPartiallyBound = VK_TRUE,
                          .descriptorBindingVariableDescriptorCount = VK_TRUE,
                          .runtimeDescriptorArray = VK_TRUE}});
  const VkDescriptorBindingFlags flags[] = {
      0, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
             VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flagged{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = count_of(flags),
      .pBindingFlags = flags};
  const Layout layout =
      kit.layout({usual_binding(kSource),
                  {.binding = 2,
                   .descriptorType = kStorageBuffer,
                   .descriptorCount = 1000,
                   .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT}},
                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, &flagged);
  const uint32_t slots = 100;
  const VkDescriptorSetVariableDescriptorCountAllocateInfo counted{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO,
      .descriptorSetCount = 1,
      .pDescriptorCounts = &slots};
  const VkDescriptorSet set =
      set_from_pool(kit, layout, {{.type = kStorageBuffer, .descriptorCount = slots + 1}},
                    VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, nullptr, &counted);
  Words chosen;
  for (uint32_t thread = 0; thread < 16; ++thread) chosen.push_back(thread % 2 ? 77 : 3);
  Buffer& even = kit.buffer("even", {.words = series(100)});
  Buffer& odd = kit.buffer("odd", {.words = series(200)});
  Buffer& later = kit.buffer("later", {.words = series(300)});
  Buffer& gone = kit.buffer("gone");
  kit.write(set, {whole(kSource, kit.buffer("chosen", {.words = chosen})), element(3, even),
                  element(5, gone)});
  kit.discard(gone);
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.compute(indexed_comp, layout));
  list.bind(kCompute, set, layout);
  list.dispatch({.value = 1000});
  Kit::begin();
  for (Buffer* other : {&odd, &later}) {
    kit.write(set, {element(77, *other)});
    kit.run(list);
    for (uint32_t thread = 0; thread < 16; ++thread)
      (thread % 2 ? *other : even).words[thread] += 1000;
    even.expect("output");
    other->expect("output");
  }
  kit.end();
}

// One copy runs on from a binding into the next, and its source changes afterwards.
SCENE(descriptor_copies) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1)});
  Buffer& other = kit.buffer("other", {.words = series(50)});
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  const VkDescriptorSet original = kit.set({whole(kWords, words), whole(kSource, source)});
  const auto copied = [&] {
    const VkCopyDescriptorSet copy{.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                   .srcSet = original,
                                   .srcBinding = kWords,
                                   .dstSet = kit.empty_set(kit.usual),
                                   .dstBinding = kWords,
                                   .descriptorCount = 2};
    vkUpdateDescriptorSets(kit.device, 0, nullptr, 1, &copy);
    return copy.dstSet;
  };
  const VkDescriptorSet early = copied();
  kit.write(original, {whole(kWords, other)});
  Kit::begin();
  Commands& list = kit.commands();
  for (const auto& [set, written] : {std::pair{early, &words}, {copied(), &other}}) {
    list.use(add_comp, set);
    list.dispatch({.value = 1});
    model_add(*written, source.words, 1);
  }
  kit.run(list);
  kit.end();
}

// In another order than the bindings, and with bytes that no entry names.
struct Templated {
  uint64_t unused;
  VkDescriptorBufferInfo source, words;
};

VkDescriptorUpdateTemplate make_template(Kit& kit, const Layout& layout,
                                         VkDescriptorUpdateTemplateType type) {
  const VkDescriptorUpdateTemplateEntry entries[] = {{.dstBinding = kWords,
                                                      .descriptorCount = 1,
                                                      .descriptorType = kStorageBuffer,
                                                      .offset = offsetof(Templated, words)},
                                                     {.dstBinding = kSource,
                                                      .descriptorCount = 1,
                                                      .descriptorType = kStorageBuffer,
                                                      .offset = offsetof(Templated, source)}};
  return kit.make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                   .descriptorUpdateEntryCount = count_of(entries),
                   .pDescriptorUpdateEntries = entries,
                   .templateType = type,
                   .descriptorSetLayout = layout.set,
                   .pipelineBindPoint = kCompute,
                   .pipelineLayout = layout.pipeline});
}

SCENE(update_templates) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1, 2 * kAlignedWords)});
  const Buffer& source = kit.buffer("source", {.words = series(1000)});
  const VkDescriptorUpdateTemplate entries =
      make_template(kit, kit.usual, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET);
  const auto updated = [&](uint32_t first) {
    const VkDescriptorSet set = kit.empty_set(kit.usual);
    const Templated data{.source = whole(kSource, source).buffer,
                         .words = sixteen_words(kWords, words, first).buffer};
    vkUpdateDescriptorSetWithTemplate(kit.device, set, entries, &data);
    return set;
  };
  const VkDescriptorSet early = updated(kAlignedWords);
  Kit::begin();
  Commands& list = kit.commands();
  for (const auto& [set, first] : {std::pair{early, kAlignedWords}, {updated(0), 0U}}) {
    list.use(add_comp, set);
    list.dispatch({.value = 1});
    model_add(words, source.words, 1, first);
  }
  kit.destroy(entries);
  kit.run(list);
  kit.end();
}

// The second push replaces one of the two descriptors.
SCENE(push_descriptors) {
  Kit kit({.extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}});
  const Layout layout = kit.layout({usual_binding(kWords), usual_binding(kSource)},
                                   VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
  Buffer& a = kit.buffer("a", {.words = series(1)});
  Buffer& b = kit.buffer("b", {.words = series(50)});
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  const VkDescriptorUpdateTemplate entries =
      make_template(kit, layout, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR);
  Commands& list = kit.commands();
  const auto push = [&](const Descriptor& descriptor) {
    const VkWriteDescriptorSet write = descriptor.write(VK_NULL_HANDLE);
    EXTENSION(kit, vkCmdPushDescriptorSetKHR)(list, kCompute, layout.pipeline, 0, 1, &write);
  };
  vkCmdBindPipeline(list, kCompute, kit.compute(add_comp, layout));
  push(whole(kWords, a));
  push(whole(kSource, source));
  list.dispatch({.value = 1});
  push(whole(kWords, b));
  list.dispatch({.value = 2});
  Templated data{.source = whole(kSource, b).buffer, .words = whole(kWords, a).buffer};
  EXTENSION(kit, vkCmdPushDescriptorSetWithTemplateKHR)(list, entries, layout.pipeline, 0, &data);
  data = {};
  list.dispatch({.value = 3});
  Kit::begin();
  kit.run(list);
  model_add(a, source.words, 1);
  model_add(b, source.words, 2);
  model_add(a, b.words, 3);
  kit.end();
}

SCENE(dynamic_offsets) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1, 4 * kAlignedWords)});
  const Buffer& source =
      kit.buffer("source", {.words = series(1000, 3 * kAlignedWords), .mapped = true});
  VkDescriptorSetLayoutBinding stored = usual_binding(kWords), uniform = usual_binding(kUniform);
  Descriptor to = sixteen_words(kWords, words, kAlignedWords),
             from = sixteen_words(kUniform, source, 0);
  to.type = stored.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  from.type = uniform.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  // Offsets go by the bindings' numbers, not by their order here.
  const Layout layout = kit.layout({uniform, stored});
  const VkDescriptorSet set = kit.empty_set(layout);
  kit.write(set, {to, from});
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.compute(uniform_comp, layout));
  for (const auto& [first, from_first] :
       {std::pair{2 * kAlignedWords, kAlignedWords}, {0U, 2 * kAlignedWords}}) {
    list.bind(kCompute, set, layout, {first * 4, from_first * 4});
    list.dispatch({.value = 1});
    model_add(words, source.range(from_first, 16), 1, kAlignedWords + first);
  }
  kit.run(list);
  kit.end();
}

// The write names a sampler that clamps, which must be ignored.
SCENE(immutable_samplers) {
  Kit kit;
  Image& image = kit.image("image");
  Buffer& texels = kit.buffer("texels", {.words = Words(kTexels)});
  const VkSampler repeating = kit.sampler(VK_SAMPLER_ADDRESS_MODE_REPEAT);
  VkDescriptorSetLayoutBinding sampled = usual_binding(kSampled);
  sampled.pImmutableSamplers = &repeating;
  const Layout layout = kit.layout({usual_binding(kWords), sampled});
  const VkDescriptorSet set = kit.empty_set(layout);
  kit.write(set, {whole(kWords, texels), kit.sampled(image)});
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.compute(sample_comp, layout));
  list.bind(kCompute, set, layout);
  list.dispatch({.value = 5}, 1, 4);
  for (uint32_t texel = 0; texel < kTexels; ++texel)
    texels.words[texel] = image.at()[texel / kSide * kSide + (texel + 5) % kSide];
  texels.expect("output");
  kit.run(list);
  kit.end();
}

SCENE(inline_uniform_blocks) {
  constexpr VkDescriptorType kInline = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  Kit kit({.features13 = {.inlineUniformBlock = VK_TRUE}});
  Buffer& words = kit.buffer("words", {.words = series(1)});
  // With a gap in the numbers of the bindings, lavapipe 25 crashes.
  const Layout layout = kit.layout({usual_binding(kWords),
                                    usual_binding(kSource),
                                    {.binding = kUniform,
                                     .descriptorType = kInline,
                                     .descriptorCount = 64,
                                     .stageFlags = kUsedStages}});
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
      .maxInlineUniformBlockBindings = 1};
  const VkDescriptorSet set = set_from_pool(
      kit, layout,
      {{.type = kStorageBuffer, .descriptorCount = 2}, {.type = kInline, .descriptorCount = 64}}, 0,
      &blocks, nullptr);
  kit.write(set, {whole(kWords, words)});
  Buffer block{.words = Words(16)};
  const auto write_and_run = [&](const Words& given, uint32_t first) {
    const VkWriteDescriptorSetInlineUniformBlock bytes{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
        .dataSize = count_of(given) * 4,
        .pData = given.data()};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .pNext = &bytes,
                                     .dstSet = set,
                                     .dstBinding = kUniform,
                                     .dstArrayElement = first * 4,
                                     .descriptorCount = bytes.dataSize,
                                     .descriptorType = kInline};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, nullptr);
    block.model(given, first);
    Commands& list = kit.commands();
    vkCmdBindPipeline(list, kCompute, kit.compute(uniform_comp, layout));
    list.bind(kCompute, set, layout);
    list.dispatch({.value = 1});
    model_add(words, block.words, 1);
    kit.run(list);
  };
  write_and_run(series(100), 0);
  Kit::begin();
  write_and_run(series(200, 3), 5);
  write_and_run(series(300, 2), 14);
  kit.end();
}

SCENE(texel_buffers) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1, 2 * kAlignedWords)});
  const Buffer& source = kit.buffer("source", {.words = series(1000, 2 * kAlignedWords)});
  const auto texels = [&](Slot slot, const Buffer& buffer, VkDeviceSize range) {
    return Descriptor{.binding = slot,
                      .type = usual_binding(slot).descriptorType,
                      .texels = kit.make(vkCreateBufferView, vkDestroyBufferView,
                                         {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                          .buffer = buffer,
                                          .format = VK_FORMAT_R32_UINT,
                                          .offset = kAlignedWords * 4UL,
                                          .range = range})};
  };
  const VkDescriptorSet set =
      kit.set({texels(kWordTexels, words, 64), texels(kSourceTexels, source, VK_WHOLE_SIZE)});
  Kit::begin();
  Commands& list = kit.commands();
  list.use(texels_comp, set);
  for (const uint32_t value : {1, 2}) {
    list.dispatch({.value = value});
    model_add(words, source.range(kAlignedWords, 16), value, kAlignedWords);
  }
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
