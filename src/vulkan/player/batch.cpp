#include "vulkan/player/batch.h"

#include "base/error.h"
#include "vulkan/interpret/layouts.h"
#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kTarget = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

void begin_list(const Gpu& gpu, VkCommandBuffer list) {
  const VkCommandBufferBeginInfo info{.sType = kTagOf<VkCommandBufferBeginInfo>,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  api::check(gpu.functions.BeginCommandBuffer(list, &info), "begin a command buffer");
}

VkBufferImageCopy copy_for(const Object& image, const Region& region, uint64_t buffer_offset) {
  const Image& facts = image_of(image);
  const auto [mip, slice, plane] = facts.place_of(region.subresource);
  const VkExtent3D size = facts.extent_at(mip, plane);
  return {.bufferOffset = buffer_offset,
          .imageSubresource = {aspect_of(facts.info.format, plane), mip, slice, 1},
          .imageOffset = {.z = static_cast<int32_t>(region.first)},
          .imageExtent = {size.width, size.height, static_cast<uint32_t>(region.count)}};
}

bool is_multisampled(const Object& image) {
  return image_of(image).info.samples > VK_SAMPLE_COUNT_1_BIT;
}

// Those that a copy can be made of go to that layout.
void prepare_copy(const Object& resource, const Region& region, VkImageLayout to,
                  Transitions& all) {
  shape_of(resource, region);
  if (!resource.is_buffer() && !has_no_contents(resource.layouts[region.subresource]))
    all.add_with_siblings(resource, region.subresource, to);
}

}  // namespace

void submit_to(const Gpu& gpu, GpuQueue& queue, std::span<const SemaphoreUse> waits,
               std::span<const VkCommandBuffer> lists, std::span<const SemaphoreUse> signals,
               VkFence fence) {
  std::vector<VkSemaphore> semaphores;
  std::vector<uint64_t> values;
  for (const auto some : {waits, signals}) {
    for (const auto [semaphore, value] : some) {
      semaphores.push_back(semaphore);
      values.push_back(value);
    }
  }
  const std::vector<VkPipelineStageFlags> stages(waits.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const VkTimelineSemaphoreSubmitInfo timelines{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .waitSemaphoreValueCount = static_cast<uint32_t>(waits.size()),
      .pWaitSemaphoreValues = values.data(),
      .signalSemaphoreValueCount = static_cast<uint32_t>(signals.size()),
      .pSignalSemaphoreValues = values.data() + waits.size()};
  const bool has_timelines = std::ranges::any_of(values, std::identity());
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = has_timelines ? &timelines : nullptr,
                          .waitSemaphoreCount = timelines.waitSemaphoreValueCount,
                          .pWaitSemaphores = semaphores.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = static_cast<uint32_t>(lists.size()),
                          .pCommandBuffers = lists.data(),
                          .signalSemaphoreCount = timelines.signalSemaphoreValueCount,
                          .pSignalSemaphores = semaphores.data() + waits.size()};
  const std::lock_guard lock(queue.mutex);
  api::check(gpu.functions.QueueSubmit(queue.handle, 1, &info, fence), "submit work");
}

Batch::Batch(Toolkit& toolkit, GpuQueue& queue)
    : toolkit_(toolkit), queue_(queue), lists_(toolkit.take_lists(queue.family)) {
  begin_list(gpu(), list());
}

Batch::~Batch() {
  if (!is_pending_) {
    toolkit_.give_back(std::move(lists_));
    return;
  }
  // The GPU may still use these, so they are never freed.
  static auto* const abandoned = new std::vector<std::shared_ptr<const void>>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  abandoned->emplace_back(
      new auto(std::tuple(std::move(lists_), std::move(reads), std::move(kept_))));
}

Staged Batch::stage(uint64_t bytes) {
  staged_bytes_ += bytes;
  return toolkit_.staging.take(bytes);
}

void Batch::check_queue_for(const Object& image, uint32_t subresource) const {
  if (has_no_contents(image.layouts[subresource])) runtime_failed("its layout is undefined");
  const VkImageCreateInfo& info = image_of(image).info;
  if ((info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) == 0 && !gpu().is_replay)
    runtime_failed("the device does not let such an image be copied");
  if (info.flags & VK_IMAGE_CREATE_PROTECTED_BIT) runtime_failed("it is protected");
  if (!is_multisampled(image)) return;
  const bool is_colour = aspect_of(info.format, 0) == VK_IMAGE_ASPECT_COLOR_BIT;
  const uint32_t needed = is_colour ? kComputes : kComputes | kDraws;
  if ((queue_.traits & needed) != needed)
    runtime_failed("a multisampled image cannot be read on a queue of this family");
}

void Batch::read(std::span<const Copy> copies, const Objects& objects) {
  if (copies.empty()) return;
  const size_t first = reads.size();
  Transitions transitions;
  const auto attempt = [&](auto work) {
    for (Read& each : reads | std::views::drop(first)) {
      try {
        if (each.failure.empty()) work(each, objects.resource(each.copy.region.resource));
      } catch (const Error& error) {
        if (error.code() == ExitCode::BadInput) throw;
        each.failure = error.what();
      }
    }
  };
  for (const Copy& copy : copies) reads.push_back({copy});
  attempt([&](Read& each, const Object& resource) {
    shape_of(resource, each.copy.region);
    if (!resource.is_buffer()) check_queue_for(resource, each.copy.region.subresource);
    prepare_copy(resource, each.copy.region, kSource, transitions);
  });
  transitions.record(gpu(), list());
  attempt(std::bind_front(&Batch::read_one, this));
  transitions.reverse();
  transitions.record(gpu(), list());
}

