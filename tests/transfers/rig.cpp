#include "rig.h"

#include <algorithm>

#include "d3d12/player/multisample_twin.h"
#include "format/texel_format.h"

namespace fp {

void expect(bool holds, std::string_view what) {
  if (!holds) throw std::logic_error(text("expected that {}", what));
}

void expect_bytes(ByteView found, ByteView wanted, std::string_view what) {
  expect(found.size() == wanted.size(),
         text("{} has {} bytes, not {}", what, wanted.size(), found.size()));
  const auto [is, should] = std::ranges::mismatch(found, wanted);
  if (is == found.end()) return;
  expect(false,
         text("byte {} of {} is {:#04x}, not {:#04x}", is - found.begin(), what, *should, *is));
}

Bytes random_bytes(std::mt19937& random, uint64_t size) {
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

bool is_depth(DXGI_FORMAT format) {
  return has_stencil(format) || format == DXGI_FORMAT_D32_FLOAT || format == DXGI_FORMAT_D16_UNORM;
}

D3D12_RESOURCE_DESC texture_2d(DXGI_FORMAT format, uint32_t width, uint32_t height,
                               uint32_t samples) {
  D3D12_RESOURCE_DESC desc{.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                           .Width = width,
                           .Height = height,
                           .DepthOrArraySize = 1,
                           .MipLevels = 1,
                           .Format = format,
                           .SampleDesc = {.Count = samples}};
  if (is_depth(format)) {
    desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL | D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE;
  } else if (samples > 1) {
    desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  }
  return desc;
}

void Rig::need(DXGI_FORMAT format, D3D12_FORMAT_SUPPORT1 support, std::string_view what) const {
  D3D12_FEATURE_DATA_FORMAT_SUPPORT data{format};
  if (FAILED(gpu.device()->CheckFeatureSupport(D3D12_FEATURE_FORMAT_SUPPORT, &data, sizeof data)) ||
      !(data.Support1 & support)) {
    throw Skip{text("the runtime has no {} of {}", what, format_name(format))};
  }
}

void Rig::need_samples(DXGI_FORMAT format, uint32_t samples) const {
  D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS data{format, samples};
  if (FAILED(gpu.device()->CheckFeatureSupport(D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &data,
                                               sizeof data)) ||
      data.NumQualityLevels == 0) {
    throw Skip{text("the runtime has no {} with {} samples", format_name(format), samples)};
  }
}

Subject Rig::texture(const D3D12_RESOURCE_DESC& desc) const {
  return {gpu.make_resource("making a texture", D3D12_HEAP_TYPE_DEFAULT, desc,
                            D3D12_RESOURCE_STATE_COMMON),
          desc};
}

Subject Rig::buffer(uint64_t size) const {
  Subject subject{gpu.make_buffer(D3D12_HEAP_TYPE_DEFAULT, size)};
  subject.resource->GetDesc(&subject.desc);
  return subject;
}

Submission::Submission(Rig& rig, D3D12_COMMAND_LIST_TYPE type, uint64_t readback_bytes)
    : rig_(rig), type_(type), own_(rig.gpu, type), transfers_(rig.tools, type, readback_bytes) {}

void Submission::move(Subject& subject, D3D12_RESOURCE_STATES state) const {
  if (state == subject.state) return;
  transition(list(), subject.resource.get(), std::exchange(subject.state, state), state);
}

void Submission::write(Subject& subject, const Region& region, ByteView bytes) {
  move(subject, D3D12_RESOURCE_STATE_COPY_DEST);
  transfers_.write(list(), subject.resource.get(), region, bytes);
}

size_t Submission::read(Subject& subject, const Region& region) {
  move(subject, D3D12_RESOURCE_STATE_COPY_SOURCE);
  return transfers_.read(list(), subject.resource.get(), region);
}

void Submission::expect(Subject& subject, const Region& region, Bytes wanted) {
  expectations_.push_back({read(subject, region), std::move(wanted),
                           text("subresource {} from {} on, with {} samples", region.subresource,
                                region.first, subject.desc.SampleDesc.Count)});
}

void Submission::run() {
  ID3D12Device* const device = rig_.gpu.device();
  const D3D12_COMMAND_QUEUE_DESC queue_desc{.Type = type_};
  Com<ID3D12CommandQueue> queue;
  check(device->CreateCommandQueue(&queue_desc, queue.iid(), queue.out()), "making a queue");
  Com<ID3D12Fence> fence;
  check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence.iid(), fence.out()), "making a fence");

  check(list()->Close(), "closing the list");
  std::vector<ID3D12CommandList*> lists{transfers_.close_prologue(), list(),
                                        transfers_.close_epilogue()};
  std::erase(lists, nullptr);
  queue->ExecuteCommandLists(static_cast<UINT>(lists.size()), lists.data());
  check(queue->Signal(fence.get(), 1), "signalling");
  fp::expect(wait_for_fence(fence.get(), 1, std::chrono::minutes(1)), "the GPU finishes");
  for (const auto& [read, wanted, what] : expectations_) {
    expect_bytes(transfers_.bytes(read), wanted, what);
  }
}

}  // namespace fp
