// Programs with one fault each, for the tests of `frameproof check`. With the argument `right` they
// are as they should be.
#include <frameproof.h>

#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/fetch.frag.h"
#include "spirv/fourth.comp.h"
#include "spirv/paint.frag.h"
#include "spirv/sample.comp.h"

namespace scenes {
namespace {

bool is_planted() { return argument(0, "wrong") != "right"; }

// What the resources then hold is anyone's guess.
void end_unchecked(Kit& kit) {
  ok(vkDeviceWaitIdle(kit.device));
  frameproof_end_capture();
}

void run_unchecked(Kit& kit, Commands& list) {
  kit.run(list);
  end_unchecked(kit);
}

// Dispatches with no barrier behind it.
void run_shader(const Commands& list, Shader shader, VkDescriptorSet set) {
  list.use(shader, set);
  list.push({});
  vkCmdDispatch(list, 1, 1, 1);
}

void order_memory(const Commands& list, VkPipelineStageFlags before, VkAccessFlags written,
                  VkPipelineStageFlags after) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = written,
                                .dstAccessMask = VK_ACCESS_SHADER_READ_BIT};
  vkCmdPipelineBarrier(list, before, after, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

// The argument says what is wrong: `unwritten`, `dead` or `type`.
FAULT_PROGRAM(bad_descriptor) {
  const std::string fault = argument(0, "right");
  Kit kit;
  const Buffer& words = kit.buffer("words");
  Buffer& source = kit.buffer("source");
  VkDescriptorSetLayoutBinding second = usual_binding(kSource);
  Descriptor read = whole(kSource, source);
  if (fault == "type") read.type = second.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  const Layout layout = kit.layout({usual_binding(kWords), second});
  const VkDescriptorSet set = kit.empty_set(layout);
  kit.write(set, {whole(kWords, words)});
  if (fault != "unwritten") kit.write(set, {read});
  const VkPipeline pipeline = kit.compute(add_comp, layout);
  const auto dispatch = [&] {
    Commands& list = kit.commands();
    vkCmdBindPipeline(list, kCompute, pipeline);
    list.bind(kCompute, set, layout);
    list.dispatch({});
    kit.run(list);
  };
  Kit::begin();
  dispatch();
  if (fault == "dead") {
    // Its memory stays, so that the driver still finds some.
    kit.destroy(source.handle);
    dispatch();
  }
  end_unchecked(kit);
}

// The set is allocated with fewer descriptors than the shader counts on. The dispatch is indirect,
// and has no groups, so the driver never goes there.
FAULT_PROGRAM(element_past_the_set) {
  Kit kit({.features12 = {.descriptorBindingVariableDescriptorCount = VK_TRUE}});
  const Buffer& words = kit.buffer("words");
  const Buffer& groups = kit.buffer("groups");
  const VkDescriptorBindingFlags flag = VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = 1,
      .pBindingFlags = &flag};
  VkDescriptorSetLayoutBinding array = usual_binding(kWords);
  array.descriptorCount = 4;
  const Layout layout = kit.layout({array}, 0, &flags);
  const VkDescriptorPoolSize size{.type = kStorageBuffer, .descriptorCount = 4};
  const uint32_t count = is_planted() ? 2 : 4;
  const VkDescriptorSetVariableDescriptorCountAllocateInfo counted{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO,
      .descriptorSetCount = 1,
      .pDescriptorCounts = &count};
  const VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .pNext = &counted,
      .descriptorPool = kit.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = 1,
                                  .pPoolSizes = &size}),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout.set};
  VkDescriptorSet set;
  ok(vkAllocateDescriptorSets(kit.device, &info, &set));
  for (Descriptor each = whole(kWords, words); each.element < count; ++each.element)
    kit.write(set, {each});
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.compute(fourth_comp, layout));
  list.bind(kCompute, set, layout);
  list.push({});
  vkCmdDispatchIndirect(list, groups, 0);
  run_unchecked(kit, list);
}

// The argument says who is mistaken: a `barrier`, a `pass`, a `clear` or a `descriptor`.
FAULT_PROGRAM(wrong_layout) {
  const std::string fault = argument(0, "right");
  Kit kit;
  Image& image = kit.target("image");
  const Buffer& texels = kit.buffer("texels", {.words = Words(kTexels)});
  const Pass pass = make_pass(kit, {{.image = &image}});
  Kit::begin();
  Commands& list = kit.commands();
  const auto move = [&](const char* unless, VkImageLayout to) {
    list.move(image, fault == unless ? kGeneral : to);
    image.layouts = {to};
  };
  // Only the one call is to be at fault, so the barrier behind it starts from what is true.
  const auto recall = [&](const char* after) {
    if (fault == after) image.layouts = {kGeneral};
  };
  move("barrier", kCopyFrom);
  move("clear", kCopyTo);
  const VkClearColorValue colour{};
  const VkImageSubresourceRange all = image.all();
  vkCmdClearColorImage(list, image, kCopyTo, &colour, 1, &all);
  recall("clear");
  move("descriptor", kRead);
  run_shader(list, sample_comp, kit.set({whole(kWords, texels), kit.sampled(image)}));
  recall("descriptor");
  move("pass", kTarget);
  list.begin(pass);
  vkCmdEndRenderPass(list);
  run_unchecked(kit, list);
}

