#include "d3d12/record/description.h"

#include <bit>
#include <cstring>
#include <thread>

namespace fp::record {
namespace {

using Words = std::array<uint64_t, 8>;

// A sampler names no resource, and its description takes their place too.
struct Packed {
  DescriptorKind kind;
  uint8_t has_desc;
  uint16_t unused;
  uint32_t check;
  ObjectId resource, second;
  std::array<uint8_t, 40> desc;

  void* sampler() { return reinterpret_cast<uint8_t*>(this) + offsetof(Packed, resource); }

  uint32_t checksum() const {
    auto words = std::bit_cast<Words>(*this);
    words[0] = static_cast<uint32_t>(words[0]);
    uint64_t sum = 0;
    for (const uint64_t word : words) sum = std::rotl(sum, 27) + word;
    return (sum * 0x9e3779b97f4a7c15) >> 32;
  }
};
static_assert(sizeof(D3D12_SAMPLER_DESC2) == sizeof(Packed) - offsetof(Packed, resource));
static_assert(sizeof(D3D12_SHADER_RESOURCE_VIEW_DESC) == sizeof Packed::desc &&
              sizeof(D3D12_UNORDERED_ACCESS_VIEW_DESC) == sizeof Packed::desc);

}  // namespace

void Description::write(const Descriptor& descriptor) noexcept {
  Packed packed{descriptor.kind, descriptor.has_desc, 0, 0, descriptor.resource, descriptor.second};
  if (descriptor.kind == DescriptorKind::Sampler) {
    std::memcpy(packed.sampler(), &descriptor.sampler, sizeof descriptor.sampler);
  } else {
    std::memcpy(packed.desc.data(), &descriptor.srv, packed.desc.size());
  }
  packed.check = packed.checksum();
  const auto words = std::bit_cast<Words>(packed);
  for (size_t i = 0; i < words.size(); ++i) store(i, words[i]);
}

Descriptor Description::read() noexcept {
  constexpr int kTries = 8;
  for (int attempt = 0; attempt < kTries; ++attempt, std::this_thread::yield()) {
    Words words;
    for (size_t i = 0; i < words.size(); ++i) words[i] = load(i);
    auto packed = std::bit_cast<Packed>(words);
    if (packed.check != packed.checksum()) continue;
    Descriptor descriptor;
    std::memset(static_cast<void*>(&descriptor), 0, sizeof descriptor);  // It is compared as bytes.
    descriptor.kind = packed.kind;
    descriptor.has_desc = packed.has_desc != 0;
    if (packed.kind == DescriptorKind::Sampler) {
      std::memcpy(&descriptor.sampler, packed.sampler(), sizeof descriptor.sampler);
    } else {
      descriptor.resource = packed.resource;
      descriptor.second = packed.second;
      std::memcpy(&descriptor.srv, packed.desc.data(), packed.desc.size());
    }
    return descriptor;
  }
  return {};
}

}  // namespace fp::record
