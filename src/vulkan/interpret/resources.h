// The parts of buffers and images, and what a view covers.
#pragma once

#include "model/action.h"
#include "model/range_map.h"
#include "model/region.h"
#include "vulkan/interpret/formats.h"
#include "vulkan/interpret/object.h"

namespace fp::vk {

// A volume's slices are those of its depth, at the first mip.
struct ImagePart {
  uint32_t mip = 0;
  uint32_t mips = 1;
  uint32_t slice = 0;
  uint32_t slices = 1;
  uint32_t planes = 1;  // A bit for each.

  bool operator==(const ImagePart&) const = default;
};

// What a call does with a part of a resource.
struct Access {
  Object* resource = nullptr;
  Role role{};
  bool writes = false;
  bool fills = false;                     // Nothing that was there before is left, or is read.
  Range bytes;                            // Of a buffer.
  ImagePart part;                         // Of an image.
  VkFormat format = VK_FORMAT_UNDEFINED;  // Its view's.
  VkImageLayout layout{};                 // In which a transfer says that it finds an image.

  explicit operator bool() const { return resource != nullptr; }
};

// The facts of an image.
struct Image {
  explicit Image(const Object& image);

  bool is_volume() const { return info.imageType == VK_IMAGE_TYPE_3D; }
  uint32_t subresources() const { return info.mipLevels * info.arrayLayers * planes; }
  uint32_t index_of(SubresourcePlace place) const {
    return place.mip + info.mipLevels * (place.plane * info.arrayLayers + place.slice);
  }
  SubresourcePlace place_of(uint32_t subresource) const;
  VkExtent3D extent_at(uint32_t mip, uint32_t plane = 0) const;
  // Cut down to what there is.
  ImagePart part_of(const VkImageSubresourceRange& range) const;

  void for_each(const ImagePart& part, auto take_subresource) const {
    const uint32_t first = is_volume() ? 0 : part.slice;
    const uint32_t end = is_volume() ? 1 : part.slice + part.slices;
    for (uint32_t plane = 0; plane < planes; ++plane) {
      for (uint32_t slice = first; (part.planes >> plane & 1) != 0 && slice < end; ++slice) {
        for (uint32_t mip = part.mip; mip < part.mip + part.mips; ++mip)
          take_subresource(index_of({mip, slice, plane}));
      }
    }
  }

  const VkImageCreateInfo& info;
  uint32_t planes = 1;
};

inline const Image& image_of(const Object& image) { return image.facts<Image>(); }
inline uint64_t size_of_buffer(const Object& buffer) {
  return buffer.as<VkBufferCreateInfo>()->size;
}

// A copy takes a whole subresource, even of a volume.
Region whole_subresource(const Object& image, uint32_t subresource);
// Throws an Error if the region is not one of that resource.
Shape shape_of(const Object& resource, const Region& region);
std::vector<Region> regions_of(const Access& access);

// Each has no resource where its object is null, or it covers nothing. They only read.
Access buffer_access(Object* buffer, uint64_t offset, uint64_t size, Role role);
Access image_access(Object* image, const VkImageSubresourceRange& range, Role role);
// Of an image's view or a buffer's.
Access view_access(const Object* view, Role role);

inline Access as_write(Access access, bool fills = false) {
  access.writes = true;
  access.fills = fills;
  return access;
}

}  // namespace fp::vk