// A buffer is filled and then read. The argument says what stands between: `nothing`, a barrier
// with the wrong `stage`, no `access` or for an `other` buffer, or a wait for an event that was set
// too `early`. These are right: `right`, a `chain` of two barriers, and an `event`.
FAULT_PROGRAM(fill_and_read) {
  constexpr VkPipelineStageFlags kFills = VK_PIPELINE_STAGE_TRANSFER_BIT;
  constexpr VkPipelineStageFlags kReads = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  constexpr VkPipelineStageFlags kNeither = VK_PIPELINE_STAGE_VERTEX_SHADER_BIT;
  constexpr VkAccessFlags kFilled = VK_ACCESS_TRANSFER_WRITE_BIT;
  const std::string between = argument(0, "right");
  Kit kit;
  const Buffer& words = kit.buffer("words");
  const Buffer& source = kit.buffer("source");
  const VkEvent event =
      kit.make(vkCreateEvent, vkDestroyEvent, {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  const VkBufferMemoryBarrier of_buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                        .srcAccessMask = kFilled,
                                        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
                                        .buffer = between == "other" ? words : source,
                                        .size = VK_WHOLE_SIZE};
  Kit::begin();
  Commands& list = kit.commands();
  if (between == "early") vkCmdSetEvent(list, event, kFills);
  vkCmdFillBuffer(list, source, 0, VK_WHOLE_SIZE, 1);
  if (between == "event") vkCmdSetEvent(list, event, kFills);
  if (between == "early" || between == "event")
    vkCmdWaitEvents(list, 1, &event, kFills, kReads, 0, nullptr, 1, &of_buffer, 0, nullptr);
  if (between == "right" || between == "other")
    vkCmdPipelineBarrier(list, kFills, kReads, 0, 0, nullptr, 1, &of_buffer, 0, nullptr);
  if (between == "access") order_memory(list, kFills, 0, kReads);
  if (between == "stage" || between == "chain") order_memory(list, kFills, kFilled, kNeither);
  if (between == "chain") order_memory(list, kNeither, 0, kReads);
  run_shader(list, add_comp, kit.set({whole(kWords, words), whole(kSource, source)}));
  run_unchecked(kit, list);
}

// One dispatch reads what another wrote, though they might keep to different words.
FAULT_PROGRAM(two_dispatches) {
  Kit kit;
  const Buffer &first = kit.buffer("first"), &second = kit.buffer("second"),
               &third = kit.buffer("third");
  Kit::begin();
  Commands& list = kit.commands();
  run_shader(list, add_comp, kit.set({whole(kWords, second), whole(kSource, first)}));
  if (!is_planted()) list.barrier();
  run_shader(list, add_comp, kit.set({whole(kWords, third), whole(kSource, second)}));
  run_unchecked(kit, list);
}

// A render pass samples what another drew. Only that one's dependency can put them in order.
FAULT_PROGRAM(drawn_and_sampled) {
  Kit kit;
  Image& drawn = kit.target("drawn");
  Image& result = kit.target("result");
  const auto pass_for = [&](Image& image, VkImageLayout after, uint32_t dependencies) {
    const VkAttachmentDescription attachment{.format = image.desc.format,
                                             .samples = image.desc.samples,
                                             .initialLayout = kTarget,
                                             .finalLayout = after};
    const VkAttachmentReference colour{.layout = kTarget};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
    const VkSubpassDependency out{.dstSubpass = VK_SUBPASS_EXTERNAL,
                                  .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                  .dstStageMask = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                  .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_SHADER_READ_BIT};
    Pass pass{.attachments = {{.image = &image, .final_layout = after}}};
    pass.handle = kit.make(vkCreateRenderPass, vkDestroyRenderPass,
                           {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                            .attachmentCount = 1,
                            .pAttachments = &attachment,
                            .subpassCount = 1,
                            .pSubpasses = &subpass,
                            .dependencyCount = dependencies,
                            .pDependencies = &out});
    pass.framebuffer = kit.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                 .renderPass = pass.handle,
                                 .attachmentCount = 1,
                                 .pAttachments = &image.view,
                                 .width = kSide,
                                 .height = kSide,
                                 .layers = 1});
    return pass;
  };
  const Pass drawing = pass_for(drawn, kRead, is_planted() ? 0 : 1);
  const Pass sampling = pass_for(result, kTarget, 0);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(drawing);
  list.draw(kit.graphics(paint_frag, drawing.handle), kWhole, {});
  vkCmdEndRenderPass(list);
  list.begin(sampling);
  list.bind(kGraphics, kit.set({kit.sampled(drawn)}), kit.usual);
  list.draw(kit.graphics(fetch_frag, sampling.handle), kWhole, {});
  vkCmdEndRenderPass(list);
  run_unchecked(kit, list);
}

// A submission reads what an earlier one wrote, which is on another queue if the device has one.
FAULT_PROGRAM(two_submissions) {
  Kit kit({.more_queues = true});
  const Buffer& words = kit.buffer("words");
  const Buffer& first = kit.buffer("first", {.concurrent = true});
  const Buffer& source = kit.buffer("source", {.concurrent = true});
  const VkSemaphore between = is_planted() ? VK_NULL_HANDLE : kit.semaphore();
  Kit::begin();
  Commands &writing = kit.commands(kit.compute_queue), &reading = kit.commands();
  run_shader(writing, add_comp, kit.set({whole(kWords, source), whole(kSource, first)}));
  run_shader(reading, add_comp, kit.set({whole(kWords, words), whole(kSource, source)}));
  Kit::submit({&writing}, {.signal = between});
  Kit::submit({&reading}, {.wait = between});
  end_unchecked(kit);
}

}  // namespace
}  // namespace scenes