void Batch::read_one(Read& read, const Object& resource) {
  const Functions& vk = gpu().functions;
  const Region& region = read.copy.region;
  if (!resource.is_buffer() && is_multisampled(resource)) {
    Twin twin = toolkit_.multisample.twin_for_reading(list(), resource, region);
    const Twin& kept = read.twin.emplace(std::move(twin));
    read.staged = stage(kept.staged_bytes());
    const VkBufferImageCopy whole = copy_for(resource, region, 0);
    const VkImageCopy copy{.srcSubresource = whole.imageSubresource,
                           .dstSubresource = kept.layers(),
                           .extent = whole.imageExtent};
    return vk.CmdCopyImage(list(), resource.real<VkImage>(), kSource, kept.image.get(), kTarget, 1,
                           &copy);
  }
  read.staged = stage(shape_of(resource, region).bytes());
  const VkBuffer to = read.staged.block->buffer.get();
  if (resource.is_buffer()) {
    const VkBufferCopy copy{region.first, read.staged.offset, region.count};
    return vk.CmdCopyBuffer(list(), resource.real<VkBuffer>(), to, 1, &copy);
  }
  const VkBufferImageCopy copy = copy_for(resource, region, read.staged.offset);
  read.has_spare_byte = copy.imageSubresource.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT &&
                        facts_of(image_of(resource).info.format).depth_bits == 24;
  vk.CmdCopyImageToBuffer(list(), resource.real<VkImage>(), kSource, to, 1, &copy);
}

void Batch::write(std::span<Write> writes, const Objects& objects) {
  if (writes.empty()) return;
  Transitions transitions;
  for (const Write& each : writes) {
    const Object& resource = objects.resource(each.region.resource);
    if (each.bytes.size() != shape_of(resource, each.region).bytes())
      bad_input("the capture is damaged: a copy of resource {} has another size", resource.id);
    prepare_copy(resource, each.region, kTarget, transitions);
  }
  transitions.record(gpu(), list());
  for (Write& each : writes) {
    try {
      write_one(each, objects.resource(each.region.resource));
    } catch (const Error& error) {
      each.failure = error.what();
    }
  }
  transitions.reverse();
  transitions.record(gpu(), list());
}

void Batch::write_one(const Write& write, const Object& resource) {
  const Functions& vk = gpu().functions;
  const Region& region = write.region;
  if (!resource.is_buffer()) check_queue_for(resource, region.subresource);
  if (!resource.is_buffer() && is_multisampled(resource)) {
    const auto twin =
        std::make_shared<Twin>(toolkit_.multisample.twin_for_writing(resource, region));
    const Staged staged = stage(twin->staged_bytes());
    kept_.insert(kept_.end(), {twin, staged.block});
    unpack_samples(*twin, write.bytes, staged.bytes());
    toolkit_.multisample.write(prologue(), *twin, staged);
    const VkBufferImageCopy whole = copy_for(resource, region, 0);
    const VkImageCopy copy{.srcSubresource = twin->layers(),
                           .dstSubresource = whole.imageSubresource,
                           .extent = whole.imageExtent};
    vk.CmdCopyImage(list(), twin->image.get(), kSource, resource.real<VkImage>(), kTarget, 1,
                    &copy);
  } else {
    const Staged staged = stage(write.bytes.size());
    keep(staged.block);
    std::ranges::copy(write.bytes, staged.bytes().begin());
    const VkBuffer from = staged.block->buffer.get();
    if (resource.is_buffer()) {
      const VkBufferCopy copy{staged.offset, region.first, region.count};
      return vk.CmdCopyBuffer(list(), from, resource.real<VkBuffer>(), 1, &copy);
    }
    const VkBufferImageCopy copy = copy_for(resource, region, staged.offset);
    vk.CmdCopyBufferToImage(list(), from, resource.real<VkImage>(), kTarget, 1, &copy);
  }
  // Depth and stencil may share their memory.
  if (image_of(resource).planes > 1) full_barrier(gpu(), list());
}

// Twins are drawn on a command buffer before ours, and read at our end, so that the state which the
// program has set is never disturbed.
VkCommandBuffer Batch::prologue() {
  if (!std::exchange(has_prologue_, true)) begin_list(gpu(), lists_.lists[0]);
  return lists_.lists[0];
}

void Batch::submit(std::span<const SemaphoreUse> waits, std::span<const SemaphoreUse> signals) {
  bool has_twins = false;
  for (Read& each : reads) {
    if (!each.twin || !each.failure.empty()) continue;
    toolkit_.multisample.read(list(), *each.twin, each.staged);
    has_twins = true;
  }
  if (has_twins) full_barrier(gpu(), list());
  const auto lists = std::span(lists_.lists).subspan(has_prologue_ ? 0 : 1);
  for (const VkCommandBuffer each : lists)
    api::check(gpu().functions.EndCommandBuffer(each), "end a command buffer");
  toolkit_.staging.close_block();
  submit_to(gpu(), queue_, waits, lists, signals, lists_.fence.get());
  is_pending_ = true;
}

VkResult Batch::wait(std::chrono::nanoseconds patience) {
  const VkFence fence = lists_.fence.get();
  const VkResult result =
      gpu().functions.WaitForFences(gpu().device, 1, &fence, VK_TRUE, patience.count());
  if (result != VK_TIMEOUT) is_pending_ = false;
  return result;
}

void Batch::show(const Read& read, const std::function<void(ByteView)>& take) {
  const std::span<uint8_t> bytes = read.staged.bytes();
  if (read.twin) return take(packed_samples(*read.twin, bytes));
  for (size_t i = kWord - 1; read.has_spare_byte && i < bytes.size(); i += kWord) bytes[i] = 0;
  take(bytes);
}

}  // namespace fp::vk
