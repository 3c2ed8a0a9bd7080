// How the kit makes resources, fills them and reads them back.
#include <algorithm>
#include <bit>
#include <cstring>

#include "kit/kit.h"
#include "spirv/samples.comp.h"

namespace scenes {
namespace {

constexpr VkBufferUsageFlags kBufferUsage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;

VkImageType type_of(const ImageDesc& desc) {
  return desc.extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

VkImageViewType view_type_of(const ImageDesc& desc) {
  if (desc.extent.depth > 1) return VK_IMAGE_VIEW_TYPE_3D;
  if (desc.flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) return VK_IMAGE_VIEW_TYPE_CUBE;
  return desc.slices > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

bool has_float_depth(const Image& image, Part part) {
  const VkFormat format = image.desc.format;
  return part.plane == 0 &&
         (format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D32_SFLOAT_S8_UINT);
}

Bytes mapped_bytes(const Buffer& buffer, size_t size) {
  const auto* const first = reinterpret_cast<const uint8_t*>(buffer.mapped);
  return {first, first + size};
}

}  // namespace

Buffer& Kit::unbound_buffer(const std::string& name, const BufferDesc& desc) {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = desc.words.size() * 4,
                          .usage = kBufferUsage | desc.more_usage};
  if (desc.addressed) info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (desc.concurrent && families.size() > 1) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = count_of(families);
    info.pQueueFamilyIndices = families.data();
  }
  const VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer, info);
  this->name(VK_OBJECT_TYPE_BUFFER, handle, name);
  return buffers_.emplace_back(Buffer{.name = name, .handle = handle, .words = desc.words});
}

Buffer& Kit::buffer(const std::string& name, const BufferDesc& desc) {
  Buffer& made = unbound_buffer(name, desc);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, made, &needs);
  made.memory = allocate(needs, desc.mapped, desc.addressed);
  ok(vkBindBufferMemory(device, made, made.memory, 0));
  if (desc.mapped) {
    made.mapped = map(made.memory);
    made.write(desc.words);
  } else {
    Commands& upload = commands();
    upload.copy(made, staging(bytes_of(desc.words)), 0, 0, count_of(desc.words));
    run(upload);
  }
  return made;
}

Buffer& Kit::staging(const Bytes& bytes) {
  Words words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return buffer("staging", {.words = words, .mapped = true});
}

bool Kit::offers(const ImageDesc& desc) const {
  VkImageFormatProperties most;
  return vkGetPhysicalDeviceImageFormatProperties(adapter, desc.format, type_of(desc), desc.tiling,
                                                  desc.usage, desc.flags, &most) == VK_SUCCESS &&
         (most.sampleCounts & desc.samples);
}

Image& Kit::image(const std::string& name, const ImageDesc& desc) {
  if (!offers(desc)) skip("the driver has no image such as " + name);
  const bool by_host = desc.layout == VK_IMAGE_LAYOUT_PREINITIALIZED;
  const VkImageLayout first = by_host ? desc.layout : VK_IMAGE_LAYOUT_UNDEFINED;
  Image& made = images_.emplace_back(
      Image{.name = name, .desc = desc, .layouts = std::vector(desc.mips, first)});
  made.handle = make(vkCreateImage, vkDestroyImage,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                      .flags = desc.flags,
                      .imageType = type_of(desc),
                      .format = desc.format,
                      .extent = desc.extent,
                      .mipLevels = desc.mips,
                      .arrayLayers = desc.slices,
                      .samples = desc.samples,
                      .tiling = desc.tiling,
                      .usage = desc.usage,
                      .initialLayout = first});
  this->name(VK_OBJECT_TYPE_IMAGE, made.handle, name);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, made, &needs);
  made.memory = allocate(needs, by_host);
  ok(vkBindImageMemory(device, made, made.memory, 0));
  if (desc.usage & ~kCopied) made.view = view(made, view_type_of(desc), made.all());
  if (desc.layout != first) fill(made);
  return made;
}

