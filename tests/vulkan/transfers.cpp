// Every transfer command but the resolves, and images of every shape.
#include <algorithm>
#include <bit>

#include "kit/kit.h"
#include "spirv/shapes.comp.h"

namespace scenes {
namespace {

// Words in rows, from the word `first` on.
struct Rows {
  Words& words;
  uint32_t first, pitch;
};

void model_rows(const Rows& to, const Rows& from, VkExtent3D extent) {
  for (uint32_t y = 0; y < extent.height; ++y)
    std::copy_n(&from.words[from.first + y * from.pitch], extent.width,
                &to.words[to.first + y * to.pitch]);
}

SCENE(buffer_transfers) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1, 64)});
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  Kit::begin();
  Commands& list = kit.commands();
  const auto wrote = [&](const Words& given, uint32_t first) {
    list.barrier();
    words.model(given, first);
    words.expect("transfer", first, count_of(given));
  };
  vkCmdFillBuffer(list, words, 8, 16, 7);
  wrote(Words(4, 7), 2);
  vkCmdFillBuffer(list, words, 200, VK_WHOLE_SIZE, 8);
  wrote(Words(14, 8), 50);
  vkCmdUpdateBuffer(list, words, 16, 12, series(900, 3).data());
  wrote(series(900, 3), 4);
  list.copy(words, source, 20, 3, 5);
  list.copy(words, words, 30, 0, 10);
  const VkBufferCopy2 regions[] = {
      {.sType = VK_STRUCTURE_TYPE_BUFFER_COPY_2, .srcOffset = 0, .dstOffset = 240, .size = 8},
      {.sType = VK_STRUCTURE_TYPE_BUFFER_COPY_2, .srcOffset = 32, .dstOffset = 4, .size = 12}};
  const VkCopyBufferInfo2 info{.sType = VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2,
                               .srcBuffer = source,
                               .dstBuffer = words,
                               .regionCount = count_of(regions),
                               .pRegions = regions};
  vkCmdCopyBuffer2(list, &info);
  words.model(source.range(0, 2), 60);
  wrote(source.range(8, 3), 1);
  kit.run(list);
  kit.end();
}

// Each command in its first form and in its second, with offsets and padded rows.
SCENE(image_copies) {
  constexpr VkExtent3D kPatch{4, 3, 1};
  constexpr Part kFrom{.slice = 1}, kTo{.mip = 1, .slice = 2};
  Kit kit;
  Image& a = kit.image("a", {.slices = 2, .layout = kGeneral});
  Image& b = kit.image("b", {.mips = 2, .slices = 3, .layout = kGeneral});
  Buffer& source = kit.buffer("source", {.words = series(100, 64)});
  Buffer& result = kit.buffer("result", {.words = series(1, 64)});
  Kit::begin();
  Commands& list = kit.commands();
  for (const int32_t form : {1, 2}) {
    const uint32_t shift = form;
    const VkBufferImageCopy in{.bufferOffset = shift * 16UL,
                               .bufferRowLength = 8,
                               .imageSubresource = a.layers(kFrom),
                               .imageOffset = {form, 1, 0},
                               .imageExtent = kPatch};
    const VkImageCopy across{.srcSubresource = a.layers(kFrom),
                             .dstSubresource = b.layers(kTo),
                             .dstOffset = {0, form, 0},
                             .extent = kPatch};
    const VkBufferImageCopy out{.bufferOffset = shift * 80UL,
                                .bufferRowLength = 6,
                                .imageSubresource = b.layers(kTo),
                                .imageExtent = kPatch};
    const auto second_form = [](const VkBufferImageCopy& of) {
      return VkBufferImageCopy2{.sType = VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2,
                                .bufferOffset = of.bufferOffset,
                                .bufferRowLength = of.bufferRowLength,
                                .imageSubresource = of.imageSubresource,
                                .imageOffset = of.imageOffset,
                                .imageExtent = of.imageExtent};
    };
    const VkBufferImageCopy2 in2 = second_form(in), out2 = second_form(out);
    const VkImageCopy2 across2{.sType = VK_STRUCTURE_TYPE_IMAGE_COPY_2,
                               .srcSubresource = across.srcSubresource,
                               .dstSubresource = across.dstSubresource,
                               .dstOffset = across.dstOffset,
                               .extent = kPatch};

    const VkCopyBufferToImageInfo2 upload{.sType = VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2,
                                          .srcBuffer = source,
                                          .dstImage = a,
                                          .dstImageLayout = kGeneral,
                                          .regionCount = 1,
                                          .pRegions = &in2};
    form == 1 ? vkCmdCopyBufferToImage(list, source, a, kGeneral, 1, &in)
              : vkCmdCopyBufferToImage2(list, &upload);
    list.barrier();
    model_rows({.words = a.at(kFrom), .first = kSide + shift, .pitch = kSide},
               {.words = source.words, .first = shift * 4, .pitch = 8}, kPatch);
    a.expect("transfer", kFrom);

    const VkCopyImageInfo2 copy{.sType = VK_STRUCTURE_TYPE_COPY_IMAGE_INFO_2,
                                .srcImage = a,
                                .srcImageLayout = kGeneral,
                                .dstImage = b,
                                .dstImageLayout = kGeneral,
                                .regionCount = 1,
                                .pRegions = &across2};
    form == 1 ? vkCmdCopyImage(list, a, kGeneral, b, kGeneral, 1, &across)
              : vkCmdCopyImage2(list, &copy);
    list.barrier();
    model_rows({.words = b.at(kTo), .first = shift * 8, .pitch = 8},
               {.words = a.at(kFrom), .pitch = kSide}, kPatch);
    b.expect("transfer", kTo);

    const VkCopyImageToBufferInfo2 download{.sType = VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2,
                                            .srcImage = b,
                                            .srcImageLayout = kGeneral,
                                            .dstBuffer = result,
                                            .regionCount = 1,
                                            .pRegions = &out2};
    form == 1 ? vkCmdCopyImageToBuffer(list, b, kGeneral, result, 1, &out)
              : vkCmdCopyImageToBuffer2(list, &download);
    list.barrier();
    model_rows({.words = result.words, .first = shift * 20, .pitch = 6},
               {.words = b.at(kTo), .pitch = 8}, kPatch);
    result.expect("transfer", shift * 20, 2 * 6 + kPatch.width);
  }
  kit.run(list);
  kit.end();
}

