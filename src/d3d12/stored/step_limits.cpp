#include "d3d12/stored/step_limits.h"

#include "base/error.h"
#include "d3d12/interpret/subresources.h"

namespace fp {
namespace {

constexpr uint64_t kLargestMemory = kMiB * kMiB;
constexpr uint64_t kLongestSide = 65536;
constexpr uint64_t kMostMips = 17;
constexpr uint64_t kMostSamples = 64;
constexpr uint64_t kMostDescriptors = uint64_t{1} << 26;

void at_most(uint64_t limit, uint64_t value, std::string_view what, ObjectId object) {
  if (value <= limit) return;
  bad_input("the capture is damaged: object {} has {} {}, and the limit is {}",
            std::to_underlying(object), value, what, limit);
}

void check(const ResourceInfo& info) {
  const D3D12_RESOURCE_DESC& desc = info.desc;
  if (is_buffer(desc)) {
    at_most(kLargestMemory, desc.Width, "bytes", info.id);
  } else {
    at_most(kLongestSide, std::max<uint64_t>(desc.Width, desc.Height), "texels a side", info.id);
  }
  at_most(kMostMips, desc.MipLevels, "mips", info.id);
  at_most(kMostSamples, desc.SampleDesc.Count, "samples", info.id);
}

}  // namespace

void check_limits(steps::Kind kind, ByteView bytes) {
  if (kind == steps::Kind::Resource) {
    check(unpacked<steps::Resource>(bytes).info);
  } else if (kind == steps::Kind::Heap) {
    const auto heap = unpacked<steps::Heap>(bytes);
    at_most(kLargestMemory, heap.desc.SizeInBytes, "bytes", heap.id);
  } else if (kind == steps::Kind::DescriptorHeap) {
    const DescriptorHeapInfo heap = unpacked<steps::DescriptorHeap>(bytes).info;
    at_most(kMostDescriptors, heap.desc.NumDescriptors, "descriptors", heap.id);
  }
}

}  // namespace fp