Image& Kit::target(const std::string& name, ImageDesc desc) {
  const Image like{.desc = desc};
  desc.usage |= like.is_depth() ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  if (desc.layout == kRead) desc.layout = like.target_layout();
  return image(name, desc);
}

VkImageView Kit::view(const Image& image, VkImageViewType type,
                      const VkImageSubresourceRange& range) {
  return make(vkCreateImageView, vkDestroyImageView,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               .image = image,
               .viewType = type,
               .format = image.desc.format,
               .subresourceRange = range});
}

void Kit::fill(Image& image) {
  Commands& upload = commands();
  upload.move(image, kCopyTo);
  for (uint32_t mip = 0; mip < image.desc.mips; ++mip) {
    for (uint32_t slice = 0; slice < image.desc.slices; ++slice) {
      image.at({.mip = mip, .slice = slice});
      if (image.has_stencil()) image.at({.mip = mip, .slice = slice, .plane = 1});
    }
  }
  for (auto& [part, words] : image.parts) {
    for (uint32_t& word : words) {
      word = next_texel_++;
      if (has_float_depth(image, part))
        word = std::bit_cast<uint32_t>(static_cast<float>(word % kTexels) / kTexels);
    }
    const VkBufferImageCopy region{.imageSubresource = image.layers(part),
                                   .imageExtent = image.extent(part.mip)};
    vkCmdCopyBufferToImage(upload, staging(bytes_of(words, image.width_of_word(part))), image,
                           kCopyTo, 1, &region);
    upload.barrier();
  }
  upload.move(image, image.desc.layout);
  run(upload);
}

void Kit::discard(Buffer& buffer) {
  destroy(buffer.handle);
  destroy(buffer.memory);
  buffer.words.clear();
}

void Kit::discard(Image& image) {
  if (image.view) destroy(image.view);
  destroy(image.handle);
  destroy(image.memory);
  image.parts.clear();
}

Bytes Kit::read(const Buffer& buffer) {
  if (buffer.mapped) return mapped_bytes(buffer, buffer.size());
  Buffer& copy = staging(Bytes(buffer.size()));
  Commands& download = commands();
  download.barrier();
  download.copy(copy, buffer, 0, 0, count_of(buffer.words));
  run(download);
  return read(copy);
}

Bytes Kit::read(Image& image, Part part) {
  const size_t size = image.at(part).size() * image.width_of_word(part);
  Buffer& copy = staging(Bytes(size));
  Commands& download = commands();
  if (image.desc.samples > 1) {
    download.move(image, kRead);
    download.use(samples_comp, set({whole(kWords, copy), sampled(image)}));
    download.dispatch({.index = image.is_depth()}, 1, 4, image.desc.samples);
  } else {
    download.move(image, kCopyFrom);
    const VkBufferImageCopy region{.imageSubresource = image.layers(part),
                                   .imageExtent = image.extent(part.mip)};
    vkCmdCopyImageToBuffer(download, image, kCopyFrom, copy, 1, &region);
    download.barrier();
  }
  run(download);
  // The byte above a depth of 24 bits is undefined.
  if (image.desc.format == VK_FORMAT_D24_UNORM_S8_UINT && part.plane == 0)
    std::for_each_n(copy.mapped, size / 4, [](uint32_t& word) { word &= 0xffffff; });
  copy.words.clear();
  return mapped_bytes(copy, size);
}

void Kit::check() {
  // Reading adds buffers.
  for (size_t index = 0, count = buffers_.size(); index < count; ++index) {
    const Buffer& each = buffers_[index];
    if (!each.words.empty()) require_same(each.name, read(each), bytes_of(each.words));
  }
  for (Image& each : images_) {
    for (const auto& [part, words] : each.parts) {
      require_same(each.name + ", mip " + std::to_string(part.mip) + ", slice " +
                       std::to_string(part.slice) + ", plane " + std::to_string(part.plane),
                   read(each, part), bytes_of(words, each.width_of_word(part)));
    }
  }
}

}  // namespace scenes
