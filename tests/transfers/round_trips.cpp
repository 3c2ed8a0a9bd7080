// Seeded bytes are written to every subresource, and must all come back.
#include <algorithm>
#include <bit>
#include <cstring>

#include "cases.h"
#include "format/texel_format.h"

namespace fp {
namespace {

std::span<uint32_t> words_of(Bytes& bytes) {
  return {reinterpret_cast<uint32_t*>(bytes.data()), bytes.size() / sizeof(uint32_t)};
}

// Any bits for colour and stencil; for depth, what a depth buffer can hold.
Bytes contents(std::mt19937& random, const Subject& subject, const Region& region) {
  Bytes bytes = random_bytes(random, subject.size(region));
  if (!(subject.desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL)) return bytes;
  const DXGI_FORMAT plane = shape_of(subject.desc, region).format;
  if (plane == DXGI_FORMAT_R16_UNORM || plane == DXGI_FORMAT_R16_TYPELESS) return bytes;
  if (plane == DXGI_FORMAT_R8_UINT) return bytes;
  constexpr auto kSmallest = std::bit_cast<uint32_t>(std::numeric_limits<float>::min());
  for (uint32_t& word : words_of(bytes)) {
    word = plane == DXGI_FORMAT_R24_UNORM_X8_TYPELESS
               ? word & 0xffffff
               : kSmallest + word % (std::bit_cast<uint32_t>(1.0F) - kSmallest);
  }
  return bytes;
}

std::vector<Bytes> fill(Submission& submission, Subject& subject, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Bytes> written;
  for (uint32_t index = 0; index < subresource_count(subject.desc); ++index) {
    written.push_back(contents(random, subject, subject.whole(index)));
    submission.write(subject, subject.whole(index), written.back());
  }
  return written;
}

void expect_all(Submission& submission, Subject& subject, const std::vector<Bytes>& wanted) {
  for (uint32_t index = 0; index < wanted.size(); ++index) {
    submission.expect(subject, subject.whole(index), wanted[index]);
  }
}

void round_trip(Rig& rig, const D3D12_RESOURCE_DESC& desc,
                D3D12_COMMAND_LIST_TYPE queue = D3D12_COMMAND_LIST_TYPE_DIRECT) {
  Subject subject = rig.texture(desc);
  Submission submission(rig, queue);
  expect_all(submission, subject, fill(submission, subject, desc.Format));
  submission.run();
}

// Runtimes answer for the formats that a view can have.
DXGI_FORMAT typed(DXGI_FORMAT format) {
  const std::string_view name = format_name(format);
  if (!name.ends_with("TYPELESS")) return format;
  if (format == DXGI_FORMAT_R24G8_TYPELESS) return DXGI_FORMAT_D24_UNORM_S8_UINT;
  if (format == DXGI_FORMAT_R32G8X24_TYPELESS) return DXGI_FORMAT_D32_FLOAT_S8X24_UINT;
  for (const char* suffix : {"UNORM", "FLOAT", "UF16"}) {
    const std::string_view family = name.substr(0, name.rfind('_'));
    if (const auto member = format_named(text("{}_{}", family, suffix))) return *member;
  }
  return format;
}

// With the depth flag too, for the colour formats that can stand for depth.
std::vector<D3D12_RESOURCE_DESC> as_colour_and_depth(D3D12_RESOURCE_DESC desc) {
  std::vector<D3D12_RESOURCE_DESC> descs{desc};
  desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
  if (desc.Format == DXGI_FORMAT_R32_TYPELESS || desc.Format == DXGI_FORMAT_R16_TYPELESS) {
    descs.push_back(desc);
  }
  return descs;
}

}  // namespace

void array_round_trip(Rig& rig, DXGI_FORMAT format) {
  rig.need(typed(format), D3D12_FORMAT_SUPPORT1_TEXTURE2D, "2D textures");
  // Rows are wider than their alignment, and mips end smaller than a compressed block.
  D3D12_RESOURCE_DESC desc = texture_2d(format, 276, 20);
  const bool video = !is_depth(format) && plane_count(format) > 1;
  desc.DepthOrArraySize = 3;
  desc.MipLevels = video ? 1 : 9;
  for (const auto& variant : as_colour_and_depth(desc)) round_trip(rig, variant);
}

void line_round_trip(Rig& rig, DXGI_FORMAT format) {
  rig.need(format, D3D12_FORMAT_SUPPORT1_TEXTURE1D, "1D textures");
  D3D12_RESOURCE_DESC desc = texture_2d(format, 301, 1);
  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE1D;
  desc.DepthOrArraySize = 2;
  desc.MipLevels = 3;
  round_trip(rig, desc);
}

void volume_round_trip(Rig& rig, DXGI_FORMAT format) {
  rig.need(format, D3D12_FORMAT_SUPPORT1_TEXTURE3D, "volumes");
  D3D12_RESOURCE_DESC desc = texture_2d(format, 20, 12);
  desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  desc.DepthOrArraySize = 33;
  desc.MipLevels = 4;
  Subject volume = rig.texture(desc);
  Submission submission(rig);
  std::vector<Bytes> wanted = fill(submission, volume, 1);
  submission.move(volume, D3D12_RESOURCE_STATE_COPY_SOURCE);

  std::mt19937 random(2);
  for (uint32_t mip = 0; mip < desc.MipLevels; ++mip) {
    const Region middle{.subresource = mip, .first = 1, .count = 2};
    const Bytes slices = contents(random, volume, middle);
    submission.write(volume, middle, slices);
    submission.expect(volume, middle, slices);
    std::memcpy(&wanted[mip][slices.size() / 2], slices.data(), slices.size());
  }
  expect_all(submission, volume, wanted);
  submission.run();
}

void samples_round_trip(Rig& rig, DXGI_FORMAT format) {
  rig.need(typed(format), D3D12_FORMAT_SUPPORT1_RENDER_TARGET | D3D12_FORMAT_SUPPORT1_DEPTH_STENCIL,
           "targets");
  rig.need_samples(typed(format), 4);
  D3D12_RESOURCE_DESC desc = texture_2d(format, 71, 9, 4);
  desc.DepthOrArraySize = 2;
  for (const auto& variant : as_colour_and_depth(desc)) round_trip(rig, variant);
}

// Every 16-bit pattern, so every NaN, denormal and -128 of the narrow formats. Of 32-bit colour,
// every exponent and sign with a mantissa of 0 and of 1; of 24-bit depth, both ends and the middle.
void every_pattern(Rig& rig, DXGI_FORMAT format) {
  rig.need_samples(format, 4);
  Subject subject = rig.texture(texture_2d(format, 128, 128, 4));
  Bytes bytes(subject.size(subject.whole()));
  uint32_t count = 0;
  for (uint32_t& word : words_of(bytes)) {
    if (format == DXGI_FORMAT_D24_UNORM_S8_UINT) {
      word = (count / 16384 * 0x400000 + count % 16384 - 8192) & 0xffffff;
    } else if (plane_layout(format, 0).block_bytes > 2) {
      word = count << 23 | count >> 9;
    } else {
      word = (count * 2 + 1) << 16 | count * 2;
    }
    ++count;
  }
  Submission submission(rig);
  submission.write(subject, subject.whole(), bytes);
  submission.expect(subject, subject.whole(), bytes);
  submission.run();
}

void one_plane_alone(Rig& rig, DXGI_FORMAT format) {
  rig.need_samples(format, 4);
  std::mt19937 random(3);
  for (const uint32_t samples : {1, 4}) {
    Subject subject = rig.texture(texture_2d(format, 13, 5, samples));
    Submission first(rig);
    std::vector<Bytes> wanted = fill(first, subject, 4);
    first.run();
    for (const uint32_t plane : {0, 1}) {
      Submission next(rig);
      wanted[plane] = contents(random, subject, subject.whole(plane));
      next.write(subject, subject.whole(plane), wanted[plane]);
      expect_all(next, subject, wanted);
      next.run();
    }
  }
}

void other_queues(Rig& rig, DXGI_FORMAT /*format*/) {
  for (const auto queue : {D3D12_COMMAND_LIST_TYPE_COMPUTE, D3D12_COMMAND_LIST_TYPE_COPY}) {
    for (const auto format : {DXGI_FORMAT_R16G16B16A16_FLOAT, DXGI_FORMAT_BC1_UNORM,
                              DXGI_FORMAT_D32_FLOAT_S8X24_UINT}) {
      round_trip(rig, texture_2d(format, 24, 8), queue);
    }
  }
  rig.need_samples(DXGI_FORMAT_R8G8B8A8_UNORM, 4);
  Subject subject = rig.texture(texture_2d(DXGI_FORMAT_R8G8B8A8_UNORM, 24, 8, 4));
  Submission direct(rig);
  const std::vector<Bytes> written = fill(direct, subject, 5);
  direct.run();
  Submission compute(rig, D3D12_COMMAND_LIST_TYPE_COMPUTE);
  expect_all(compute, subject, written);
  compute.run();
}

}  // namespace fp
