#include "d3d12/player/multisample_copies.h"

#include <utility>

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "format/texel_format.h"

namespace fp {
namespace {

using List = ID3D12GraphicsCommandList;
using Subject = MultisampleCopies::Subject;

constexpr int32_t kStencilBits = 8;

// A load of 24-bit depth goes through a float, and one rounding error there merges two values. So
// the depth test chooses among the estimate's neighbours.
constexpr int32_t kDepth24Neighbours[] = {-2, -1, 1, 2};

constexpr TwinFormat kFoundDepth{.resource = DXGI_FORMAT_R32_UINT,
                                 .shader_view = DXGI_FORMAT_R32_UINT,
                                 .target_view = DXGI_FORMAT_R32_UINT,
                                 .channels = {.widths = {32}}};

uint32_t plane_of(const Subject& subject) {
  return place_of(subject.desc, subject.region.subresource).plane;
}

// Shaders address whole words, and each sample through a root descriptor of its own.
StagedRows sample_rows(const Subject& subject) {
  StagedRows rows{.shape = shape_of(subject.desc, subject.region)};
  rows.row_pitch = align_up(rows.shape.row_bytes, sizeof(uint32_t));
  rows.layer_pitch = align_up(rows.row_pitch * rows.shape.rows, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
  return rows;
}

SampleConstants constants_for(const TwinFormat& format, const StagedRows& rows) {
  return {.channels = format.channels,
          .encoding = format.encoding,
          .texel_bytes = static_cast<uint32_t>(rows.shape.row_bytes / rows.shape.width),
          .row_pitch = static_cast<uint32_t>(rows.row_pitch),
          .width = static_cast<uint32_t>(rows.shape.width)};
}

SamplePipeline drawing(SampleJob job, const Subject& subject, const TwinFormat& format) {
  return {job, format.target_view, subject.desc.SampleDesc.Count, subject.desc.SampleDesc.Quality};
}

SampleJob drawing_job(const TwinFormat& format) {
  if (format.aspect == SampleAspect::Depth) return SampleJob::DrawDepth;
  if (format.aspect == SampleAspect::Stencil) return SampleJob::DrawStencilBit;
  return format.encoding == SampleEncoding::Integer ? SampleJob::DrawIntegers
                                                    : SampleJob::DrawFloats;
}

void begin_drawing(List* list, ID3D12RootSignature* root_signature,
                   const D3D12_RESOURCE_DESC& desc) {
  const D3D12_VIEWPORT viewport{.Width = static_cast<float>(desc.Width),
                                .Height = static_cast<float>(desc.Height),
                                .MaxDepth = 1};
  const D3D12_RECT scissor{0, 0, static_cast<LONG>(desc.Width), static_cast<LONG>(desc.Height)};
  list->SetGraphicsRootSignature(root_signature);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list->RSSetViewports(1, &viewport);
  list->RSSetScissorRects(1, &scissor);
}

void draw_sample(List* list, const SampleConstants& constants) {
  list->SetGraphicsRoot32BitConstants(kOwnConstants, kOwnConstantCount, &constants, 0);
  list->DrawInstanced(3, 1, 0, 0);
}

void bind_as_target(List* list, Twin& twin, SampleAspect aspect) {
  const D3D12_CPU_DESCRIPTOR_HANDLE view = twin.target_view();
  if (aspect == SampleAspect::Colour) {
    twin.move_to(list, D3D12_RESOURCE_STATE_RENDER_TARGET);
    list->OMSetRenderTargets(1, &view, FALSE, nullptr);
    return;
  }
  twin.move_to(list, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  if (aspect == SampleAspect::Stencil) {
    list->ClearDepthStencilView(view, D3D12_CLEAR_FLAG_STENCIL, 0, 0, 0, nullptr);
    list->OMSetStencilRef(UINT8_MAX);
  }
  list->OMSetRenderTargets(0, nullptr, FALSE, &view);
}

void bind_heap(List* list, const Twin& twin) {
  ID3D12DescriptorHeap* const heap = twin.shader_heap();
  list->SetDescriptorHeaps(1, &heap);
}

// With the compute pipeline and its root signature set.
void pack_samples(List* list, Twin& twin, SampleConstants constants, ID3D12Resource* packed,
                  const StagedRows& rows) {
  twin.move_to(list, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
  transition(list, packed, D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
  bind_heap(list, twin);
  list->SetComputeRootDescriptorTable(kOwnTexture, twin.shader_view());
  const uint32_t words = constants.row_pitch / sizeof(uint32_t);
  for (; constants.sample < rows.shape.samples; ++constants.sample) {
    list->SetComputeRoot32BitConstants(kOwnConstants, kOwnConstantCount, &constants, 0);
    list->SetComputeRootUnorderedAccessView(
        kOwnOutput, packed->GetGPUVirtualAddress() + constants.sample * rows.layer_pitch);
    list->Dispatch((words + kPackGroupSize - 1) / kPackGroupSize, rows.shape.rows, 1);
  }
  transition(list, packed, D3D12_RESOURCE_STATE_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_COPY_SOURCE);
  list->CopyBufferRegion(rows.buffer, rows.offset, packed, 0, rows.size());
}

}  // namespace

StagedRows MultisampleCopies::read(List* list, const Subject& subject, StagingArena& readback) {
  const TwinFormat format = twin_format(quirks_, subject.desc, plane_of(subject));
  if (queue_type_ != D3D12_COMMAND_LIST_TYPE_DIRECT) {
    if (format.aspect != SampleAspect::Colour) {
      runtime_failed("multisampled depth and stencil can be read only on a direct queue");
    }
    if (queue_type_ != D3D12_COMMAND_LIST_TYPE_COMPUTE) {
      runtime_failed("a multisampled texture can be read only on a direct or compute queue");
    }
  }
  const bool depth24 = format.encoding == SampleEncoding::Unorm24;
  const TwinFormat& loaded = depth24 ? kFoundDepth : format;
  ID3D12PipelineState* const pack =
      pipelines_.get({loaded.encoding == SampleEncoding::Integer ? SampleJob::PackIntegers
                                                                 : SampleJob::PackFloats});
  StagedRows rows = sample_rows(subject);
  readback.place(rows);
  packed_buffers_.push_back(gpu_.make_buffer(D3D12_HEAP_TYPE_DEFAULT, rows.size(),
                                             D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS));
  Twin& twin = make_twin(subject, format);
  twin.make_shader_view(gpu_, format, views_);
  List* const epilogue = epilogue_.open(gpu_, queue_type_);
  std::optional<Depth24Search> search;
  if (depth24) search = prepare_depth24_search(subject, twin, format);

  // First, as libvkd3d initialises a texture in whichever list first records a use of it.
  copy_to_twin(list, subject, twin);
  if (search) search_depth24(epilogue, subject, twin, *search);

  epilogue->SetComputeRootSignature(pipelines_.root_signature());
  epilogue->SetPipelineState(pack);
  pack_samples(epilogue, search ? *search->found : twin, constants_for(loaded, rows),
               packed_buffers_.back().get(), rows);
  return rows;
}

MultisampleCopies::Depth24Search MultisampleCopies::prepare_depth24_search(
    const Subject& subject, Twin& depth, const TwinFormat& format) {
  depth.make_target_view(gpu_, format,
                         D3D12_DSV_FLAG_READ_ONLY_DEPTH | D3D12_DSV_FLAG_READ_ONLY_STENCIL);
  Twin& found = make_twin(subject, kFoundDepth);
  found.make_target_view(gpu_, kFoundDepth);
  found.make_shader_view(gpu_, kFoundDepth, views_);
  return {.found = &found,
          .estimate = pipelines_.get(drawing(SampleJob::EstimateDepth24, subject, format)),
          .confirm = pipelines_.get(drawing(SampleJob::ConfirmDepth24, subject, format))};
}

void MultisampleCopies::search_depth24(List* list, const Subject& subject, Twin& depth,
                                       const Depth24Search& search) {
  depth.move_to(list, D3D12_RESOURCE_STATE_DEPTH_READ | D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE);
  search.found->move_to(list, D3D12_RESOURCE_STATE_RENDER_TARGET);
  const D3D12_CPU_DESCRIPTOR_HANDLE found_view = search.found->target_view();
  const D3D12_CPU_DESCRIPTOR_HANDLE depth_view = depth.target_view();
  list->OMSetRenderTargets(1, &found_view, FALSE, &depth_view);
  bind_heap(list, depth);
  begin_drawing(list, pipelines_.root_signature(), subject.desc);
  list->SetGraphicsRootDescriptorTable(kOwnTexture, depth.shader_view());

  const auto guess = [&](int32_t distance) {
    for (uint32_t sample = 0; sample < subject.desc.SampleDesc.Count; ++sample) {
      draw_sample(list, {.sample = sample, .argument = distance});
    }
  };
  list->SetPipelineState(search.estimate);
  guess(0);
  list->SetPipelineState(search.confirm);
  for (const int32_t distance : kDepth24Neighbours) guess(distance);
}

void MultisampleCopies::write(List* list, const Subject& subject, ByteView bytes,
                              StagingArena& upload) {
  if (queue_type_ != D3D12_COMMAND_LIST_TYPE_DIRECT) {
    runtime_failed("a multisampled texture is filled by drawing, which needs a direct queue");
  }
  const TwinFormat format = twin_format(quirks_, subject.desc, plane_of(subject));
  check_drawable(format, bytes);
  std::vector<ID3D12PipelineState*> passes;
  const int32_t pass_count = format.aspect == SampleAspect::Stencil ? kStencilBits : 1;
  for (SamplePipeline pass = drawing(drawing_job(format), subject, format);
       pass.stencil_bit < pass_count; ++pass.stencil_bit) {
    passes.push_back(pipelines_.get(pass));
  }
  StagedRows rows = sample_rows(subject);
  upload.place(rows);
  rows.store(bytes);
  List* const prologue = prologue_.open(gpu_, queue_type_);
  Twin& twin = twin_to_draw(prologue, subject, format);

  bind_as_target(prologue, twin, format.aspect);
  begin_drawing(prologue, pipelines_.root_signature(), subject.desc);
  SampleConstants constants = constants_for(format, rows);
  const D3D12_GPU_VIRTUAL_ADDRESS source = rows.buffer->GetGPUVirtualAddress() + rows.offset;
  for (ID3D12PipelineState* const pass : passes) {
    prologue->SetPipelineState(pass);
    for (constants.sample = 0; constants.sample < rows.shape.samples; ++constants.sample) {
      prologue->SetGraphicsRootShaderResourceView(kOwnSource,
                                                  source + constants.sample * rows.layer_pitch);
      draw_sample(prologue, constants);
    }
    ++constants.argument;
  }
  twin.move_to(prologue, D3D12_RESOURCE_STATE_COPY_SOURCE);
  copy_from_twin(list, subject, twin);
}

Twin& MultisampleCopies::make_twin(const Subject& subject, const TwinFormat& format) {
  return twins_.emplace_back(gpu_, subject.desc, format);
}

Twin& MultisampleCopies::twin_to_draw(List* prologue, const Subject& subject,
                                      const TwinFormat& format) {
  const auto fresh = [&]() -> Twin& {
    Twin& twin = make_twin(subject, format);
    twin.make_target_view(gpu_, format);
    return twin;
  };
  if (!has_stencil(subject.desc.Format)) return fresh();

  // Under Wine's runtime or lavapipe the copy takes both planes, so the twin must hold the other
  // one too: as another write leaves it, or else, on the former, as it is before the submission.
  PlanePair& pair = plane_pairs_[{
      subject.texture, copy_index({.libvkd3d = true}, subject.desc, subject.region.subresource)}];
  const uint32_t plane_bit = 1U << plane_of(subject);
  if ((pair.drawn_planes & plane_bit) && !quirks_.libvkd3d) pair = {};
  if (pair.drawn_planes & plane_bit) {
    runtime_failed(
        "Wine's runtime cannot fill a plane of multisampled depth and stencil twice in one "
        "submission; use vkd3d-proton");
  }
  if (!pair.twin) {
    pair.twin = &fresh();
    if (quirks_.libvkd3d) copy_to_twin(prologue, subject, *pair.twin);
  }
  pair.drawn_planes |= plane_bit;
  return *pair.twin;
}

void MultisampleCopies::copy_to_twin(List* list, const Subject& subject, const Twin& twin) const {
  const auto [original, copy] = locations(subject, twin);
  list->CopyTextureRegion(&copy, 0, 0, 0, &original, nullptr);
}

void MultisampleCopies::copy_from_twin(List* list, const Subject& subject, const Twin& twin) const {
  const auto [original, copy] = locations(subject, twin);
  list->CopyTextureRegion(&original, 0, 0, 0, &copy, nullptr);
}

std::array<D3D12_TEXTURE_COPY_LOCATION, 2> MultisampleCopies::locations(const Subject& subject,
                                                                        const Twin& twin) const {
  const uint32_t index = copy_index(quirks_, subject.desc, subject.region.subresource);
  return {texture_location(subject.texture, index),
          texture_location(twin.texture(), place_of(subject.desc, index).plane)};
}

List* MultisampleCopies::SideList::open(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type) {
  if (!own_) own_.emplace(gpu, type);
  return own_->list.get();
}

ID3D12CommandList* MultisampleCopies::SideList::close() {
  if (!own_) return nullptr;
  if (!std::exchange(closed_, true)) {
    check(own_->list->Close(), "closing the list for multisampled copies");
  }
  return own_->list.get();
}

}  // namespace fp