// They enlarge, since a blit that halves samples exactly between two texels.
SCENE(blits) {
  Kit kit;
  Image& mips = kit.image("mips", {.mips = 3, .layout = kCopyTo});
  Kit::begin();
  Commands& list = kit.commands();
  for (const uint32_t mip : {1, 0}) {
    const Part from{.mip = mip + 1}, to{.mip = mip};
    const int32_t side = static_cast<int32_t>(kSide >> mip);
    const VkOffset3D small{side / 2, side / 2, 1}, large{side, side, 1};
    list.move(mips, kCopyFrom, from.mip);
    const VkImageBlit region{.srcSubresource = mips.layers(from),
                             .srcOffsets = {{}, small},
                             .dstSubresource = mips.layers(to),
                             .dstOffsets = {{}, large}};
    const VkImageBlit2 region2{.sType = VK_STRUCTURE_TYPE_IMAGE_BLIT_2,
                               .srcSubresource = mips.layers(from),
                               .srcOffsets = {{}, small},
                               .dstSubresource = mips.layers(to),
                               .dstOffsets = {{}, large}};
    const VkBlitImageInfo2 info{.sType = VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2,
                                .srcImage = mips,
                                .srcImageLayout = kCopyFrom,
                                .dstImage = mips,
                                .dstImageLayout = kCopyTo,
                                .regionCount = 1,
                                .pRegions = &region2,
                                .filter = VK_FILTER_NEAREST};
    mip == 1 ? vkCmdBlitImage(list, mips, kCopyFrom, mips, kCopyTo, 1, &region, VK_FILTER_NEAREST)
             : vkCmdBlitImage2(list, &info);
    for (int32_t texel = 0; texel < side * side; ++texel)
      mips.at(to)[texel] = mips.at(from)[texel / side / 2 * (side / 2) + texel % side / 2];
    mips.expect("transfer", to);
  }
  kit.run(list);
  kit.end();
}

