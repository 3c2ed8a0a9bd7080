#include "d3d12/player/transfers.h"

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/player/multisample_copies.h"
#include "d3d12/player/texture_copy.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// Uploads are never refused for their size; this only limits what is kept for reuse.
constexpr uint64_t kKeptUploadBytes = 256 * kMiB;

// The resource's description, once the region is known to lie within it.
D3D12_RESOURCE_DESC checked_desc(ID3D12Resource* resource, const Region& region) {
  D3D12_RESOURCE_DESC desc{};
  resource->GetDesc(&desc);
  if (!is_buffer(desc) && plane_layout(desc.Format, 0).block_bytes == 0) {
    runtime_failed("a texture of the format {} cannot be copied, as its layout is not public",
                   format_name(desc.Format));
  }
  if (region.subresource >= subresource_count(desc)) {
    bad_input("subresource {} cannot be copied, as the resource has only {}", region.subresource,
              subresource_count(desc));
  }
  const uint64_t extent = whole_subresource(region.resource, desc, region.subresource).count;
  if (region.count == 0 || region.first > extent || region.count > extent - region.first) {
    bad_input("{} {} from {} on cannot be copied out of {}", region.count,
              is_buffer(desc) ? "bytes" : "slices", region.first, extent);
  }
  return desc;
}

StagedRows buffer_row(const D3D12_RESOURCE_DESC& desc, const Region& region) {
  return {.shape = shape_of(desc, region), .row_pitch = region.count, .layer_pitch = region.count};
}

void zero_unused_depth_bits(Bytes& texels) {
  for (size_t top = 3; top < texels.size(); top += 4) texels[top] = 0;
}

}  // namespace

struct TransferTools::State {
  State(const Gpu& device, uint64_t budget)
      : gpu(device),
        quirks(find_copy_quirks(gpu.device())),
        readback(gpu, D3D12_HEAP_TYPE_READBACK, budget),
        upload(gpu, D3D12_HEAP_TYPE_UPLOAD, std::min(budget, kKeptUploadBytes)),
        pipelines(gpu),
        views(gpu) {}

  Gpu gpu;
  CopyQuirks quirks;
  StagingPool readback;
  StagingPool upload;
  SamplePipelines pipelines;
  ShaderViewPool views;
};

TransferTools::TransferTools(const Gpu& gpu, uint64_t budget)
    : state_(std::make_unique<State>(gpu, budget)) {}

TransferTools::~TransferTools() = default;

StagingPool& TransferTools::readback() { return state_->readback; }

struct Transfers::State {
  State(TransferTools::State& shared, D3D12_COMMAND_LIST_TYPE queue_type, uint64_t readback_bytes)
      : tools(shared),
        readback(tools.readback, readback_bytes),
        upload(tools.upload, 0),
        multisample(tools.gpu, tools.quirks, tools.pipelines, tools.views, queue_type) {}

  StagedRows copy_out(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                      const D3D12_RESOURCE_DESC& desc, const Region& region, auto place) {
    if (is_buffer(desc)) {
      StagedRows rows = buffer_row(desc, region);
      place(rows);
      list->CopyBufferRegion(rows.buffer, rows.offset, resource, region.first, region.count);
      return rows;
    }
    TextureCopy copy(tools.gpu.device(), tools.quirks, desc, region);
    place(copy.rows());
    copy.read(list, resource);
    return copy.rows();
  }

  size_t add_read(const StagedRows& rows) {
    const std::lock_guard lock(mutex);
    reads.push_back(rows);
    return reads.size() - 1;
  }

  TransferTools::State& tools;
  std::mutex mutex;
  StagingArena readback;
  StagingArena upload;
  MultisampleCopies multisample;
  std::vector<StagedRows> reads;
};

Transfers::Transfers(TransferTools& tools, D3D12_COMMAND_LIST_TYPE queue_type,
                     uint64_t readback_bytes)
    : state_(std::make_unique<State>(*tools.state_, queue_type, readback_bytes)) {}

Transfers::~Transfers() = default;

size_t Transfers::read(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                       const Region& region) {
  const D3D12_RESOURCE_DESC desc = checked_desc(resource, region);
  if (desc.SampleDesc.Count > 1) {
    std::unique_lock lock(state_->mutex);
    const StagedRows rows =
        state_->multisample.read(list, {resource, desc, region}, state_->readback);
    lock.unlock();
    return state_->add_read(rows);
  }
  return state_->add_read(state_->copy_out(list, resource, desc, region, [&](StagedRows& rows) {
    const std::lock_guard lock(state_->mutex);
    state_->readback.place(rows);
  }));
}

StagedRows Transfers::stage(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                            const Region& region, ID3D12Resource* buffer, uint64_t offset) {
  const auto place = [&](StagedRows& rows) {
    rows.buffer = buffer;
    rows.offset = align_up(offset, rows.offset_multiple);
  };
  return state_->copy_out(list, resource, checked_desc(resource, region), region, place);
}

size_t Transfers::read(ID3D12GraphicsCommandList* list, const StagedRows& staged) {
  StagedRows rows = staged;
  state_->readback.place(rows);
  list->CopyBufferRegion(rows.buffer, rows.offset, staged.buffer, staged.offset, rows.size());
  return state_->add_read(rows);
}

size_t Transfers::read_mapped(ID3D12Resource* buffer, const Region& region) {
  StagedRows rows = buffer_row(checked_desc(buffer, region), region);
  rows.buffer = buffer;
  rows.offset = region.first;
  return state_->add_read(rows);
}

void Transfers::write(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                      const Region& region, ByteView bytes) {
  const D3D12_RESOURCE_DESC desc = checked_desc(resource, region);
  if (const uint64_t size = shape_of(desc, region).bytes(); bytes.size() != size) {
    bad_input("{} bytes cannot fill a region of {} bytes", bytes.size(), size);
  }
  if (is_buffer(desc)) {
    StagedRows rows = buffer_row(desc, region);
    state_->upload.place(rows);
    rows.store(bytes);
    list->CopyBufferRegion(resource, region.first, rows.buffer, rows.offset, region.count);
  } else if (desc.SampleDesc.Count > 1) {
    state_->multisample.write(list, {resource, desc, region}, bytes, state_->upload);
  } else {
    TextureCopy copy(state_->tools.gpu.device(), state_->tools.quirks, desc, region);
    state_->upload.place(copy.rows());
    copy.rows().store(bytes);
    copy.write(list, resource);
  }
}

ID3D12CommandList* Transfers::close_prologue() { return state_->multisample.close_prologue(); }

ID3D12CommandList* Transfers::close_epilogue() { return state_->multisample.close_epilogue(); }

Bytes Transfers::bytes(size_t read) const {
  const StagedRows& rows = state_->reads.at(read);
  Bytes bytes = rows.load();
  if (rows.shape.format == DXGI_FORMAT_R24_UNORM_X8_TYPELESS) zero_unused_depth_bits(bytes);
  return bytes;
}

void Transfers::show(size_t read, const std::function<void(ByteView)>& to) const {
  const StagedRows& rows = state_->reads.at(read);
  if (!rows.is_tight() || rows.shape.format == DXGI_FORMAT_R24_UNORM_X8_TYPELESS)
    return to(bytes(read));
  rows.show(to);
}

}  // namespace fp