SCENE(clears) {
  Kit kit;
  Image& colour = kit.image("colour", {.mips = 3, .slices = 3, .layout = kCopyTo});
  Image& depth = kit.target(
      "depth", {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .usage = kCopied, .layout = kCopyTo});
  Kit::begin();
  Commands& list = kit.commands();
  const VkClearColorValue five = colour_of(5).color;
  const VkImageSubresourceRange rest{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                     .baseMipLevel = 1,
                                     .levelCount = VK_REMAINING_MIP_LEVELS,
                                     .baseArrayLayer = 1,
                                     .layerCount = VK_REMAINING_ARRAY_LAYERS};
  vkCmdClearColorImage(list, colour, kCopyTo, &five, 1, &rest);
  for (const uint32_t mip : {1, 2}) {
    for (const uint32_t slice : {1, 2}) {
      colour.fill(5, {.mip = mip, .slice = slice});
      colour.expect("transfer", {.mip = mip, .slice = slice});
    }
  }
  const VkClearDepthStencilValue value{.depth = 0.25F, .stencil = 9};
  for (const Part part : {kStencil, Part{}}) {
    const VkImageSubresourceRange plane{
        .aspectMask = depth.layers(part).aspectMask, .levelCount = 1, .layerCount = 1};
    vkCmdClearDepthStencilImage(list, depth, kCopyTo, &value, 1, &plane);
    list.barrier();
    depth.fill(part.plane ? value.stencil : std::bit_cast<uint32_t>(value.depth), part);
    depth.expect("transfer", part);
  }
  kit.run(list);
  kit.end();
}

// A shader reads each before and after a copy to it.
SCENE(shapes_of_images) {
  Kit kit({.features = {.textureCompressionBC = VK_TRUE}});
  Image& layers = kit.image("layers", {.mips = 2, .slices = 3});
  Image& cube = kit.image(
      "cube", {.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, .extent = {1, 1, 1}, .slices = 6});
  Image& volume = kit.image("volume", {.extent = {4, 4, 4}, .mips = 2});
  Image& blocks = kit.image("blocks", {.format = VK_FORMAT_BC1_RGBA_UNORM_BLOCK, .mips = 3});
  Buffer& seen = kit.buffer("seen", {.words = Words(4)});
  const Buffer& source = kit.buffer("source", {.words = series(100, 64)});
  // Two blocks, whose texels all have the first colour: red in one, and blue in the other.
  const Buffer& flat = kit.buffer("flat", {.words = {0xf800, 0, 0x001f, 0}});
  constexpr Part kLayer{.mip = 1, .slice = 2}, kBottom{.slice = 3};

  std::vector<VkDescriptorSetLayoutBinding> bindings{usual_binding(kWords)};
  std::vector<Descriptor> descriptors{whole(kWords, seen)};
  for (const Image* each : {&layers, &cube, &volume, &blocks}) {
    const uint32_t number = count_of(bindings);
    bindings.emplace_back(usual_binding(kSampled)).binding = number;
    descriptors.emplace_back(kit.sampled(*each)).binding = number;
  }
  const Layout layout = kit.layout(bindings);
  const VkDescriptorSet set = kit.empty_set(layout);
  kit.write(set, descriptors);
  const VkPipeline shapes = kit.compute(shapes_comp, layout);
  const auto look = [&](const Commands& list, uint32_t block_colour) {
    vkCmdBindPipeline(list, kCompute, shapes);
    list.bind(kCompute, set, layout);
    list.dispatch({});
    seen.model({layers.at(kLayer)[3], cube.at(kBottom)[0], volume.at()[3 * 16 + 1], block_colour});
    seen.expect("output");
  };
  const auto upload = [](const Commands& list, const Buffer& from, Image& image,
                         const VkBufferImageCopy& region) {
    list.move(image, kCopyTo);
    vkCmdCopyBufferToImage(list, from, image, kCopyTo, 1, &region);
    list.move(image, kRead);
  };
  const auto set_second_block = [&](const Commands& list, uint32_t first) {
    upload(list, flat, blocks,
           {.bufferOffset = first * 4UL,
            .imageSubresource = blocks.layers(),
            .imageOffset = {4, 0, 0},
            .imageExtent = {4, 4, 1}});
    std::copy_n(&flat.words[first], 2, &blocks.at()[2]);
    blocks.expect("transfer");
  };
  Commands& before = kit.commands();
  set_second_block(before, 0);
  kit.run(before);
  Kit::begin();
  Commands& list = kit.commands();
  look(list, 0xff0000ff);
  for (const auto& [image, part] :
       {std::pair{&layers, kLayer}, {&cube, kBottom}, {&volume, Part{}}}) {
    upload(list, source, *image,
           {.imageSubresource = image->layers(part), .imageExtent = image->extent(part.mip)});
    image->at(part) = source.range(0, count_of(image->at(part)));
    image->expect("transfer", part);
  }
  set_second_block(list, 2);
  look(list, 0xffff0000);
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
